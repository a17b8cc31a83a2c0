// The ops that exist only in graphs: TensorFlow 1's control flow and reference variables. An import
// rewrites them, so they have signatures and shapes but no way to run.

#ifndef WEIR_COMPILER_GRAPH_GRAPH_ONLY_OPS_H_
#define WEIR_COMPILER_GRAPH_GRAPH_ONLY_OPS_H_

#include <string_view>

#include "compiler/ops/op_table.h"

namespace weir::graph {

// Their shape functions throw a Failure if the inputs cannot fit.
const ops::OpTable& GraphOnlyOps();

inline bool IsMerge(std::string_view op) { return op == "Merge" || op == "RefMerge"; }
inline bool IsEnter(std::string_view op) { return op == "Enter" || op == "RefEnter"; }

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_GRAPH_ONLY_OPS_H_
