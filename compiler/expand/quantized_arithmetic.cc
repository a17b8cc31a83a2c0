#include "compiler/expand/quantized_arithmetic.h"

#include <cmath>
#include <limits>
#include <vector>

#include "compiler/algorithms/quantized_product.h"

namespace weir::expand {
namespace {

using hlo::Array;
using mlir::quant::QuantizedType;
using stablehlo::OpKind;

constexpr int64_t kWholeTensor = -1;

struct Parameters {
  std::vector<double> scales;
  hlo::Ints zeros;
  int64_t axis = kWholeTensor;
};

Parameters ParametersOf(QuantizedType type) {
  if (auto whole = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(type)) {
    return {{whole.getScale()}, {whole.getZeroPoint()}};
  }
  auto sliced = llvm::dyn_cast<mlir::quant::UniformQuantizedPerAxisType>(type);
  if (!sliced) Unsupported("only uniform quantization, per tensor or per axis, is supported");
  return {sliced.getScales(), sliced.getZeroPoints(), sliced.getQuantizedDimension()};
}

// The shape in which `count` values lie along `axis` of `x`.
hlo::Ints LineOf(Array x, int64_t axis, size_t count) {
  if (axis == kWholeTensor) return {};
  hlo::Ints shape(x.rank(), 1);
  shape[hlo::CanonicalAxis(axis, x.rank())] = static_cast<int64_t>(count);
  return shape;
}

Array ZerosOf(Array x, const Parameters& parameters, DType dtype) {
  return x.builder().IntConstant(dtype, LineOf(x, parameters.axis, parameters.zeros.size()),
                                 parameters.zeros);
}

// `steps` count from the result's zero point.
Array Stored(Original& op, Array steps, QuantizedType type) {
  const Parameters parameters = ParametersOf(type);
  const bool fits_as_it_is = op.dtype() == steps.dtype() &&
                             type.getStorageTypeMin() == std::numeric_limits<int32_t>::min() &&
                             type.getStorageTypeMax() == std::numeric_limits<int32_t>::max() &&
                             llvm::count(parameters.zeros, 0) == std::ssize(parameters.zeros);
  if (fits_as_it_is) return steps;
  const Array level = Convert(steps, DType::kInt64) + ZerosOf(steps, parameters, DType::kInt64);
  return Convert(hlo::Clamp(type.getStorageTypeMin(), level, type.getStorageTypeMax()), op.dtype());
}

std::optional<hlo::ConvolutionOptions> OptionsOf(stablehlo::ConvolutionOp op) {
  const stablehlo::ConvDimensionNumbersAttr axes = op.dimension_numbers();
  hlo::ConvolutionOptions options = {
      .axes = {axes.getInputBatchDimension(), axes.getInputFeatureDimension(),
               axes.getInputSpatialDimensions(), axes.getKernelInputFeatureDimension(),
               axes.getKernelOutputFeatureDimension(), axes.getKernelSpatialDimensions(),
               axes.getOutputBatchDimension(), axes.getOutputFeatureDimension(),
               axes.getOutputSpatialDimensions()},
      .feature_groups = op.feature_group_count(),
      .batch_groups = op.batch_group_count()};
  for (const stablehlo::WindowDimension& axis : op.window()) {
    if (axis.reversed) return std::nullopt;
    options.strides.push_back(axis.stride);
    options.padding_low.push_back(axis.padding_low);
    options.padding_high.push_back(axis.padding_high);
    options.lhs_dilations.push_back(axis.base_dilation);
    options.rhs_dilations.push_back(axis.window_dilation);
  }
  return options;
}

// Sums of products, and the axis of theirs along which the scale of the weights varies.
struct Sums {
  Array values;
  int64_t axis = kWholeTensor;
};

std::optional<Sums> Multiply(Original& op, const hlo::Levels& lhs, const hlo::Levels& rhs,
                             int64_t rhs_axis) {
  if (auto convolution = llvm::dyn_cast<stablehlo::ConvolutionOp>(op.getOperation())) {
    const std::optional<hlo::ConvolutionOptions> options = OptionsOf(convolution);
    if (!options || (rhs_axis != kWholeTensor && rhs_axis != options->axes.kernel_output_feature)) {
      return std::nullopt;
    }
    return Sums{QuantizedConvolution(lhs, rhs, *options),
                rhs_axis == kWholeTensor ? kWholeTensor : options->axes.output_feature};
  }

  const auto numbers = stablehlo::DotGeneralOp(op).dimension_numbers();
  const hlo::DotAxes axes = {numbers.getLhsBatchingDimensions(), numbers.getRhsBatchingDimensions(),
                             numbers.getLhsContractingDimensions(),
                             numbers.getRhsContractingDimensions()};
  const hlo::Ints columns =
      hlo::OtherAxes(hlo::JoinAxes(axes.rhs_batch, axes.rhs_contracting), rhs.values.rank());
  const auto column = std::ranges::find(columns, rhs_axis);
  if (rhs_axis != kWholeTensor && column == columns.end()) return std::nullopt;
  const Array sums = QuantizedDot(lhs, rhs, axes);
  return Sums{sums,
              rhs_axis == kWholeTensor ? kWholeTensor : sums.rank() - (columns.end() - column)};
}

std::optional<Array> Product(Original& op, llvm::ArrayRef<QuantizedType> operands,
                             QuantizedType result) {
  const Parameters lhs = ParametersOf(operands[0]);
  const Parameters rhs = ParametersOf(operands[1]);
  const Parameters out = ParametersOf(result);
  if (lhs.axis != kWholeTensor || SizeOf(op.input(0).dtype()) != 1 ||
      SizeOf(op.input(1).dtype()) != 1) {
    return std::nullopt;
  }
  const std::optional<Sums> sums =
      Multiply(op, {op.input(0), ZerosOf(op.input(0), lhs, DType::kInt32)},
               {op.input(1), ZerosOf(op.input(1), rhs, DType::kInt32)}, rhs.axis);
  if (!sums || (out.axis != kWholeTensor &&
                (out.axis != sums->axis || out.scales.size() != rhs.scales.size()))) {
    return std::nullopt;
  }

  std::vector<double> factors = rhs.scales;
  for (auto [i, factor] : llvm::enumerate(factors)) {
    factor *= lhs.scales[0] / out.scales[out.axis == kWholeTensor ? 0 : i];
  }
  // A result's scale is usually the product of the others, as float32 has it.
  const auto is_one = [](double factor) {
    return std::abs(factor - 1) <= std::numeric_limits<float>::epsilon();
  };
  if (llvm::all_of(factors, is_one)) return Stored(op, sums->values, result);

  const DType real = SizeOf(op.dtype()) > 2 ? DType::kFloat64 : DType::kFloat32;
  const Array factor =
      op.emitter.FloatConstant(real, LineOf(sums->values, sums->axis, factors.size()), factors);
  const Array level = Convert(sums->values, real) * factor + ZerosOf(sums->values, out, real);
  return Convert(
      RoundHalfEven(hlo::Clamp(result.getStorageTypeMin(), level, result.getStorageTypeMax())),
      op.dtype());
}

std::optional<Array> Sum(Original& op, llvm::ArrayRef<QuantizedType> operands,
                         QuantizedType result) {
  const Parameters out = ParametersOf(result);
  hlo::Arrays steps;
  for (const auto [x, type] : llvm::zip_equal(op.operands, operands)) {
    const Parameters own = ParametersOf(type);
    if (own.scales != out.scales || own.axis != out.axis) return std::nullopt;
    steps.push_back(Convert(x, DType::kInt64) - ZerosOf(x, own, DType::kInt64));
  }
  return Stored(op, op.kind() == OpKind::kAdd ? steps[0] + steps[1] : steps[0] - steps[1], result);
}

}  // namespace

std::optional<Array> ComputeOnIntegers(Original& op, llvm::ArrayRef<QuantizedType> operands,
                                       QuantizedType result) {
  switch (op.kind()) {
    case OpKind::kConvolution:
    case OpKind::kDotGeneral:
      return Product(op, operands, result);
    case OpKind::kAdd:
    case OpKind::kSubtract:
      return Sum(op, operands, result);
    case OpKind::kClamp:
    case OpKind::kMaximum:
    case OpKind::kMinimum:
      if (llvm::count(operands, result) != std::ssize(operands)) return std::nullopt;
      return EmitLike(op.emitter, op, op.operands, op.results)[0];
    default:
      return std::nullopt;
  }
}

}  // namespace weir::expand
