#include "compiler/reference/kernels.h"

#include <algorithm>

#include "runtime/core/status.h"

namespace weir::reference {

using stablehlo::OpKind;

const Dims& Call::shape(unsigned index) const {
  const Dims& dims = result_shapes[index];
  Require(std::ranges::all_of(dims, [](int64_t size) { return size >= 0; }),
          "the result's shape is not known");
  return dims;
}

Kernel FindKernel(mlir::Operation* op) {
  switch (stablehlo::KindOf(op)) {
    case OpKind::kSelect:
      return kernels::Select;
    case OpKind::kBitcastConvert:
      return kernels::BitcastConvert;
    case OpKind::kMap:
      return kernels::Map;
    case OpKind::kConstant:
    case OpKind::kChloConstant:
      return kernels::Constant;
    case OpKind::kChloConstantLike:
      return kernels::ConstantLike;
    case OpKind::kIota:
    case OpKind::kDynamicIota:
      return kernels::Iota;
    case OpKind::kBroadcast:
    case OpKind::kBroadcastInDim:
    case OpKind::kDynamicBroadcastInDim:
      return kernels::Broadcast;
    case OpKind::kConcatenate:
      return kernels::Concatenate;
    case OpKind::kPad:
    case OpKind::kDynamicPad:
      return kernels::Pad;
    case OpKind::kReshape:
    case OpKind::kDynamicReshape:
      return kernels::Reshape;
    case OpKind::kReverse:
      return kernels::Reverse;
    case OpKind::kSlice:
    case OpKind::kRealDynamicSlice:
      return kernels::Slice;
    case OpKind::kTranspose:
      return kernels::Transpose;
    case OpKind::kGetDimensionSize:
      return kernels::GetDimensionSize;
    case OpKind::kDynamicSlice:
      return kernels::DynamicSlice;
    case OpKind::kDynamicUpdateSlice:
      return kernels::DynamicUpdateSlice;
    case OpKind::kGather:
    case OpKind::kDynamicGather:
      return kernels::Gather;
    case OpKind::kScatter:
      return kernels::Scatter;
    case OpKind::kDot:
    case OpKind::kDotGeneral:
      return kernels::DotGeneral;
    case OpKind::kConvolution:
    case OpKind::kDynamicConv:
      return kernels::Convolution;
    case OpKind::kReduce:
      return kernels::Reduce;
    case OpKind::kReduceWindow:
      return kernels::ReduceWindow;
    case OpKind::kSelectAndScatter:
      return kernels::SelectAndScatter;
    case OpKind::kSort:
      return kernels::Sort;
    case OpKind::kChloTopK:
      return kernels::TopK;
    case OpKind::kBatchNormGrad:
      return kernels::BatchNormGrad;
    case OpKind::kBatchNormInference:
      return kernels::BatchNormInference;
    case OpKind::kBatchNormTraining:
      return kernels::BatchNormTraining;
    case OpKind::kCholesky:
      return kernels::Cholesky;
    case OpKind::kTriangularSolve:
      return kernels::TriangularSolve;
    case OpKind::kFft:
      return kernels::Fft;
    case OpKind::kRngBitGenerator:
      return kernels::RngBitGenerator;
    default:
      return ElementFunction::Covers(op) ? kernels::Elementwise : nullptr;
  }
}

}  // namespace weir::reference
