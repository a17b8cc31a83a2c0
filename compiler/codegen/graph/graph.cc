#include "compiler/codegen/graph/graph.h"

#include <algorithm>

namespace weir::codegen {
namespace {

std::vector<BufferId> Collect(const Step& step, std::vector<BufferId> buffers,
                              std::vector<BufferId> (*of_kernel)(const Kernel&)) {
  for (const Kernel& kernel : step.kernels) {
    std::ranges::copy(of_kernel(kernel), std::back_inserter(buffers));
  }
  std::erase(buffers, kNoBuffer);
  std::ranges::sort(buffers);
  buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
  return buffers;
}

std::string Describe(const Step& step) {
  const Access& region = step.region.access;
  switch (step.kind) {
    case Step::Kind::kNothing:
      return "";
    case Step::Kind::kRun:
      return step.kernels.size() > 1 ? StrCat("group of ", step.kernels.size(), '\n') : "";
    case Step::Kind::kCopy:
      return StrCat("copy @", step.source, " to @", step.target, '\n');
    case Step::Kind::kFill:
      return StrCat("fill @", region.buffer, " +", region.offset, ' ', step.region.shape, '\n');
    case Step::Kind::kSort:
      return StrCat("sort into @", region.buffer, ' ', step.region.shape, '\n');
    case Step::Kind::kLabel:
      return StrCat("label ", step.labels[0], '\n');
    case Step::Kind::kJump:
      return StrCat("jump to ", step.labels[0], '\n');
    case Step::Kind::kBranch:
      return StrCat("branch on @", step.source, " to ", StrJoin(step.labels, ", "), '\n');
  }
  return "";
}

}  // namespace

std::vector<BufferId> ReadBuffers(const Step& step) {
  return Collect(step, {step.source}, LoadedBuffers);
}

std::vector<BufferId> WrittenBuffers(const Step& step) {
  return Collect(step, {step.target, step.region.access.buffer}, StoredBuffers);
}

BufferId Graph::AddBuffer(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return static_cast<BufferId>(buffers.size()) - 1;
}

View Graph::AddTemporary(DType dtype, const Extents& shape) {
  const BufferId id = AddBuffer({.dtype = dtype, .size = Product(shape)});
  return {{id, dtype, 0, RowMajorStrides(shape)}, shape};
}

View Graph::AddConstant(Tensor tensor) {
  View view = AddTemporary(tensor.dtype(), Extents(tensor.shape().begin(), tensor.shape().end()));
  buffers.back().space = Space::kConstant;
  buffers.back().constant = std::move(tensor);
  return view;
}

BufferUses::BufferUses(const Graph& graph)
    : readers(graph.buffers.size()), writers(graph.buffers.size()) {
  int stretch = 0;
  for (int position = 0; position < std::ssize(graph.steps); ++position) {
    const Step& step = graph.steps[position];
    for (BufferId id : ReadBuffers(step)) readers[id].push_back(position);
    for (BufferId id : WrittenBuffers(step)) writers[id].push_back(position);
    stretches.push_back(stretch);
    if (step.is_control()) ++stretch;
  }
}

std::vector<Loop> InnermostLoops(const Graph& graph) {
  std::vector<Loop> loops(graph.steps.size());
  std::vector<int> labels(graph.label_count, -1);
  for (int position = 0; position < std::ssize(graph.steps); ++position) {
    const Step& step = graph.steps[position];
    if (step.kind == Step::Kind::kLabel) labels[step.labels[0]] = position;
    if (step.kind != Step::Kind::kJump || labels[step.labels[0]] < 0) continue;
    // Inner loops end first, and keep their steps.
    const Loop loop{labels[step.labels[0]], position};
    for (int inside = loop.start; inside <= loop.end; ++inside) {
      if (loops[inside].start < 0) loops[inside] = loop;
    }
  }
  return loops;
}

bool IsStaticConstant(const Graph& graph, const View& view) {
  bool is_static = graph.IsConstant(view.access.buffer) && view.access.offset.is_constant();
  for (int axis = 0; axis < view.rank(); ++axis) {
    const Extent& stride = view.access.strides[axis];
    is_static =
        is_static && (stride == 0 || (stride.is_constant() && view.shape[axis].is_constant()));
  }
  return is_static;
}

bool HasStaticWeights(const Graph& graph, const Kernel& contraction) {
  View weights{contraction.rhs()};
  for (const Axis& axis : contraction.axes) weights.shape.push_back(axis.size);
  return IsStaticConstant(graph, weights) &&
         PointCount(contraction, AxesWithRole(contraction, Role::kReduce)).is_constant();
}

void RemoveEmptySteps(Graph& graph) {
  std::erase_if(graph.steps, [](const Step& step) { return step.kind == Step::Kind::kNothing; });
}

void ReplaceBuffers(Graph& graph, const std::function<BufferId(BufferId)>& replacement) {
  auto replace = [&](BufferId& id) {
    if (id != kNoBuffer) id = replacement(id);
  };
  for (Step& step : graph.steps) {
    for (BufferId* id : {&step.source, &step.target, &step.region.access.buffer}) replace(*id);
    for (Kernel& kernel : step.kernels) {
      ForEachAccess(kernel, [&](Statement& statement) { replace(statement.access.buffer); });
    }
  }
}

void ForEachKernel(Graph& graph, const std::function<void(Kernel&)>& visit) {
  for (Step& step : graph.steps) std::ranges::for_each(step.kernels, std::cref(visit));
}

std::string ToString(const Graph& graph) {
  std::string text;
  for (const Step& step : graph.steps) {
    text += Describe(step);
    for (const Kernel& kernel : step.kernels) text += ToString(kernel);
  }
  return text;
}

}  // namespace weir::codegen
