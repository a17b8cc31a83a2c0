#include "compiler/transforms/rewriting/function_factory.h"

#include <string>

namespace weir {

void FunctionFactory::Add(mlir::func::FuncOp function, const llvm::Twine& name) {
  const std::string stem = name.str();
  std::string unique = stem;
  while (symbols_.lookup(unique) != nullptr) {
    unique = stem + "_" + std::to_string(++suffixes_[stem]);
  }
  function.setName(unique);
  function.setPrivate();
  symbols_.insert(function);
}

}  // namespace weir
