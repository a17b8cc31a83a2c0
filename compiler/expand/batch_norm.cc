// Batch normalisation as reductions and elementwise arithmetic, in at least single precision.

#include "compiler/algorithms/precision.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

// Moves between arrays like operand 0 and vectors with an entry for each feature.
class Features {
 public:
  explicit Features(Original& op)
      : shape_(op.input().shape()),
        axis_(op.Integer("feature_index")),
        others_(hlo::OtherAxes({axis_}, shape_.rank())),
        epsilon_(op.Get<mlir::FloatAttr>("epsilon").getValueAsDouble()) {}

  Array Spread(Array vector) const { return hlo::BroadcastInDim(vector, shape_, {axis_}); }
  Array Sum(Array x) const { return hlo::ReduceSum(x, others_); }
  Array PerElement(Array sum) const { return sum / shape_.Without(axis_).elements(); }
  Array InverseDeviation(Array variance) const { return hlo::Rsqrt(variance + epsilon_); }

  Array Normalize(Array x, Array scale, Array offset, Array mean, Array variance) const {
    return (x - Spread(mean)) * Spread(scale * InverseDeviation(variance)) + Spread(offset);
  }

 private:
  hlo::Shape shape_;
  int64_t axis_;
  hlo::Ints others_;
  double epsilon_;
};

Arrays Widened(Arrays arrays) {
  llvm::transform(arrays, arrays.begin(), hlo::Widen);
  return arrays;
}

Arrays Narrowed(Original& op, Arrays arrays) {
  for (Array& array : arrays) {
    array = hlo::Convert(array, op.dtype());
  }
  return arrays;
}

}  // namespace

Arrays decompose::BatchNormInference(Original& op) {
  const Arrays in = Widened(op.operands);
  return Narrowed(op, {Features(op).Normalize(in[0], in[1], in[2], in[3], in[4])});
}

Arrays decompose::BatchNormTraining(Original& op) {
  const Features features(op);
  const Arrays in = Widened(op.operands);
  const Array mean = features.PerElement(features.Sum(in[0]));
  const Array centred = in[0] - features.Spread(mean);
  const Array variance = features.PerElement(features.Sum(centred * centred));
  return Narrowed(op, {features.Normalize(in[0], in[1], in[2], mean, variance), mean, variance});
}

Arrays decompose::BatchNormGrad(Original& op) {
  const Features features(op);
  const Arrays in = Widened(op.operands);
  const Array gradient = in[4];
  const Array inverse_deviation = features.InverseDeviation(in[3]);
  const Array normalized = (in[0] - features.Spread(in[2])) * features.Spread(inverse_deviation);
  const Array of_offset = features.Sum(gradient);
  const Array of_scale = features.Sum(gradient * normalized);
  const Array shared = features.Spread(features.PerElement(of_offset)) +
                       features.Spread(features.PerElement(of_scale)) * normalized;
  const Array of_operand = (gradient - shared) * features.Spread(in[1] * inverse_deviation);
  return Narrowed(op, {of_operand, of_scale, of_offset});
}

}  // namespace weir::expand
