// Loops and branches, as jumps between steps.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_CONTROL_FLOW_H_
#define WEIR_COMPILER_CODEGEN_BUILD_CONTROL_FLOW_H_

#include <functional>
#include <span>
#include <vector>

#include "compiler/codegen/build/builder.h"

namespace weir::codegen {

// Adds the steps of a region, given its arguments, and returns its results.
using RegionBuilder = std::function<std::vector<View>(std::span<const View>)>;

// Values that never `change` stay the views that they are, constants included.
std::vector<View> While(Builder& builder, std::span<const View> initial,
                        const std::vector<bool>& changes, const RegionBuilder& condition,
                        const RegionBuilder& body);

// Runs branch number `choice`, a bool or an int32, or the last if there is no such branch.
std::vector<View> Switch(Builder& builder, const View& choice,
                         std::span<const RegionBuilder> branches);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_CONTROL_FLOW_H_
