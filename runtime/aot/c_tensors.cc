#include "runtime/aot/c_tensors.h"

#include <string>
#include <utility>

namespace weir::aot {

Tensor FromC(const weir_tensor& tensor, std::shared_ptr<const void> owner) {
  const DType dtype = DTypeFromNumber(tensor.dtype).value_or(DType::kInvalid);
  Require(IsPlainData(dtype) || dtype == DType::kString, tensor.dtype, " is no weir_dtype");
  Require(tensor.rank == 0 || (tensor.rank > 0 && tensor.shape != nullptr), "it has no shape");
  Dims shape(tensor.shape, tensor.shape + tensor.rank);
  if (ElementCount(shape) == 0) return {dtype, std::move(shape)};

  Require(tensor.data != nullptr, "it has no data");
  if (IsPlainData(dtype))
    return Tensor::View(dtype, std::move(shape), tensor.data, std::move(owner));

  Tensor strings(dtype, std::move(shape));
  const auto* next = static_cast<const weir_string*>(tensor.data);
  for (std::string& text : strings.mutable_values<std::string>()) {
    Require(next->data != nullptr || next->size == 0, "one of its strings has no data");
    text.assign(next->data, next->size);
    ++next;
  }
  return strings;
}

CTensors::CTensors(std::vector<Tensor> values, const weir_tensor* named)
    : weir_tensors(), values_(std::move(values)), descriptions_(values_.size()) {
  size_t string_count = 0;
  for (const Tensor& value : values_) string_count += IsPlainData(value.dtype()) ? 0 : value.size();
  strings_ = std::vector<weir_string>(string_count);

  weir_string* next_string = strings_.data();
  for (size_t index = 0; index < values_.size(); ++index) {
    const Tensor& value = values_[index];
    descriptions_[index] = {named[index].name, static_cast<int32_t>(value.dtype()), value.rank(),
                            value.shape().data(), value.data()};
    if (IsPlainData(value.dtype())) continue;

    Require(value.dtype() == DType::kString, "'", named[index].name, "' is a ", value.dtype(),
            ", which cannot enter or leave a library");
    descriptions_[index].data = next_string;
    for (const std::string& text : value.values<std::string>()) {
      *next_string++ = {text.c_str(), text.size()};
    }
  }
  tensors = descriptions_.data();
  count = descriptions_.size();
}

CTensors::~CTensors() = default;

}  // namespace weir::aot
