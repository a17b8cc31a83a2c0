// Models that are stored as protocol buffers: SavedModels, .meta files and GraphDefs.

#ifndef WEIR_COMPILER_FORMATS_GRAPH_MODEL_H_
#define WEIR_COMPILER_FORMATS_GRAPH_MODEL_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/model.h"
#include "compiler/formats/model_files.h"

namespace weir::formats {

// Throws a Failure.
std::unique_ptr<Model> OpenGraphModel(std::string_view contents, const ModelLocation& location,
                                      const std::vector<std::string>& tags,
                                      mlir::MLIRContext& context, const ops::OpTable& ops);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPH_MODEL_H_
