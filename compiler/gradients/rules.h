// The gradients of all the ops that have one.

#ifndef WEIR_COMPILER_GRADIENTS_RULES_H_
#define WEIR_COMPILER_GRADIENTS_RULES_H_

#include "compiler/gradients/rule.h"

namespace weir::gradients {

// Built on first use, and never changed or destroyed.
const RuleTable& Rules();

}  // namespace weir::gradients

#endif  // WEIR_COMPILER_GRADIENTS_RULES_H_
