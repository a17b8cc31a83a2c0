#include "runtime/api/devices/divided_cluster.h"

#include <algorithm>

#include "compiler/bridge/sharding/tiles.h"
#include "compiler/codegen/backend/code_pages.h"
#include "runtime/core/float_mode.h"
#include "runtime/core/quantized_storage.h"

namespace weir::devices {
namespace {

// One segment runs at a time, so a long program would hold many times the memory that it needs.
constexpr int kMostKeptWorkspaces = 8;

// Whether a segment has so much work that a few page faults do not matter.
bool IsHeavy(const driver::CostEstimate& cost) { return cost.interpretation > cost.compilation; }

int DeviceOf(const Crew& crew, int partition) {
  return crew.replica * crew.grid.partitions + partition;
}

// One tile of a result.
struct ResultTile {
  std::vector<int> holders;
  // Invalid unless a holder is local.
  Tensor own;
};

}  // namespace

DividedCluster::DividedCluster(std::unique_ptr<driver::PartitionedCluster> cluster,
                               cache::ModelCompiler& compiler, Engine engine)
    : cluster_(std::move(cluster)), compiler_(compiler), engine_(engine) {
  if (engine == Engine::kChecked) Unsupported("the engines can be compared only on one device");
}

void DividedCluster::Run(const Crew& crew, std::span<const Tensor> arguments,
                         std::span<Tensor> results) {
  std::vector<int> local;
  for (int partition = 0; partition < crew.grid.partitions; ++partition) {
    if (crew.team.IsLocal(DeviceOf(crew, partition))) local.push_back(partition);
  }
  std::vector<Tensors> tiles(crew.grid.partitions);
  crew.team.RunEach(
      local, [&](int partition) { tiles[partition] = RunDevice(crew, partition, arguments); });
  Share(crew, tiles, results);
}

DividedCluster::Tensors DividedCluster::RunDevice(const Crew& crew, int partition,
                                                  std::span<const Tensor> arguments) {
  Tensors tiles;
  for (const Tensor& argument : arguments) {
    tiles.push_back(
        CutTile(AsStored(argument), cluster_->argument_sharding(tiles.size()), partition));
  }
  const int device = DeviceOf(crew, partition);
  const RunContext context = crew.context_of(device);
  if (engine_ != Engine::kReference) CompileAll({crew.replica, partition}, context);
  const auto run_segment = [&](int segment, const Tensors& operands) {
    const Code& code = CodeFor(segment, {crew.replica, partition}, context);
    if (code.lowering != nullptr) return code.lowering->Interpret(operands, context).value();
    Tensors values;
    ThrowIfError(code.compilation->executable->Run(operands, values, context));
    if (code.releases_workspace) code.compilation->executable->ReleaseIdleWorkspace();
    return values;
  };
  return RunOnDevice(cluster_->program(), std::move(tiles), crew.team, device, run_segment);
}

// Everything is sent before anything is awaited.
void DividedCluster::Share(const Crew& crew, const std::vector<Tensors>& tiles,
                           std::span<Tensor> results) const {
  std::vector<std::vector<ResultTile>> pieces(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    for (const auto& partitions :
         HoldersOfTiles(cluster_->result_sharding(i), crew.grid.partitions)) {
      ResultTile& piece = pieces[i].emplace_back();
      for (const int partition : partitions) {
        piece.holders.push_back(DeviceOf(crew, partition));
        if (!piece.own.valid() && !tiles[partition].empty()) piece.own = tiles[partition][i];
      }
      crew.team.Publish(piece.holders, piece.own);
    }
  }
  for (size_t i = 0; i < results.size(); ++i) {
    Tensors all;
    for (const ResultTile& piece : pieces[i])
      all.push_back(crew.team.Collect(piece.holders, piece.own));
    results[i] = JoinTiles(all, cluster_->result_sharding(i), cluster_->result_shape(i));
  }
  crew.team.Flush();
}

// The segments with large weights come last, and as layers repeat they need no new kernels. So the
// compiler's own pages are not in memory together with all the weights.
void DividedCluster::CompileAll(collectives::DeviceId device, const RunContext& context) {
  if (const std::scoped_lock lock(mutex_); !compiling_devices_.insert(device).second) return;

  std::vector<std::pair<driver::CostEstimate, int>> segments;
  for (int segment = 0; segment < cluster_->segment_count(); ++segment) {
    const ScopedFlushDenormals mode(false);
    segments.emplace_back(cluster_->Segment(segment, device)->EstimateCost(), segment);
  }
  std::ranges::stable_sort(segments, {},
                           [](const auto& entry) { return entry.first.interpretation; });
  for (const auto& [cost, segment] : segments) {
    CodeFor(segment, device, context);
    if (IsHeavy(cost)) codegen::ReleaseCompilerPages();
  }
}

const DividedCluster::Code& DividedCluster::CodeFor(int segment, collectives::DeviceId device,
                                                    const RunContext& context) {
  device = cluster_->FirstAlike(segment, device);
  std::unique_lock table_lock(mutex_);
  Code& code = code_[{segment, device}];
  table_lock.unlock();

  const std::scoped_lock lock(code.mutex);
  if (code.compilation != nullptr || code.lowering != nullptr) return code;

  const ScopedFlushDenormals mode(false);
  if (engine_ != Engine::kReference) {
    std::unique_ptr<driver::LoweredCluster> lowered = cluster_->Segment(segment, device);
    code.releases_workspace =
        cluster_->segment_count() > kMostKeptWorkspaces && IsHeavy(lowered->EstimateCost());
    const auto compiled = compiler_.Compile(std::move(lowered), context.cancelled);
    if (compiled.ok() || engine_ == Engine::kCompiled) {
      code.compilation = *compiled;
      return code;
    }
    context.ThrowIfStopped();
  }
  // What the code generator refuses, the reference engine may still run.
  code.lowering = cluster_->Segment(segment, device);
  return code;
}

}  // namespace weir::devices
