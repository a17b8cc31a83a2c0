#include "compiler/driver/replication.h"

#include <utility>
#include <vector>

#include "compiler/bridge/spmd/replicas_to_calls.h"
#include "compiler/bridge/tpu/pipeline.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/driver/pass_runner.h"
#include "runtime/collectives/replicated_call.h"

namespace weir::driver {

using collectives::Grid;
using executor::Operand;

void OutlineReplicatedCalls(mlir::ModuleOp module, const IrDump& dump) {
  if (!tpu::HasReplication(module)) return;

  // Each replica has a host of its own, which runs whatever cannot be compiled.
  Pipeline pipeline = tpu::ClusteringPipeline(tpu::HostOps::kKeep);
  pipeline.push_back(spmd::CreateReplicasToCallsPass());
  ThrowIfError(RunPipeline(std::move(pipeline), module, dump));
}

std::optional<Grid> InlineReplicatedCalls(mlir::ModuleOp module) {
  std::vector<mlir::Operation*> calls;
  module.walk([&](mlir::Operation* op) {
    if (tf::OpType(op) == collectives::kReplicatedCallOp) calls.push_back(op);
  });

  std::optional<Grid> shared;
  for (mlir::Operation* call : calls) {
    const auto count = [&](const char* name) {
      const auto value = call->getAttrOfType<mlir::IntegerAttr>(name);
      return value ? value.getInt() : 0;
    };
    const Grid grid =
        Grid::Of(count(collectives::kReplicasAttribute), count(collectives::kPartitionsAttribute));
    if (shared && shared != grid) {
      Unsupported("its TPU computations differ in their numbers of replicas or cores");
    }
    shared = grid;
    call->setAttr(collectives::kInlinedAttribute, mlir::BoolAttr::get(module.getContext(), true));
  }
  return shared;
}

void Replicate(executor::Program& program, Grid grid) {
  executor::Function main = program.functions.front();
  const std::string name = main.name + "_replica";
  program.functions.front().name = name;

  executor::Node node = {.name = main.name, .op = collectives::kReplicatedCallOp};
  node.attributes.Set(collectives::kFunctionAttribute, name);
  node.attributes.Set(collectives::kReplicasAttribute, int64_t{grid.replicas});
  node.attributes.Set(collectives::kPartitionsAttribute, int64_t{grid.partitions});

  const auto result_count = static_cast<int32_t>(main.results.size());
  executor::Instruction call = {.target = static_cast<int32_t>(program.nodes.size()),
                                .first_result = main.argument_count,
                                .result_count = result_count * grid.replicas};
  for (int replica = 1; replica <= grid.replicas; ++replica) {
    const auto source =
        replica < grid.replicas ? Operand::Source::kRegister : Operand::Source::kLastUse;
    for (int32_t i = 0; i < main.argument_count; ++i) call.operands.push_back({source, i});
  }
  main.register_count = call.first_result + call.result_count;
  main.results.clear();
  for (int32_t i = call.first_result; i < main.register_count; ++i) {
    if (std::ssize(main.results) < result_count) {
      main.results.push_back({Operand::Source::kLastUse, i});
    } else {
      call.unused_results.push_back(i);
    }
  }
  main.instructions = {std::move(call)};
  program.nodes.push_back(std::move(node));
  program.functions.push_back(std::move(main));
}

}  // namespace weir::driver
