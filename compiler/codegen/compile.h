// The compiled engine's entry points.

#ifndef WEIR_COMPILER_CODEGEN_COMPILE_H_
#define WEIR_COMPILER_CODEGEN_COMPILE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "compiler/codegen/target/target.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "runtime/compiled/executable.h"
#include "runtime/compiled/packing.h"
#include "runtime/compiled/program.h"

namespace weir::codegen {

// What the compilations of one model share: packed weights, for as long as some
// program uses them, and the object code of kernels. Safe for concurrent use.
class SharedParts;
std::shared_ptr<SharedParts> MakeSharedParts();

// Offers the packed weights of a program that was compiled elsewhere, and keeps them alive.
void AdoptWeights(SharedParts& shared, const CompiledProgram& program);

struct CompileOptions {
  Target target;
  // The threads that will run the program. As many compile it.
  int threads = 1;
  // Whether to evaluate ops on constants at compile time.
  bool fold_constants = true;
  // Winograd's convolution needs fewer multiplies, but spreads an infinity in
  // its input over a whole tile, as NaNs.
  bool winograd = true;
  std::shared_ptr<SharedParts> shared;
  // Once it is set, the compilation gives up.
  const std::atomic<bool>* cancelled = nullptr;
  // If set, no weights are packed. This hears of each constant that is left blank, and of the
  // packing that would fill it.
  std::function<void(const Packing&, const Tensor& constant)> defer_packing;
  // Receives the text of each stage, under a file name such as "kernels.txt".
  std::function<void(std::string_view name, std::string_view text)> dump;
  // Whether float32 products with constant weights may round their operands to
  // bfloat16, on a target that multiplies those faster. The sums stay float32.
  bool bfloat16_products = false;
};

// Compiles a function of StableHLO ops, which it first rewrites in place with
// expand::ExpandForCodegen. It loads no dialect into the function's context.
Result<CompiledProgram> Compile(mlir::func::FuncOp function, const CompileOptions& options);

// Maps a program's object code into this process.
Result<std::unique_ptr<Executable>> Load(CompiledProgram program);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_COMPILE_H_
