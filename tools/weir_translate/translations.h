// What weir-translate does. Each function returns the text to print, or throws a Failure.

#ifndef WEIR_TOOLS_WEIR_TRANSLATE_TRANSLATIONS_H_
#define WEIR_TOOLS_WEIR_TRANSLATE_TRANSLATIONS_H_

#include <string>

#include "mlir/IR/MLIRContext.h"

namespace weir::translate {

// The values of the flags of those names.
struct GraphFlags {
  std::string input_arrays;
  std::string input_data_types;
  std::string input_shapes;
  std::string output_arrays;
  std::string control_output_arrays;
  bool prune_unused_nodes = false;
};

std::string GraphDefToMlir(const std::string& path, const GraphFlags& flags,
                           mlir::MLIRContext& context);

// `tags` and `signatures` are separated by commas.
std::string SavedModelToMlir(const std::string& path, const std::string& tags,
                             const std::string& signatures, mlir::MLIRContext& context);

std::string TfliteToMlir(const std::string& path, mlir::MLIRContext& context);

std::string MlirToGraphDef(const std::string& path, mlir::MLIRContext& context);

}  // namespace weir::translate

#endif  // WEIR_TOOLS_WEIR_TRANSLATE_TRANSLATIONS_H_
