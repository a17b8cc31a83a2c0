// Reads constants through views, at compile time. The views must be static.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_CONSTANT_VIEW_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_CONSTANT_VIEW_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

// The offset of each element, in row-major order.
std::vector<int64_t> ElementOffsets(const Extents& shape, const Extents& strides);

// Writes into a constant that is still being made.
void CopyConstant(Graph& graph, const View& source, const View& target);

Tensor ReadConstant(const Graph& graph, const View& view);

// The int32 sums over the last `summed` dimensions of an int8 view, each times `factor`.
Tensor SumConstant(const Graph& graph, const View& view, int summed, int32_t factor);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_CONSTANT_VIEW_H_
