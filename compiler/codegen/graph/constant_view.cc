#include "compiler/codegen/graph/constant_view.h"

#include <cstring>

#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

void CopyElements(const Tensor& from, const View& source, Tensor& to, const View& target, int axis,
                  int64_t from_offset, int64_t to_offset) {
  const int size = SizeOf(from.dtype());
  if (axis == source.rank()) {
    std::memcpy(to.mutable_data() + to_offset * size, from.data() + from_offset * size, size);
    return;
  }
  for (int64_t i = 0; i < source.shape[axis].constant(); ++i) {
    CopyElements(from, source, to, target, axis + 1,
                 from_offset + i * source.access.strides[axis].constant(),
                 to_offset + i * target.access.strides[axis].constant());
  }
}

void CopyElements(const Graph& graph, const View& source, Tensor& to, const View& target) {
  CopyElements(graph.buffers[source.access.buffer].constant, source, to, target, 0,
               source.access.offset.constant(), target.access.offset.constant());
}

}  // namespace

std::vector<int64_t> ElementOffsets(const Extents& shape, const Extents& strides) {
  // A broadcast makes a view of any size from a small constant.
  RequireAllocatable((Product(shape) * int64_t{sizeof(int64_t)}).constant());

  std::vector<int64_t> offsets = {0};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<int64_t> finer;
    for (int64_t offset : offsets) {
      for (int64_t i = 0; i < shape[axis].constant(); ++i) {
        finer.push_back(offset + i * strides[axis].constant());
      }
    }
    offsets = std::move(finer);
  }
  return offsets;
}

void CopyConstant(Graph& graph, const View& source, const View& target) {
  CopyElements(graph, source, graph.buffers[target.access.buffer].constant, target);
}

Tensor SumConstant(const Graph& graph, const View& view, int summed, int32_t factor) {
  const Extents& strides = view.access.strides;
  const Extents shape(view.shape.begin(), view.shape.end() - summed);
  const std::vector<int64_t> starts = ElementOffsets(shape, strides);
  const std::vector<int64_t> terms = ElementOffsets({view.shape.end() - summed, view.shape.end()},
                                                    {strides.end() - summed, strides.end()});
  const int8_t* source = graph.buffers[view.access.buffer].constant.values<int8_t>().data() +
                         view.access.offset.constant();

  Tensor sums = Tensor::Uninitialized(DType::kInt32, Evaluate(shape, {}));
  for (size_t i = 0; i < starts.size(); ++i) {
    int64_t sum = 0;
    for (int64_t term : terms) sum += source[starts[i] + term];
    sums.mutable_values<int32_t>()[i] = static_cast<int32_t>(sum * factor);
  }
  return sums;
}

Tensor ReadConstant(const Graph& graph, const View& view) {
  Tensor tensor = Tensor::Uninitialized(view.dtype(), Evaluate(view.shape, {}));
  CopyElements(graph, view, tensor, {{.strides = RowMajorStrides(view.shape)}});
  return tensor;
}

}  // namespace weir::codegen
