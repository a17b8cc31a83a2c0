// Models that are MLIR text, in the tf dialects or in stablehlo.

#ifndef WEIR_COMPILER_FORMATS_MLIR_MODEL_H_
#define WEIR_COMPILER_FORMATS_MLIR_MODEL_H_

#include <memory>
#include <string>
#include <string_view>

#include "compiler/formats/model.h"

namespace weir::formats {

// Its public functions are its signatures. Throws a Failure.
std::unique_ptr<Model> OpenMlirModel(std::string_view contents, const std::string& path,
                                     mlir::MLIRContext& context);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_MLIR_MODEL_H_
