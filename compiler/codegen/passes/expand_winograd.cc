#include "compiler/codegen/passes/expand_winograd.h"

#include "compiler/codegen/graph/constant_view.h"
#include "compiler/codegen/graph/winograd.h"
#include "compiler/codegen/schedule/contraction_tiles.h"
#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

// The axes of a kWinograd kernel.
enum { kBatch, kY, kX, kOutputs, kTapY, kTapX, kInputs };

constexpr DType kFloat = DType::kFloat32;

class Expansion {
 public:
  Expansion(Graph& graph, const Kernel& convolution) : graph_(graph), convolution_(convolution) {
    for (int i = 0; i < 2; ++i) {
      const int tile = convolution.winograd_tile[i];
      matrices_[i] = MakeWinogradMatrices(tile, static_cast<int>(size(kTapY + i).constant()));
      points_[i] = std::ssize(matrices_[i].input);
      tiles_[i] = CeilDiv(size(kY + i), tile);
    }
    inputs_ = AddTileBuffer(size(kInputs));
    products_ = AddTileBuffer(size(kOutputs));
  }

  // Over (batch, tile y, tile x, channel, point y, point x, pixel y, pixel x).
  Kernel InputTransform() const {
    const Extents& pixel = convolution_.lhs().strides;
    const std::array<int, 2> tile = convolution_.winograd_tile;
    Access source = convolution_.lhs();
    source.strides = {pixel[kBatch], pixel[kY] * tile[0], pixel[kX] * tile[1], pixel[kInputs], 0, 0,
                      pixel[kTapY],  pixel[kTapX]};

    Kernel kernel = Transform(source, size(kInputs), &WinogradMatrices::input);
    for (int i = 0; i < 2; ++i) {
      kernel.prologue.results.push_back(kernel.prologue.Index(points_[i], Extents(kernel.rank())));
    }
    Access target = inputs_;
    const Extents& to = inputs_.strides;
    target.strides = {to[0], to[1], to[2], 1, to[3] * points_[1], to[3], 0, 0};
    kernel.epilogue.Store(target, kernel.epilogue.Parameter(kFloat, 0));
    return kernel;
  }

  // Over (batch, tile y, tile x, point, output channel, input channel).
  Kernel Products(const Target& target, WeightPacker& packer) const {
    Kernel kernel = convolution_;
    kernel.kind = Kernel::Kind::kContract;
    kernel.axes = {{size(kBatch)},
                   {tiles_[0]},
                   {tiles_[1]},
                   {points_[0] * points_[1]},
                   {size(kOutputs), Role::kColumn},
                   {size(kInputs), Role::kReduce}};
    kernel.lhs() = inputs_;
    kernel.lhs().strides.insert(kernel.lhs().strides.end(), {0, 1});
    Access product = products_;
    product.strides.insert(product.strides.end(), {1, 0});
    kernel.epilogue = {};
    kernel.epilogue.Store(product, kernel.epilogue.Parameter(kFloat, 0));

    const Access& weights = convolution_.rhs();
    const Packing packing{
        .source = graph_.buffers[weights.buffer].constant,
        .offset = weights.offset.constant(),
        .matrices = ElementOffsets({size(kTapY), size(kTapX)},
                                   {weights.strides[kTapY], weights.strides[kTapX]}),
        .rows = ElementOffsets({size(kInputs)}, {weights.strides[kInputs]}),
        .columns = size(kOutputs).constant(),
        .column_stride = weights.strides[kOutputs].constant(),
        .panel_width = ChoosePanelWidth(size(kOutputs).constant(), kFloat, target),
        .column_scales = convolution_.column_scales,
        .transforms = {matrices_[0].weights, matrices_[1].weights}};
    packer.Attach(packing, std::array<int64_t, 1>{3}, kernel);
    return kernel;
  }

  // Over (batch, tile y, tile x, channel, pixel y, pixel x, point y, point x).
  Kernel OutputTransform() const {
    const std::array<int, 2> tile = convolution_.winograd_tile;
    Access source = products_;
    const Extents& from = products_.strides;
    source.strides = {from[0], from[1], from[2], 1, 0, 0, from[3] * points_[1], from[3]};

    Kernel kernel = Transform(source, size(kOutputs), &WinogradMatrices::output);
    for (int i = 0; i < 2; ++i) {
      const bool overhangs = tiles_[i] * tile[i] != size(kY + i);
      Extents strides(kernel.rank());
      strides[kY + i] = overhangs ? -tile[i] : 0;
      kernel.prologue.results.push_back(
          kernel.prologue.Index(overhangs ? size(kY + i) : tile[i], strides));
    }
    kernel.epilogue = convolution_.epilogue;
    for (Statement& statement : kernel.epilogue.statements) {
      if (!statement.has_access()) continue;
      const Extents pixel = statement.access.strides;
      statement.access.strides = {pixel[kBatch],
                                  pixel[kY] * tile[0],
                                  pixel[kX] * tile[1],
                                  pixel[kOutputs],
                                  pixel[kY],
                                  pixel[kX],
                                  0,
                                  0};
    }
    return kernel;
  }

 private:
  const Extent& size(int axis) const { return convolution_.axes[axis].size; }

  // Over (batch, tile y, tile x, point), each point holding its channels side by side.
  Access AddTileBuffer(const Extent& channels) {
    // A cache line between tiles keeps those that a product reads together in different sets.
    const Extent tile_size = channels * points_[0] * points_[1] + kCacheLineBytes / SizeOf(kFloat);
    Access access =
        graph_.AddTemporary(kFloat, {size(kBatch), tiles_[0], tiles_[1], tile_size}).access;
    access.strides.back() = channels;
    return access;
  }

  Kernel Transform(const Access& source, const Extent& channels,
                   Matrix WinogradMatrices::* which) const {
    Kernel kernel{.kind = Kernel::Kind::kTileTransform,
                  .transforms = {matrices_[0].*which, matrices_[1].*which},
                  .nodes = convolution_.nodes};
    kernel.axes = {{size(kBatch)},
                   {tiles_[0]},
                   {tiles_[1]},
                   {channels, Role::kColumn},
                   {std::ssize(kernel.transforms[0]), Role::kTile},
                   {std::ssize(kernel.transforms[1]), Role::kTile},
                   {points_[0], Role::kReduce},
                   {points_[1], Role::kReduce}};
    kernel.prologue.results = {kernel.prologue.Load(source)};
    return kernel;
  }

  Graph& graph_;
  const Kernel& convolution_;
  std::array<WinogradMatrices, 2> matrices_;
  std::array<int64_t, 2> points_{};
  std::array<Extent, 2> tiles_;
  Access inputs_;
  Access products_;
};

}  // namespace

void ExpandWinograd(Graph& graph, const Target& target, WeightPacker& packer) {
  for (Step& step : std::exchange(graph.steps, {})) {
    if (step.kernels.empty() || step.kernels[0].kind != Kernel::Kind::kWinograd) {
      graph.steps.push_back(std::move(step));
      continue;
    }
    const Expansion expansion(graph, step.kernels[0]);
    for (Kernel kernel : {expansion.InputTransform(), expansion.Products(target, packer),
                          expansion.OutputTransform()}) {
      Normalize(kernel, graph.hints);
      graph.steps.push_back({Step::Kind::kRun, {std::move(kernel)}});
    }
  }
}

}  // namespace weir::codegen
