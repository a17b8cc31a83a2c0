// Models that are TensorFlow Lite files.

#ifndef WEIR_COMPILER_FORMATS_LITE_MODEL_H_
#define WEIR_COMPILER_FORMATS_LITE_MODEL_H_

#include <memory>
#include <string>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/model.h"

namespace weir::formats {

// It is imported as `tf` ops. A quantised input or output is the integers that store it. Throws a
// Failure.
std::unique_ptr<Model> OpenLiteModel(const std::shared_ptr<const MappedFile>& file,
                                     const std::string& path, mlir::MLIRContext& context);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_LITE_MODEL_H_
