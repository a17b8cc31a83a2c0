// Targets for the files that are not graphs.

#ifndef WEIR_TOOLS_FUZZ_DATA_TARGETS_H_
#define WEIR_TOOLS_FUZZ_DATA_TARGETS_H_

#include <span>

#include "tools/fuzz/target.h"

namespace weir::fuzz {

std::span<const Target> DataTargets();

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_DATA_TARGETS_H_
