#include "compiler/driver/partitioned_cluster.h"

#include <string>
#include <utility>

#include "compiler/bridge/spmd/annotations.h"
#include "compiler/bridge/spmd/exchanges.h"
#include "compiler/bridge/spmd/partitioner.h"
#include "compiler/bridge/spmd/pipeline.h"
#include "compiler/bridge/spmd/segments.h"
#include "compiler/bridge/spmd/specialization.h"

namespace weir::driver {
namespace {

using collectives::DeviceId;
using mlir::func::FuncOp;

FuncOp FunctionOf(mlir::ModuleOp module) { return *module.getOps<FuncOp>().begin(); }

}  // namespace

struct PartitionedCluster::State {
  std::string name;
  CallPattern pattern;
  spmd::PartitionedProgram partitioned;
  spmd::SegmentedProgram segmented;
  // For each segment, 1 in each coordinate of a device on which its code depends, and else 0.
  std::vector<DeviceId> dependences;
};

PartitionedCluster::PartitionedCluster(std::unique_ptr<LoweredCluster> cluster,
                                       collectives::Grid grid, const spmd::AutoSharding& request,
                                       const IrDump& dump)
    : state_(std::make_unique<State>(cluster->name(), cluster->pattern())) {
  auto function = llvm::cast<FuncOp>(cluster->function());
  spmd::NormalizeAnnotations(function->getParentOfType<mlir::ModuleOp>());
  state_->partitioned =
      spmd::Partition(spmd::FindTilings(function, grid.partitions, request), grid);
  dump.Write(state_->name + "-partitioned", state_->partitioned.main);

  spmd::LowerCollectives(state_->partitioned.main, grid);
  state_->segmented = spmd::CutAtExchanges(state_->partitioned.main);
  state_->partitioned.module = nullptr;
  for (const mlir::OwningOpRef<mlir::ModuleOp>& segment : state_->segmented.segments) {
    state_->dependences.push_back(spmd::FirstAlike(FunctionOf(*segment), {1, 1}));
  }
}

PartitionedCluster::~PartitionedCluster() = default;

const CallPattern& PartitionedCluster::pattern() const { return state_->pattern; }

const collectives::DeviceProgram& PartitionedCluster::program() const {
  return state_->segmented.program;
}

int PartitionedCluster::segment_count() const {
  return static_cast<int>(state_->segmented.segments.size());
}

const Sharding& PartitionedCluster::argument_sharding(size_t index) const {
  return state_->partitioned.argument_shardings[index];
}

const Sharding& PartitionedCluster::result_sharding(size_t index) const {
  return state_->partitioned.result_shardings[index];
}

const Dims& PartitionedCluster::result_shape(size_t index) const {
  return state_->partitioned.result_shapes[index];
}

bool PartitionedCluster::is_undivided() const {
  return program().exchanges.empty() &&
         llvm::all_of(state_->dependences, [](DeviceId id) { return id == DeviceId(); }) &&
         llvm::none_of(state_->partitioned.result_shardings, std::mem_fn(&Sharding::tiled));
}

DeviceId PartitionedCluster::FirstAlike(int segment, DeviceId device) const {
  const DeviceId depends = state_->dependences[segment];
  return {device.replica * depends.replica, device.partition * depends.partition};
}

std::unique_ptr<LoweredCluster> PartitionedCluster::Segment(int segment, DeviceId device) const {
  const FuncOp function = FunctionOf(state_->segmented.segments[segment].get().clone());
  auto lowered = std::make_unique<LoweredCluster>(
      StrCat(state_->name, "-segment", segment, "-on", device.replica, ".", device.partition),
      function, CallPattern());
  spmd::Specialize(function, device);
  return lowered;
}

}  // namespace weir::driver
