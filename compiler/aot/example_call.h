// A made-up call of a cluster, to lower it for.

#ifndef WEIR_COMPILER_AOT_EXAMPLE_CALL_H_
#define WEIR_COMPILER_AOT_EXAMPLE_CALL_H_

#include <optional>
#include <span>
#include <vector>

#include "compiler/driver/call_pattern.h"
#include "compiler/driver/description.h"
#include "runtime/aot/call_domain.h"

namespace weir::aot {

struct ExampleCall {
  // One for each of the likelier ranks of the arguments that have none, the likeliest first.
  static std::vector<ExampleCall> Typical(std::span<const TensorDescription> arguments);

  // The same call, in which these arguments' elements are sizes too.
  ExampleCall Reading(const std::vector<int>& positions) const;

  std::vector<Tensor> Arguments() const;
  driver::OpenParts Open() const;

  // The calls that `pattern` matches, if it comes from lowering this one. Of its conditions, those
  // that say which sizes are equal come first, and then the guards in their order.
  CallDomain DomainOf(const driver::CallPattern& pattern) const;

  std::vector<DType> dtypes;
  // These three are as in a CallDomain.
  std::vector<int> ranks;
  std::vector<int> read;
  Dims sizes;
  // For each size its least value, or nothing if it is the same in every call.
  std::vector<std::optional<int64_t>> least;
};

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_EXAMPLE_CALL_H_
