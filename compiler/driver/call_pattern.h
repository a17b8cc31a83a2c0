// The calls for which one lowering of a cluster is right.

#ifndef WEIR_COMPILER_DRIVER_CALL_PATTERN_H_
#define WEIR_COMPILER_DRIVER_CALL_PATTERN_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/builder/guard.h"
#include "runtime/core/byte_stream.h"
#include "runtime/core/extent.h"
#include "runtime/core/tensor.h"

namespace weir::driver {

// What a lowering should leave open, so that it serves other calls too. Each list is empty, or has
// an entry for each argument.
struct OpenParts {
  bool any() const;

  // A flag for each dimension.
  std::vector<std::vector<bool>> dimensions;
  // A flag for each element of an argument that holds sizes, or none.
  std::vector<std::vector<bool>> contents;
};

// Generated code finds its symbols among its arguments' dimensions. So an argument that holds open
// sizes is passed as a carrier: an empty tensor whose further dimensions are those sizes. Nothing
// unless `sizes` is a few integers that could be a shape.
std::optional<Tensor> CarrierOf(const Tensor& sizes);

// Positions of arguments, each with its contents.
using ArgumentContents = std::vector<std::pair<int, Tensor>>;

bool HaveContents(std::span<const Tensor> arguments, const ArgumentContents& contents);

struct CallPattern {
  // Matches the shapes of `arguments` and no others.
  static CallPattern Exactly(std::span<const Tensor> arguments);

  bool Matches(std::span<const Tensor> arguments) const;
  bool is_generic() const;

  void Write(ByteWriter& writer) const;
  // Throws a Failure if the bytes are malformed.
  static CallPattern Read(ByteReader& reader);

  // Each dimension of each argument is a number or a symbol.
  std::vector<Extents> shapes;
  std::vector<hlo::Guard> guards;
  ArgumentContents contents;
  // The arguments that are passed as carriers, with their own shapes. `shapes` has the carriers'.
  std::vector<std::pair<int, Dims>> carried;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CALL_PATTERN_H_
