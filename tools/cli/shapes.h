// The shapes that a user gives for a model's inputs.

#ifndef WEIR_TOOLS_CLI_SHAPES_H_
#define WEIR_TOOLS_CLI_SHAPES_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

inline constexpr Flag kShape = {"--shape", "NAME=1x224x224x3",
                                "an input's shape; ? leaves a dimension open, NAME= is a scalar",
                                true};

inline constexpr Flag kExample = {"--inputs", "IN.npz",
                                  "take the shapes, never the values, of these arrays"};

using NamedShapes = std::vector<std::pair<std::string, PartialShape>>;

// Throws a Misuse if one is malformed.
NamedShapes ShapesOf(const Arguments& arguments);

// The same, with the shapes of the example's arrays for the inputs that have no --shape.
NamedShapes AllShapesOf(const Arguments& arguments);

// Whether both name one tensor, with or without ":0".
bool SameName(std::string_view a, std::string_view b);

// The value of the pair with that name, or null.
template <typename Pairs>
auto FindByName(Pairs& pairs, std::string_view name) {
  const auto found =
      std::ranges::find_if(pairs, [&](auto& pair) { return SameName(pair.first, name); });
  return found == pairs.end() ? nullptr : &found->second;
}

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_SHAPES_H_
