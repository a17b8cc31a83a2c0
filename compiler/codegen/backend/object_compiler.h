#ifndef WEIR_COMPILER_CODEGEN_BACKEND_OBJECT_COMPILER_H_
#define WEIR_COMPILER_CODEGEN_BACKEND_OBJECT_COMPILER_H_

#include <memory>
#include <string>

#include "compiler/codegen/target/target.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"

namespace weir::codegen {

// Turns kernels that are already tiled and vectorised into machine code. It is
// tuned for latency: nothing is vectorised, unrolled or inlined here.
//
// A module holds `func.func`s made of scf, cf, arith, math, one-dimensional
// vector and LLVM-dialect ops, and no memrefs. Public functions become global
// symbols with the C calling convention; `llvm.noalias` on a pointer argument is
// honoured. Floating-point `vector.reduction`s may be reordered. The code
// refers to nothing outside itself but the C library and libm.
//
// Not thread-safe: give each thread a compiler of its own.
class ObjectCompiler {
 public:
  explicit ObjectCompiler(const Target& target);
  ~ObjectCompiler();

  // The context in which modules must be built. It has the dialects loaded.
  mlir::MLIRContext& context();

  // Returns a position-independent relocatable object. `module` is lowered in
  // place and remains the caller's. Throws `Failure` if it is invalid.
  std::string Compile(mlir::ModuleOp module);

  // Like `Compile`, but returns assembly text.
  std::string CompileToAssembly(mlir::ModuleOp module);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BACKEND_OBJECT_COMPILER_H_
