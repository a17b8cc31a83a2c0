// Replaces each value of some types by several values, its parts.

#ifndef WEIR_COMPILER_EXPAND_VALUE_SPLITTER_H_
#define WEIR_COMPILER_EXPAND_VALUE_SPLITTER_H_

#include <optional>
#include <vector>

#include "compiler/expand/rewriter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Block.h"

namespace weir::expand {

// Visits ops in program order. The old values stay in place until the end, so a subclass can still
// read their types, and their parts are known before any use of them is visited.
class ValueSplitter {
 public:
  virtual ~ValueSplitter() = default;

 protected:
  using Types = llvm::SmallVector<mlir::Type>;

  // Absent for a type that stays as it is.
  virtual std::optional<Types> PartsOf(mlir::Type type) = 0;

  // Gives the parts of the results of `op`, in order, with an unsplit result as its own one part.
  // It is called for every op with an operand or a result to split, which is erased afterwards.
  virtual Values Split(mlir::Operation* op) = 0;

  // The parts of the block's arguments must have been defined.
  void Run(mlir::Block& block);

  void Define(mlir::ValueRange values, mlir::ValueRange parts);
  Values Parts(mlir::ValueRange values);

  // The same op with parts in place of its operands, its results and its regions' arguments.
  Values Rebuild(mlir::Operation* op);

 private:
  bool IsSplit(mlir::Type type) { return PartsOf(type).has_value(); }
  void Visit(mlir::Block& block);
  void SplitArguments(mlir::Block& block, bool in_pairs);

  llvm::DenseMap<mlir::Value, Values> parts_;
  std::vector<mlir::Operation*> old_ops_;
  std::vector<std::pair<mlir::Block*, unsigned>> old_arguments_;
};

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_VALUE_SPLITTER_H_
