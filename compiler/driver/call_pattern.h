// The calls for which one lowering of a cluster is right.

#ifndef WEIR_COMPILER_DRIVER_CALL_PATTERN_H_
#define WEIR_COMPILER_DRIVER_CALL_PATTERN_H_

#include <span>
#include <utility>
#include <vector>

#include "compiler/builder/guard.h"
#include "runtime/core/byte_stream.h"
#include "runtime/core/extent.h"
#include "runtime/core/tensor.h"

namespace weir::driver {

// For each argument and each of its dimensions, whether to leave that open. Empty leaves none.
using OpenDimensions = std::vector<std::vector<bool>>;

struct CallPattern {
  // Matches the shapes of `arguments` and no others.
  static CallPattern Exactly(std::span<const Tensor> arguments);

  bool Matches(std::span<const Tensor> arguments) const;
  bool MatchesShapes(const std::vector<Dims>& actual) const;
  // Whether the arguments on whose contents it depends have those contents.
  bool MatchesContents(std::span<const Tensor> arguments) const;
  bool is_generic() const;

  void Write(ByteWriter& writer) const;
  // Throws a Failure if the bytes are malformed.
  static CallPattern Read(ByteReader& reader);

  // Each dimension of each argument is a number or a symbol.
  std::vector<Extents> shapes;
  std::vector<hlo::Guard> guards;
  // Positions of arguments, with the contents that they must have.
  std::vector<std::pair<int, Tensor>> contents;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CALL_PATTERN_H_
