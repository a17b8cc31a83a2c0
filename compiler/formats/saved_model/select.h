// Turns a user's selection into the tensors to feed and to fetch.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_SELECT_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_SELECT_H_

#include "compiler/formats/graphdef/import.h"
#include "compiler/formats/saved_model/meta_graph.h"
#include "compiler/formats/selection.h"

namespace weir::formats {

// Throws a Failure that lists the choices if a name is wrong, or if there is no obvious choice.
GraphEntry Select(const MetaGraph& model, const Selection& selection);

// For a graph without signatures: its Placeholders, and the nodes that nothing uses and that are
// no part of saving or training.
Signature LikelySignature(const Graph& graph);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_SELECT_H_
