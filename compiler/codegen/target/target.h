#ifndef WEIR_COMPILER_CODEGEN_TARGET_TARGET_H_
#define WEIR_COMPILER_CODEGEN_TARGET_TARGET_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::codegen {

// The products of bytes that one instruction adds to each 32-bit lane.
enum class ByteProducts : uint8_t {
  // Two, of bytes that have been widened to int16.
  kWidened,
  // Four, of unsigned inputs and signed weights, as in x86's VNNI.
  kUnsignedBySigned,
  // Four, all signed, as in Arm's dot product.
  kSigned,
};

// The machine that code is generated for. The first three fields choose the
// instructions and the rest choose tiles, so a test may widen `vector_bytes`
// and still run the code: LLVM splits vectors that are too wide.
struct Target {
  std::string triple;
  std::string cpu;
  std::string features;  // "+avx2,-xop,...", on top of what `cpu` implies.

  int vector_bytes = 16;
  int vector_registers = 16;
  bool has_fma = false;
  bool has_half_conversions = false;  // Between float16 and float32.

  // The data caches of one core: measured on the host, typical otherwise.
  int64_t l1_bytes = 0;
  int64_t l2_bytes = 0;

  ByteProducts byte_products = ByteProducts::kWidened;
  bool has_bfloat16_products = false;
};

// Describes the CPU that LLVM calls `cpu`. An empty `triple` is the host's. An
// empty `cpu` is the host, or the baseline CPU of a foreign architecture.
Result<Target> FindTarget(std::string_view cpu, std::string_view triple = {});

// Whether the target has an extension, which LLVM must know for its architecture.
bool HasFeature(const Target& target, std::string_view feature);

// Succeeds if this machine has every instruction that kernels generated for
// `target` may use, and otherwise says what it lacks.
Status CheckHostCanRun(const Target& target);

// Makes LLVM's back ends available. Safe to call often and from any thread.
void InitializeBackEnds();

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_TARGET_TARGET_H_
