// The two ways in which an op is put on a device: its `device` attribute, and a launch around it.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_LAUNCH_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_LAUNCH_H_

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace weir {

inline constexpr llvm::StringLiteral kDeviceAttribute = "device";

// The device that a `tf` op names, or null if it names none or is of another dialect.
mlir::StringAttr DeviceOf(mlir::Operation* op);

// Moves `ops`, which all name one device, into a launch on it that stands where the first one did.
// Nothing that they use may come after that. They no longer name the device themselves.
void WrapInLaunch(llvm::ArrayRef<mlir::Operation*> ops);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_LAUNCH_H_
