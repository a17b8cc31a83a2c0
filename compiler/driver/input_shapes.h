// Gives an imported function the shapes that a user chose for its inputs.

#ifndef WEIR_COMPILER_DRIVER_INPUT_SHAPES_H_
#define WEIR_COMPILER_DRIVER_INPUT_SHAPES_H_

#include <span>
#include <string>
#include <utility>

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "runtime/core/attributes.h"

namespace weir::driver {

// Each input keeps what it declares. Throws a Failure if a name is not an input's, or if a shape
// contradicts the declared one.
void NarrowInputs(mlir::func::FuncOp function,
                  std::span<const std::pair<std::string, PartialShape>> shapes);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_INPUT_SHAPES_H_
