#include "tools/cli/input_values.h"

#include <algorithm>
#include <random>
#include <vector>

namespace weir::cli {

Tensor RandomTensor(DType dtype, const Dims& shape, uint64_t seed) {
  if (dtype == DType::kString) return Tensor(dtype, shape);
  Require(IsPlainData(dtype), "a ", dtype, " tensor cannot be made up");

  const DType component = ComponentType(dtype);
  const int64_t count = ElementCount(Dims{ElementCount(shape), SizeOf(dtype) / SizeOf(component)});
  std::mt19937_64 bits(seed);
  std::vector<double> values(count);
  for (double& value : values) {
    // Eight bits, which every floating-point type holds exactly.
    value = IsFloat(component) ? static_cast<double>(bits() % 256) / 256
                               : static_cast<double>(bits() % 2);
  }
  return Tensor::FromDoubles(component, {count}, values).Reinterpreted(dtype, shape);
}

}  // namespace weir::cli
