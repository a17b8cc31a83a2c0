#include "compiler/lite/quantize/samples.h"

#include <algorithm>
#include <span>
#include <utility>

namespace weir::lite {
namespace {

bool Fits(std::span<const int64_t> sizes, std::span<const int64_t> declared) {
  return std::ranges::equal(sizes, declared, [](int64_t size, int64_t wanted) {
    return size == wanted || wanted == PartialShape::kUnknown;
  });
}

// NumPy's default dtypes are wider than most models' inputs.
Tensor AsDType(const std::string& name, Tensor array, DType dtype) {
  if (array.dtype() == dtype) return array;
  if (IsFloat(dtype) && (IsFloat(array.dtype()) || IsInteger(array.dtype()))) {
    return Tensor::FromDoubles(dtype, array.shape(), array.ToDoubles());
  }
  Require(IsInteger(dtype) && IsInteger(array.dtype()), "the samples of '", name, "' are ",
          array.dtype(), ", but the input is ", dtype);
  const std::vector<int64_t> values = array.ToIntegers();
  Tensor converted = Tensor::FromIntegers(dtype, array.shape(), values);
  Require(converted.ToIntegers() == values, "the samples of '", name, "' do not fit in ", dtype);
  return converted;
}

}  // namespace

InputSamples::InputSamples(const std::string& name, Tensor array, DType dtype,
                           const PartialShape& shape)
    : array_(AsDType(name, std::move(array), dtype)) {
  if (array_.rank() == 0) array_ = array_.Reshaped({1});
  Require(array_.dim(0) > 0, "there are no samples of '", name, "'");
  const Dims declared = shape.dims.value_or(Dims(array_.rank(), PartialShape::kUnknown));
  shape_.assign(array_.shape().begin() + 1, array_.shape().end());
  if (!Fits(shape_, declared)) {
    Require(!declared.empty() && Fits(shape_, std::span(declared).subspan(1)), "the samples of '",
            name, "' have shape ", array_.shape(), ", but the input has ", shape,
            "; stack them along the first axis");
    rows_per_run_ = std::max<int64_t>(declared[0], 1);
    shape_.insert(shape_.begin(), rows_per_run_);
  }
  runs_ = (array_.dim(0) + rows_per_run_ - 1) / rows_per_run_;
}

Tensor InputSamples::ForRun(int64_t run) const {
  const int64_t row_size = array_.size() / array_.dim(0);
  Tensor batch(array_.dtype(), shape_);
  for (int64_t row = 0; row < rows_per_run_; ++row) {
    const int64_t source = ((run * rows_per_run_) + row) % array_.dim(0);
    batch.CopyElements(row * row_size, array_, source * row_size, row_size);
  }
  return batch;
}

}  // namespace weir::lite
