// Says of each tf op whether it can be compiled, and whether the host can run it.

#ifndef WEIR_COMPILER_BRIDGE_CLUSTERING_COMPILABILITY_H_
#define WEIR_COMPILER_BRIDGE_CLUSTERING_COMPILABILITY_H_

#include <string>
#include <vector>

#include "compiler/ops/op_def.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/SymbolTable.h"

namespace weir::clustering {

struct OpAbilities {
  // Why the op has no stablehlo form; empty if it has one.
  std::string obstacle;
  bool runs_on_host = false;
  // Whether only the attempt can tell if it lowers for a given call. That is so
  // of control flow and TensorLists, whose shapes must not vary.
  bool needs_fallback = false;
  // One for each operand.
  std::vector<ops::InputUse> uses;

  bool lowers() const { return obstacle.empty(); }
};

// The functions that an If, a Case, a While or a call runs. None for other ops.
llvm::SmallVector<mlir::FlatSymbolRefAttr> Callees(mlir::Operation* op);

// Remembers its verdict on each function, which must not change afterwards.
class Compilability {
 public:
  explicit Compilability(mlir::SymbolTable& symbols) : symbols_(symbols) {}

  OpAbilities Examine(mlir::Operation* op);

 private:
  struct FunctionAbilities {
    std::string obstacle;
    // Whether a shape inside depends on the contents of each argument.
    std::vector<bool> shape_like;
  };

  OpAbilities ExamineControlFlow(mlir::Operation* op);
  FunctionAbilities ExamineFunction(mlir::FlatSymbolRefAttr name);
  FunctionAbilities ExamineBody(mlir::Block& body);

  mlir::SymbolTable& symbols_;
  llvm::DenseMap<mlir::Attribute, FunctionAbilities> functions_;
  int depth_ = 0;
};

}  // namespace weir::clustering

#endif  // WEIR_COMPILER_BRIDGE_CLUSTERING_COMPILABILITY_H_
