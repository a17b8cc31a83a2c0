// Finds a tiling for every value of a function, from those that are annotated.
//
//   %0 = stablehlo.tanh %x {mhlo.sharding = "{devices=[2,1]0,1}"}
//   %1 = stablehlo.transpose %0, dims = [1, 0]      =>  %x is [2,1], and %1 is [1,2]

#ifndef WEIR_COMPILER_BRIDGE_SPMD_PROPAGATION_H_
#define WEIR_COMPILER_BRIDGE_SPMD_PROPAGATION_H_

#include <vector>

#include "compiler/bridge/spmd/sharding_rule.h"
#include "compiler/bridge/spmd/tiling.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::spmd {

// Visits the ops of `function` in order, with those in loops and branches, but not those in the
// bodies of reductions and the like, nor terminators. A Failure gets the op's place in its message.
void ForEachTensorOp(mlir::func::FuncOp function, llvm::function_ref<void(mlir::Operation*)> visit);

// The tilings of one function's values. Any choice of them gives the same results: they decide
// only who computes what, and what is sent. Errors are thrown as a Failure.
class Tilings {
 public:
  // Pins the results of the ops that have an `mhlo.sharding`. All other values start whole.
  Tilings(mlir::func::FuncOp function, int partitions);

  mlir::func::FuncOp function() const { return function_; }
  int partitions() const { return partitions_; }

  Tiling Of(mlir::Value value) const;
  bool IsPinned(mlir::Value value) const { return pinned_.contains(value); }
  void Pin(mlir::Value value, Tiling tiling);

  // A split for each factor of `rule`, such that the least data moves: pinned operands have their
  // way first, then large ones, then results.
  Tiling ChooseSplits(const ShardingRule& rule) const;

  // Cuts the results further as the operands suggest.
  void SpreadForward(const ShardingRule& rule);

  // Spreads splits both ways until nothing changes. A value only ever gains splits, so the time is
  // linear in the number of ops.
  void Propagate();

 private:
  bool Refine(const ShardingRule::Term& term, const Tiling& splits);

  mlir::func::FuncOp function_;
  int partitions_;
  llvm::DenseMap<mlir::Value, Tiling> tilings_;
  llvm::DenseSet<mlir::Value> pinned_;
};

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_PROPAGATION_H_
