// Every fuzz target.

#ifndef WEIR_TOOLS_FUZZ_TARGETS_H_
#define WEIR_TOOLS_FUZZ_TARGETS_H_

#include <vector>

#include "tools/fuzz/target.h"

namespace weir::fuzz {

std::vector<Target> AllTargets();

// Makes the process refuse tensors that would only make a mutated model slow.
void LimitTensorSize();

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_TARGETS_H_
