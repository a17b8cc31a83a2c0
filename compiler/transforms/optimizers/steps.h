// The update rules of TensorFlow's ResourceApply ops.

#ifndef WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_STEPS_H_
#define WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_STEPS_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "compiler/transforms/optimizers/term.h"
#include "runtime/core/attributes.h"

namespace weir::optimizers {

// The operands of one op, by the names in its signature. A variable stands for its value.
using Operands = std::map<std::string, Term, std::less<>>;

// Replaces the value of each variable with the next one.
using Step = void (*)(Operands& operands, const Attributes& attributes);

// Null if the op is not an optimiser's step.
Step FindStep(std::string_view op_type);

}  // namespace weir::optimizers

#endif  // WEIR_COMPILER_TRANSFORMS_OPTIMIZERS_STEPS_H_
