// Converts a model to TensorFlow Lite.

#ifndef WEIR_COMPILER_DRIVER_CONVERT_TFLITE_H_
#define WEIR_COMPILER_DRIVER_CONVERT_TFLITE_H_

#include <functional>

#include "compiler/driver/convert.h"

namespace mlir {
class ModuleOp;
}  // namespace mlir

namespace weir::driver {

// Changes the finished module of float `tfl` ops before it is written, as a quantiser does. It may
// throw a Failure.
using TfliteStep = std::function<void(mlir::ModuleOp)>;

// The selection's signature may be several, separated by commas; if it names neither one nor any
// fetches, all the model's signatures are converted. They share their weights and variables. A
// shape applies to each that has an input of its name, and a dimension that stays open is open in
// the file.
//
// Fails with one message that lists every op that has no TensorFlow Lite form.
Result<Converted> ConvertToTflite(const Conversion& conversion, const TfliteStep& last_step = {});

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CONVERT_TFLITE_H_
