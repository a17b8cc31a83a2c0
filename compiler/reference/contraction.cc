// dot_general and convolution, both as a rearrangement and a matrix product.

#include <algorithm>

#include "compiler/dialect/stablehlo/typing.h"
#include "compiler/reference/kernels.h"
#include "compiler/reference/matrix_product.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::ConvDimensionNumbersAttr;
using stablehlo::Window;

// About how many elements of a convolution's windows are laid out at a time.
constexpr int64_t kPatchElements = int64_t{1} << 20;

// `tensor` with three groups of axes, each flattened into one.
Tensor AsMatrices(const Tensor& tensor, const Dims& batch, const Dims& rows, const Dims& columns) {
  const auto count = [&](const Dims& axes) { return ElementCount(Pick(tensor.shape(), axes)); };
  return Transpose(tensor, Join(Join(batch, rows), columns))
      .Reshaped({count(batch), count(rows), count(columns)});
}

Window WindowAtRunTime(Call& call, ConvDimensionNumbersAttr numbers) {
  Window window = stablehlo::WindowOf(call);
  const Dims padding = call.operands.size() == 3 ? call.operands[2].ToIntegers() : Dims();
  for (size_t i = 0; i < window.size(); ++i) {
    window[i].size = call.operands[1].shape()[numbers.getKernelSpatialDimensions()[i]];
    if (!padding.empty()) {
      window[i].padding_low = padding[2 * i];
      window[i].padding_high = padding[2 * i + 1];
    }
  }
  return window;
}

// Splits `axis` into groups, and puts the axis of groups last.
void SplitOffGroups(Box& box, int64_t axis, int64_t groups) {
  box.shape[axis] /= groups;
  box.shape.push_back(groups);
  box.strides.push_back(box.shape[axis] * box.strides[axis]);
}

// The kernel as [group, window and input feature, output feature].
Tensor KernelMatrices(const Tensor& kernel, ConvDimensionNumbersAttr numbers, int64_t groups) {
  const int64_t outputs = numbers.getKernelOutputFeatureDimension();
  const Dims depth =
      Join(numbers.getKernelSpatialDimensions(), Dims{numbers.getKernelInputFeatureDimension()});
  Box box = Box::Of(kernel.shape());
  SplitOffGroups(box, outputs, groups);
  return Extract(kernel, box.Along(Join(Join({kernel.rank()}, depth), Dims{outputs})))
      .Reshaped({groups, ElementCount(Pick(box.shape, depth)), box.shape[outputs]});
}

// The padded input's windows, as [group, batch, position..., window..., feature].
Box Patches(Call& call, const Tensor& padded, ConvDimensionNumbersAttr numbers,
            const Window& window, const Dims& positions) {
  const int64_t batch = numbers.getInputBatchDimension();
  const int64_t feature = numbers.getInputFeatureDimension();
  const Dims spatial = numbers.getInputSpatialDimensions();
  Box input = Box::Of(padded.shape());
  if (const int64_t groups = call.Integer("batch_group_count"); groups > 1) {
    SplitOffGroups(input, batch, groups);
  } else {
    SplitOffGroups(input, feature, call.Integer("feature_group_count"));
  }

  Box patches =
      input.Along(Join(Join(Join({padded.rank(), batch}, spatial), spatial), Dims{feature}));
  const int64_t rank = std::ssize(spatial);
  for (int64_t i = 0; i < rank; ++i) {
    const stablehlo::WindowDimension& axis = window[i];
    patches.Narrow(2 + i, 0, positions[i], axis.stride);
    patches.Narrow(2 + rank + i, 0, axis.size, axis.window_dilation);
    if (axis.reversed) {
      patches.Narrow(2 + rank + i, axis.size - 1, axis.size, -1);
    }
  }
  return patches;
}

// Fills `output`, which is [group, batch, position..., feature], a part at a time.
void Convolve(const Tensor& padded, const Box& patches, const Tensor& kernel, Tensor& result,
              const Box& output, const RunContext& context) {
  const auto positions_end = output.shape.end() - 1;
  const auto longest = std::max_element(output.shape.begin() + 1, positions_end);
  if (ElementCount(patches.shape) > kPatchElements && *longest > 1) {
    const int64_t axis = longest - output.shape.begin();
    const int64_t half = *longest / 2;
    for (const auto [start, size] :
         {std::pair<int64_t, int64_t>(0, half), {half, *longest - half}}) {
      Box some_patches = patches;
      Box some_output = output;
      some_patches.Narrow(axis, start, size);
      some_output.Narrow(axis, start, size);
      Convolve(padded, some_patches, kernel, result, some_output, context);
    }
    return;
  }
  const int64_t rows = ElementCount(Axes(output.shape.begin() + 1, positions_end));
  const Tensor matrices = Extract(padded, patches).Reshaped({kernel.dim(0), rows, kernel.dim(1)});
  Insert(MatrixProduct(matrices, kernel, result.dtype(), context), result, output);
}

}  // namespace

Tensor PadForWindow(const Tensor& tensor, const Tensor& value, const Window& window, Axes axes) {
  Dims low(tensor.rank());
  Dims high(tensor.rank());
  Dims interior(tensor.rank());
  for (size_t i = 0; i < window.size(); ++i) {
    low[axes[i]] = window[i].padding_low;
    high[axes[i]] = window[i].padding_high;
    interior[axes[i]] = window[i].base_dilation - 1;
  }
  return Pad(tensor, value, low, high, interior);
}

Tensors kernels::DotGeneral(Call& call) {
  const Tensor& lhs = call.operands[0];
  const Tensor& rhs = call.operands[1];
  Dims lhs_batch;
  Dims rhs_batch;
  Dims lhs_depth = {lhs.rank() - 1};
  Dims rhs_depth = {0};
  if (auto op = llvm::dyn_cast<stablehlo::DotGeneralOp>(call.getOperation())) {
    lhs_batch = op.dimension_numbers().getLhsBatchingDimensions();
    rhs_batch = op.dimension_numbers().getRhsBatchingDimensions();
    lhs_depth = op.dimension_numbers().getLhsContractingDimensions();
    rhs_depth = op.dimension_numbers().getRhsContractingDimensions();
  }
  const Dims rows = OtherAxes(lhs.rank(), Join(lhs_batch, lhs_depth));
  const Dims columns = OtherAxes(rhs.rank(), Join(rhs_batch, rhs_depth));
  return {MatrixProduct(AsMatrices(lhs, lhs_batch, rows, lhs_depth),
                        AsMatrices(rhs, rhs_batch, rhs_depth, columns), call.dtype(),
                        call.scope.context())
              .Reshaped(call.shape())};
}

Tensors kernels::Convolution(Call& call) {
  const auto numbers = call.Get<ConvDimensionNumbersAttr>("dimension_numbers");
  const Tensor& input = call.operands[0];
  const Window window = WindowAtRunTime(call, numbers);
  const Dims spatial = numbers.getOutputSpatialDimensions();
  Dims shape = call.result_shapes[0];
  for (size_t i = 0; i < window.size(); ++i) {
    const int64_t size = input.shape()[numbers.getInputSpatialDimensions()[i]];
    shape[spatial[i]] = stablehlo::WindowCount(size, window[i]);
  }
  Tensor result(call.dtype(), shape);
  if (result.size() == 0) {
    return {result};
  }

  const int64_t groups = call.Integer("feature_group_count") * call.Integer("batch_group_count");
  const int64_t feature = numbers.getOutputFeatureDimension();
  Box output = Box::Of(shape);
  SplitOffGroups(output, feature, groups);
  output = output.Along(
      Join(Join({result.rank(), numbers.getOutputBatchDimension()}, spatial), Dims{feature}));
  const Tensor padded =
      PadForWindow(input, Tensor(input.dtype(), {}), window, numbers.getInputSpatialDimensions());
  Convolve(padded, Patches(call, padded, numbers, window, Pick(shape, spatial)),
           KernelMatrices(call.operands[1], numbers, groups), result, output, call.scope.context());
  return {result};
}

}  // namespace weir::reference
