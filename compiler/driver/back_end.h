// Generates and loads machine code for the clusters of one model.

#ifndef WEIR_COMPILER_DRIVER_BACK_END_H_
#define WEIR_COMPILER_DRIVER_BACK_END_H_

#include <atomic>
#include <memory>
#include <string>

#include "compiler/driver/ir_dump.h"
#include "compiler/driver/lowered_cluster.h"
#include "runtime/compiled/executable.h"
#include "runtime/compiled/program.h"
#include "runtime/core/status.h"

namespace weir::codegen {
struct CompileOptions;
}  // namespace weir::codegen

namespace weir::driver {

struct BackEndOptions {
  // An LLVM CPU name; empty means the host.
  std::string cpu;
  int threads = 1;
  bool fold = true;
  bool winograd = true;
  IrDump dump;
  bool bfloat16_products = false;
};

// Its compilations share their packed weights and their kernels. Safe for concurrent use.
class BackEnd {
 public:
  // Throws a Failure if the CPU is unknown, or this machine cannot run its code.
  explicit BackEnd(const BackEndOptions& options);
  ~BackEnd();

  // Differs between back ends that would generate different code.
  std::string Fingerprint() const;

  // Gives up once `cancelled`, which may be null, is set.
  Result<std::unique_ptr<Executable>> Compile(std::unique_ptr<LoweredCluster> cluster,
                                              const std::atomic<bool>* cancelled) const;

  // Lets later compilations share the packed weights of a program that was stored.
  void Adopt(const CompiledProgram& program) const;

  static Result<std::unique_ptr<Executable>> Load(CompiledProgram program);

 private:
  std::unique_ptr<codegen::CompileOptions> options_;
  IrDump dump_;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_BACK_END_H_
