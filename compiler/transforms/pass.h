// Makes an MLIR pass of a plain function, which is all that a pass without options needs.

#ifndef WEIR_COMPILER_TRANSFORMS_PASS_H_
#define WEIR_COMPILER_TRANSFORMS_PASS_H_

#include <functional>
#include <memory>

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace weir {

struct PassDescription {
  llvm::StringLiteral flag;     // Its name under weir-opt, with no dash in front.
  llvm::StringLiteral summary;  // One line for `--help`.
};

// `run` may create ops of tf, tf_executor, tf_device and func. It reports an error before it
// fails, and throws nothing. A function pass runs only on functions that have a body.
std::unique_ptr<mlir::Pass> MakeFunctionPass(
    PassDescription description, std::function<mlir::LogicalResult(mlir::func::FuncOp)> run);
std::unique_ptr<mlir::Pass> MakeModulePass(PassDescription description,
                                           std::function<mlir::LogicalResult(mlir::ModuleOp)> run);

// The dialects of those ops, for a pass that has options and so a class of its own.
void InsertGraphDialects(mlir::DialectRegistry& registry);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_PASS_H_
