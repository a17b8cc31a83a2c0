// Guesses the outputs of ops that have no signature, so that such a node can still be imported,
// reported by name and exported.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_UNKNOWN_OUTPUTS_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_UNKNOWN_OUTPUTS_H_

#include <map>
#include <span>
#include <vector>

#include "compiler/formats/graphdef/graph.h"

namespace weir::formats {

// For each node of `schedule` whose op is unknown and whose outputs are used by other nodes or by
// `roots`: as many outputs as are used. A dtype is the one that a user expects, or else one of the
// node's own attributes. `root_types` are the dtypes of the first roots, if they are known.
std::map<int, std::vector<NodePort>> GuessUnknownOutputs(
    const Graph& graph, const NodeGraph& nodes, std::span<const ScheduledNode> schedule,
    std::span<const Edge> roots, std::span<const proto::DataType> root_types);

// The dtype that the node's attributes suggest for its outputs.
proto::DataType LikelyOutputType(const proto::Node& node);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_UNKNOWN_OUTPUTS_H_
