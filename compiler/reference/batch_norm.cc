// Batch normalisation, in double.

#include <cmath>
#include <vector>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using Reals = std::vector<double>;

// Which feature each element of operand 0 belongs to.
class Features {
 public:
  explicit Features(Call& call)
      : elements_(call.operands[0].size()),
        count_(call.operands[1].size()),
        stride_(Box::Of(call.operands[0].shape()).strides[call.Integer("feature_index")]) {}

  int64_t elements() const { return elements_; }
  double elements_each() const {
    return static_cast<double>(elements_) / static_cast<double>(count_);
  }
  int64_t Of(int64_t element) const { return element / stride_ % count_; }

  // For each feature, the sum of term(element, feature) over its elements.
  Reals Sums(llvm::function_ref<double(int64_t, int64_t)> term) const {
    Reals sums(count_);
    for (int64_t element = 0; element < elements_; ++element) {
      sums[Of(element)] += term(element, Of(element));
    }
    return sums;
  }

  Reals Means(llvm::function_ref<double(int64_t, int64_t)> term) const {
    Reals means = Sums(term);
    for (double& mean : means) {
      mean /= elements_each();
    }
    return means;
  }

 private:
  int64_t elements_;
  int64_t count_;
  int64_t stride_;
};

Reals Deviations(Call& call, Reals variance) {
  const double epsilon = call.Get<mlir::FloatAttr>("epsilon").getValueAsDouble();
  for (double& value : variance) {
    value = std::sqrt(value + epsilon);
  }
  return variance;
}

Tensor AsResult(Call& call, unsigned index, const Reals& values) {
  return Tensor::FromDoubles(call.dtype(index), call.shape(index), values);
}

Tensor Normalize(Call& call, const Reals& mean, const Reals& variance) {
  const Features features(call);
  const Reals scale = call.operands[1].ToDoubles();
  const Reals offset = call.operands[2].ToDoubles();
  const Reals deviation = Deviations(call, variance);
  Reals x = call.operands[0].ToDoubles();
  for (int64_t i = 0; i < features.elements(); ++i) {
    const int64_t f = features.Of(i);
    x[i] = (x[i] - mean[f]) / deviation[f] * scale[f] + offset[f];
  }
  return AsResult(call, 0, x);
}

}  // namespace

Tensors kernels::BatchNormInference(Call& call) {
  return {Normalize(call, call.operands[3].ToDoubles(), call.operands[4].ToDoubles())};
}

Tensors kernels::BatchNormTraining(Call& call) {
  const Features features(call);
  const Reals x = call.operands[0].ToDoubles();
  const Reals mean = features.Means([&](int64_t i, int64_t /*f*/) { return x[i]; });
  const Reals variance =
      features.Means([&](int64_t i, int64_t f) { return (x[i] - mean[f]) * (x[i] - mean[f]); });
  return {Normalize(call, mean, variance), AsResult(call, 1, mean), AsResult(call, 2, variance)};
}

Tensors kernels::BatchNormGrad(Call& call) {
  const Features features(call);
  const Reals x = call.operands[0].ToDoubles();
  const Reals scale = call.operands[1].ToDoubles();
  const Reals mean = call.operands[2].ToDoubles();
  const Reals deviation = Deviations(call, call.operands[3].ToDoubles());
  Reals gradient = call.operands[4].ToDoubles();
  const auto normalized = [&](int64_t i, int64_t f) { return (x[i] - mean[f]) / deviation[f]; };

  const Reals of_offset = features.Sums([&](int64_t i, int64_t /*f*/) { return gradient[i]; });
  const Reals of_scale =
      features.Sums([&](int64_t i, int64_t f) { return gradient[i] * normalized(i, f); });
  for (int64_t i = 0; i < features.elements(); ++i) {
    const int64_t f = features.Of(i);
    const double shared =
        (of_offset[f] + of_scale[f] * normalized(i, f)) / features.elements_each();
    gradient[i] = (gradient[i] - shared) * scale[f] / deviation[f];
  }
  return {AsResult(call, 0, gradient), AsResult(call, 1, of_scale), AsResult(call, 2, of_offset)};
}

}  // namespace weir::reference
