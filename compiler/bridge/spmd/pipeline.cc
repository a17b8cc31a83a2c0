#include "compiler/bridge/spmd/pipeline.h"

#include <memory>

#include "compiler/bridge/spmd/annotations.h"
#include "compiler/bridge/spmd/exchanges.h"
#include "compiler/bridge/spmd/partitioner.h"
#include "compiler/bridge/spmd/replicas_to_calls.h"
#include "compiler/bridge/spmd/transfers.h"
#include "compiler/builder/collectives.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "compiler/transforms/pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir::spmd {
namespace {

using collectives::Grid;
using mlir::func::FuncOp;

// On the arguments and results of a partitioned function: the sharding whose tiles they are.
constexpr char kTileAttribute[] = "weir.tile_of";

void WriteShardings(FuncOp function, Grid grid) {
  const Tilings tilings = FindTilings(function, grid.partitions);
  mlir::Builder builder(function);
  const auto sharding_of = [&](mlir::Value value) {
    return ShardingOf(tilings.Of(value), grid.partitions);
  };
  for (const mlir::BlockArgument argument : function.getArguments()) {
    function.setArgAttr(argument.getArgNumber(), hlo::kShardingAttribute,
                        builder.getStringAttr(ToString(sharding_of(argument))));
  }
  ForEachTensorOp(function, [&](mlir::Operation* op) {
    std::vector<Sharding> all;
    llvm::transform(op->getResults(), std::back_inserter(all), sharding_of);
    if (llvm::all_of(all, std::mem_fn(&Sharding::replicated))) return;
    const Sharding sharding = all.size() == 1 ? all.front() : Sharding::Tuple(all);
    op->setAttr(hlo::kShardingAttribute, builder.getStringAttr(ToString(sharding)));
  });
}

void PartitionInPlace(FuncOp function, Grid grid) {
  PartitionedProgram program = Partition(FindTilings(function, grid.partitions), grid);
  function.getBody().takeBody(program.main.getBody());
  expand::UpdateSignature(function);

  mlir::Builder builder(function);
  for (const auto [i, sharding] : llvm::enumerate(program.argument_shardings)) {
    function.setArgAttr(i, kTileAttribute, builder.getStringAttr(ToString(sharding)));
  }
  for (const auto [i, sharding] : llvm::enumerate(program.result_shardings)) {
    function.setResultAttr(i, kTileAttribute, builder.getStringAttr(ToString(sharding)));
  }
}

void Register(PassDescription description, void (*run)(FuncOp, Grid)) {
  const auto run_on_module = [run](mlir::ModuleOp module) {
    const Status status = Capture([&] {
      const Grid grid = NormalizeAnnotations(module).value_or(Grid());
      for (FuncOp function : module.getOps<FuncOp>()) {
        if (function.isPublic() && function.getBody().hasOneBlock()) run(function, grid);
      }
    });
    if (!status.ok()) mlir::emitError(module.getLoc(), status.message());
    return mlir::success(status.ok());
  };
  mlir::registerPass([=] { return MakeModulePass(description, run_on_module); });
}

}  // namespace

Tilings FindTilings(FuncOp function, int partitions, const AutoSharding& request) {
  expand::InlineCalls(function);
  JoinTransfers(function);
  expand::FlattenTuples(function);
  expand::RefineShapes(function);

  Tilings tilings(function, partitions);
  ChooseShardings(request, tilings);
  tilings.Propagate();
  return tilings;
}

void RegisterPasses() {
  mlir::registerPass(CreateReplicasToCallsPass);
  Register({"stablehlo-propagate-shardings", "Gives every value a sharding"}, WriteShardings);
  Register({"stablehlo-spmd-partition", "Writes the program that each partition runs on its tiles"},
           PartitionInPlace);
  Register({"stablehlo-lower-collectives", "Writes collectives as exchanges and arithmetic"},
           LowerCollectives);
}

}  // namespace weir::spmd
