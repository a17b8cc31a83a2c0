// Offers the passes on variables under their flags.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_REGISTRATION_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_REGISTRATION_H_

namespace weir {

void RegisterVariablePasses();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_REGISTRATION_H_
