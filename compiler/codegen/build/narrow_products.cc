#include "compiler/codegen/build/narrow_products.h"

#include "compiler/codegen/graph/constant_view.h"

namespace weir::codegen {
namespace {

// Added to signed bytes to make them unsigned.
constexpr int kByteBias = 128;

// The type in which the target's instruction takes `lhs`.
std::optional<DType> NarrowType(const Builder& builder, const Operands& operands) {
  const Target& target = builder.target();
  if (operands.sum_type == DType::kFloat32) {
    const bool rounds = builder.bfloat16_products() && target.has_bfloat16_products;
    return rounds ? std::optional(DType::kBFloat16) : std::nullopt;
  }

  const DType input = operands.lhs.dtype();
  const DType weight = operands.rhs.dtype();
  if (operands.sum_type != DType::kInt32 || !IsNarrowInteger(input) || !IsNarrowInteger(weight)) {
    return std::nullopt;
  }
  if (weight == DType::kInt8 && input != DType::kInt16) {
    if (target.byte_products == ByteProducts::kUnsignedBySigned) return DType::kUInt8;
    if (target.byte_products == ByteProducts::kSigned && input == weight) return DType::kInt8;
  }
  return DType::kInt16;
}

// How many successive terms of a sum have their inputs side by side in memory.
int64_t RunLength(const Operands& operands, Hints hints) {
  const View result{{.strides = RowMajorStrides(operands.result_shape())}};
  Kernel kernel = SumOfProducts(Kernel::Kind::kReduce, operands, result);
  Normalize(kernel, hints);
  const bool in_order =
      !AxesWithRole(kernel, Role::kReduce).empty() && kernel.lhs().strides.back() == 1;
  return in_order ? kernel.axes.back().size.constant() : 0;
}

// What kByteBias on every input adds to the sums.
View ExcessOfSums(Builder& builder, const Operands& operands) {
  View weights = operands.rhs;
  for (int axis = 0; axis < operands.rank(); ++axis) {
    if (weights.access.strides[axis] == 0) weights.shape[axis] = 1;
  }
  Graph& graph = builder.graph();
  return Broadcast(graph.AddConstant(SumConstant(graph, weights, operands.summed, kByteBias)),
                   operands.result_shape(), IdentityPermutation(operands.rank()));
}

int64_t LargestByte(DType dtype) { return IsSignedInteger(dtype) ? 128 : 255; }

}  // namespace

bool IsNarrowInteger(DType dtype) {
  return dtype == DType::kInt8 || dtype == DType::kUInt8 || dtype == DType::kInt16;
}

std::optional<View> ContractNarrow(Builder& builder, Operands operands,
                                   const Contractor& contract) {
  const std::optional<DType> dtype = NarrowType(builder, operands);
  if (!dtype) return std::nullopt;
  // A partial lane is filled with weights of zero, which would make NaN of an infinity.
  const int64_t run = RunLength(operands, builder.graph().hints);
  const int per_lane = ProductsPerLane(*dtype);
  if (run < per_lane || (IsFloat(*dtype) && run % per_lane != 0)) return std::nullopt;

  const bool biased = *dtype == DType::kUInt8 && operands.lhs.dtype() == DType::kInt8;
  operands.lhs = builder.Mirror(operands.lhs, *dtype, biased ? kByteBias : 0);
  View sums = contract(operands);
  if (!biased) return sums;
  return builder.Map(BinaryBody(ScalarOp::kSubtract, DType::kInt32),
                     std::array{sums, ExcessOfSums(builder, operands)});
}

View ContractWidened(Builder& builder, Operands operands, const Contractor& contract) {
  const Extent depth = operands.depth();
  const DType lhs = operands.lhs.dtype();
  const DType rhs = operands.rhs.dtype();
  const bool exact = SizeOf(lhs) == 1 && SizeOf(rhs) == 1 && depth.is_constant() &&
                     depth.constant() <= kLargestWholeFloat / LargestByte(lhs) / LargestByte(rhs);
  if (exact) operands.sum_type = DType::kFloat32;
  operands.lhs = builder.Mirror(operands.lhs, operands.sum_type);
  operands.rhs = builder.Mirror(operands.rhs, operands.sum_type);

  View sums = contract(operands);
  if (!exact) return sums;
  Body body;
  body.results = {body.Scalar(ScalarOp::kConvertWhole, DType::kInt32,
                              std::array{body.Parameter(DType::kFloat32, 0)})};
  return builder.Map(body, {&sums, 1});
}

}  // namespace weir::codegen
