#include "tools/cli/input_values.h"

#include <algorithm>
#include <random>
#include <vector>

namespace weir::cli {

Tensor RandomTensor(DType dtype, const Dims& shape, uint64_t seed) {
  if (dtype == DType::kString) return Tensor(dtype, shape);
  Require(IsPlainData(dtype), "a ", dtype, " tensor cannot be made up");

  const DType component = ComponentType(dtype);
  Tensor tensor = Tensor::Uninitialized(dtype, shape);
  std::byte* next = tensor.mutable_data();
  std::mt19937_64 bits(seed);

  // The shape may be a damaged model's. Only the tensor is held to the limit on memory.
  constexpr int64_t kBlock = 4096;
  for (int64_t left = tensor.byte_size() / SizeOf(component); left > 0; left -= kBlock) {
    std::vector<double> values(std::min(left, kBlock));
    for (double& value : values) {
      // Eight bits, which every floating-point type holds exactly.
      value = IsFloat(component) ? static_cast<double>(bits() % 256) / 256
                                 : static_cast<double>(bits() % 2);
    }
    const Tensor block = Tensor::FromDoubles(component, {std::ssize(values)}, values);
    next = std::copy_n(block.data(), block.byte_size(), next);
  }
  return tensor;
}

}  // namespace weir::cli
