// Adds private functions to a module, under names that are not taken.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_FUNCTION_FACTORY_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_FUNCTION_FACTORY_H_

#include "llvm/ADT/StringMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir {

class FunctionFactory {
 public:
  explicit FunctionFactory(mlir::ModuleOp module) : symbols_(module) {}

  // Names `function`, which is in no module yet, `name` or `name_N`, and adds it.
  void Add(mlir::func::FuncOp function, const llvm::Twine& name);

  mlir::SymbolTable& symbols() { return symbols_; }

 private:
  mlir::SymbolTable symbols_;

  // The last N tried for each name. SymbolTable would start from 0 each time.
  llvm::StringMap<int> suffixes_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_FUNCTION_FACTORY_H_
