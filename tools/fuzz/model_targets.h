// Targets that open a model and, if it is one, run it.

#ifndef WEIR_TOOLS_FUZZ_MODEL_TARGETS_H_
#define WEIR_TOOLS_FUZZ_MODEL_TARGETS_H_

#include <span>

#include "tools/fuzz/target.h"

namespace weir::fuzz {

std::span<const Target> ModelTargets();

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_MODEL_TARGETS_H_
