// Stores quantized tensors as plain integers. Products and sums stay in integers where they can.
// Any other op dequantizes its operands, computes in floats and quantizes its result, as the
// specification defines it.
//
//   %1 = stablehlo.uniform_dequantize %0    =>    %1 = (convert(%0) - zero_point) * scale

#include <vector>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/quantized_arithmetic.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using mlir::Operation;
using mlir::quant::QuantizedType;
using stablehlo::OpKind;

DType ExpressedDType(QuantizedType type) {
  const std::optional<DType> dtype = BuiltinDType(type.getExpressedType());
  if (!dtype) {
    Unsupported("the expressed type is not supported");
  }
  return *dtype;
}

// The narrowest integer of at least a byte that holds the values.
mlir::Type StorageOf(QuantizedType type) {
  const auto width = static_cast<unsigned>(
      std::max<uint64_t>(llvm::PowerOf2Ceil(type.getStorageTypeIntegralWidth()), CHAR_BIT));
  return mlir::IntegerType::get(
      type.getContext(), width,
      type.isSigned() ? mlir::IntegerType::Signless : mlir::IntegerType::Unsigned);
}

// The scale and the zero point of each element of `x`, in the expressed type.
std::pair<Array, Array> ParametersOf(Array x, QuantizedType type) {
  hlo::Builder& builder = x.builder();
  const DType dtype = ExpressedDType(type);
  if (auto uniform = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(type)) {
    return {builder.Scalar(dtype, uniform.getScale()),
            builder.Scalar(dtype, uniform.getZeroPoint())};
  }
  auto per_axis = llvm::dyn_cast<mlir::quant::UniformQuantizedPerAxisType>(type);
  if (!per_axis) {
    Unsupported("only uniform quantization, per tensor or per axis, is supported");
  }
  const hlo::Ints count = {std::ssize(per_axis.getScales())};
  const hlo::Ints axis = {per_axis.getQuantizedDimension()};
  return {hlo::BroadcastInDim(builder.FloatConstant(dtype, count, per_axis.getScales()), x.shape(),
                              axis),
          hlo::BroadcastInDim(builder.IntConstant(dtype, count, per_axis.getZeroPoints()),
                              x.shape(), axis)};
}

Array Dequantize(Array x, QuantizedType type) {
  const auto [scale, zero_point] = ParametersOf(x, type);
  return (hlo::Convert(x, scale.dtype()) - zero_point) * scale;
}

Array Quantize(Array x, QuantizedType type, DType storage) {
  const auto [scale, zero_point] = ParametersOf(x, type);
  const Array steps = hlo::Convert(x, scale.dtype()) / scale + zero_point;
  return hlo::Convert(
      hlo::RoundHalfEven(hlo::Clamp(type.getStorageTypeMin(), steps, type.getStorageTypeMax())),
      storage);
}

class QuantizedLowering {
 public:
  explicit QuantizedLowering(mlir::func::FuncOp function) : rewriter_(function) {
    std::vector<Operation*> ops;
    function.walk([&](Operation* op) {
      llvm::for_each(op->getResults(), [&](mlir::Value value) { Retype(value); });
      for (mlir::Region& region : op->getRegions()) {
        llvm::for_each(region.getArguments(), [&](mlir::Value value) { Retype(value); });
      }
      ops.push_back(op);
    });
    // Replacing an op makes new values, so every op's types are noted first.
    for (Operation* op : ops) {
      Task task = {op, TypesOf(op->getOperands()), TypesOf(op->getResults())};
      if (!task.IsPlain() && !task.OnlyMoves()) {
        tasks_.push_back(std::move(task));
      }
    }
  }

  void Run() {
    for (const Task& task : tasks_) {
      rewriter_.Replace(task.op, [&](Original& op) { return Lower(task, op); });
    }
  }

 private:
  using Types = llvm::SmallVector<QuantizedType>;  // Null for a value that is not quantized.

  struct Task {
    bool IsPlain() const {
      return llvm::count(operands, nullptr) + llvm::count(results, nullptr) ==
             std::ssize(operands) + std::ssize(results);
    }

    // Such an op is right for the stored integers. One with a body leaves the computing to that.
    bool OnlyMoves() const {
      const OpKind kind = stablehlo::KindOf(op);
      const bool rearranges = kind >= OpKind::kBitcastConvert &&
                              kind <= OpKind::kGetDimensionSize && kind != OpKind::kDynamicConv &&
                              kind != OpKind::kDynamicIota;
      return rearranges || op->getNumRegions() > 0 || op->hasTrait<mlir::OpTrait::IsTerminator>();
    }

    Operation* op;
    Types operands;
    Types results;
  };

  void Retype(mlir::Value value) {
    auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
    if (auto type = tensor ? llvm::dyn_cast<QuantizedType>(tensor.getElementType()) : nullptr) {
      types_[value] = type;
      value.setType(tensor.clone(StorageOf(type)));
    }
  }

  Types TypesOf(mlir::ValueRange values) const {
    return llvm::map_to_vector(values, [&](mlir::Value value) { return types_.lookup(value); });
  }

  static Arrays Lower(const Task& task, Original& op) {
    const OpKind kind = stablehlo::KindOf(task.op);
    if (auto constant = llvm::dyn_cast<stablehlo::ConstantOp>(task.op)) {
      return {hlo::Convert(op.emitter.Constant(FromElementsAttr(constant.value()).value()),
                           op.dtype())};
    }

    if (task.results.size() == 1 && task.results[0] &&
        !llvm::is_contained(task.operands, nullptr)) {
      if (const std::optional<Array> stored =
              ComputeOnIntegers(op, task.operands, task.results[0])) {
        return {*stored};
      }
    }

    Arrays operands = op.operands;
    for (auto [operand, type] : llvm::zip_equal(operands, task.operands)) {
      operand = type ? Dequantize(operand, type) : operand;
    }
    std::vector<hlo::ArrayType> expressed = op.results;
    for (auto [result, type] : llvm::zip_equal(expressed, task.results)) {
      result.dtype = type ? ExpressedDType(type) : result.dtype;
    }
    const bool converts = kind == OpKind::kUniformQuantize || kind == OpKind::kUniformDequantize;
    Arrays results = converts ? operands : EmitLike(op.emitter, task.op, operands, expressed);
    for (auto [result, type, stored] : llvm::zip_equal(results, task.results, op.results)) {
      result = type ? Quantize(result, type, stored.dtype) : result;
    }
    return results;
  }

  Rewriter rewriter_;
  llvm::DenseMap<mlir::Value, QuantizedType> types_;
  std::vector<Task> tasks_;
};

}  // namespace

void LowerQuantizedTypes(mlir::func::FuncOp function) {
  QuantizedLowering(function).Run();
  UpdateSignature(function);
}

}  // namespace weir::expand
