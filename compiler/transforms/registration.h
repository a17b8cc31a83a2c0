// Puts the passes of this package in MLIR's registry, for tools that take them as flags.

#ifndef WEIR_COMPILER_TRANSFORMS_REGISTRATION_H_
#define WEIR_COMPILER_TRANSFORMS_REGISTRATION_H_

namespace weir {

void RegisterTransformPasses();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REGISTRATION_H_
