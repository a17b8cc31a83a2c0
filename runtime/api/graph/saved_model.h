// Loads a SavedModel as a graph and a session, with its variables restored and its init op run.

#ifndef WEIR_RUNTIME_API_GRAPH_SAVED_MODEL_H_
#define WEIR_RUNTIME_API_GRAPH_SAVED_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"
#include "runtime/api/graph/graph_session.h"

namespace weir::graph {

// `graph` must be empty. `meta_graph`, unless it is null, receives the bytes of the MetaGraphDef.
// The init op may read only the model's folder.
Result<std::unique_ptr<GraphSession>> LoadSavedModel(const std::string& path,
                                                     const std::vector<std::string>& tags,
                                                     const SessionOptions& options,
                                                     const std::shared_ptr<Graph>& graph,
                                                     std::string* meta_graph = nullptr);

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_SAVED_MODEL_H_
