#include "compiler/bridge/quantized_types.h"

#include <climits>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/algorithms/quantized_product.h"
#include "compiler/bridge/legalize_tf.h"
#include "compiler/builder/emitter.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/uniform_quantization.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir {
namespace {

using hlo::Array;
using hlo::Emitter;
using hlo::OpKind;
using mlir::quant::QuantizedType;
using ops::Lowering;

constexpr DType kFloat = DType::kFloat32;

// The builder knows only dtypes, so the array keeps its own while its value takes the type.
Array Retyped(Array x, QuantizedType type) {
  mlir::Value value = x.record().value;
  value.setType(llvm::cast<mlir::RankedTensorType>(value.getType()).clone(type));
  return x;
}

Array Unary(OpKind kind, Array x, DType dtype) {
  return Emitter::Of(x).Emit(kind, {x}, {dtype, x.shape()});
}

Array Stored(Array typed) { return Unary(OpKind::kBitcastConvert, typed, typed.dtype()); }

// To the builder, the result is of `dtype`.
Array Typed(Array stored, QuantizedType type, DType dtype) {
  const hlo::ArrayRecord& record = stored.record();
  mlir::Operation* source = record.value.getDefiningOp();
  const bool was_typed = source != nullptr &&
                         stablehlo::KindOf(source) == OpKind::kBitcastConvert &&
                         mlir::getElementTypeOrSelf(source->getOperand(0)) == type;
  if (was_typed && dtype == stored.dtype()) return record.operands[0];
  return Retyped(Unary(OpKind::kBitcastConvert, stored, dtype), type);
}

// A node whose attributes and shapes have been found valid. Its members throw a Failure where the
// node has no form on quantised types.
class QuantizedNode {
 public:
  // `integers` is what the node gives in integer arithmetic.
  QuantizedNode(const Lowering& op, Array integers) : op_(op), result_{TypeOf(integers)} {}

  const Lowering& op() const { return op_; }

  // The scales and zero points are input `scales` and the next. `prefix` starts the names of the
  // attributes that go with them.
  Array Input(int index, int scales, std::string_view prefix) const {
    const Array x = op_.Input(index);
    return Typed(x, Scheme(x.dtype(), scales, prefix, 0), x.dtype());
  }

  Array BroadcastInput(int index, int scales, std::string_view prefix) const {
    const Array x = op_.Input(index);
    return Typed(BroadcastTo(x, result_.shape),
                 Scheme(x.dtype(), scales, prefix, result_.shape.rank() - x.rank()), x.dtype());
  }

  Array Weights() const {
    return Typed(op_.Input(1), Scheme(op_.Input(1).dtype(), 2, "rhs_", 0), kFloat);
  }

  // A limit of the first input: one value, or one for each of its slices.
  Array Limit(int index, int scales) const {
    const int64_t axis = op_.Attr<int64_t>("quantization_axis");
    const Array spread =
        BroadcastInDim(op_.Input(index), result_.shape, axis < 0 ? hlo::Ints() : hlo::Ints{axis});
    return Typed(spread, Scheme(result_.dtype, scales, "", 0), result_.dtype);
  }

  Array Emit(OpKind kind, const hlo::Arrays& operands) const {
    return Emitter::Of(op_.builder()).Emit(kind, operands, result_);
  }

  Array Result(Array x, int scales, std::string_view prefix) const {
    return Stored(Retyped(x, Scheme(result_.dtype, scales, prefix, 0)));
  }

 private:
  Tensor Constant(int index) const {
    const std::optional<Tensor> value = TryEvaluate(op_.Input(index));
    if (!value) Unsupported("a scale or a zero point is not a constant");
    return *value;
  }

  QuantizedType Scheme(DType storage, int first, std::string_view prefix, int64_t new_axes) const {
    const std::vector<double> scales = Constant(first).ToDoubles();
    const std::vector<int64_t> zeros = Constant(first + 1).ToIntegers();
    const int64_t axis = op_.Attr<int64_t>(StrCat(prefix, "quantization_axis"));
    const int64_t least = op_.Attr<int64_t>(StrCat(prefix, "quantization_min_val"));
    const int64_t greatest = op_.Attr<int64_t>(StrCat(prefix, "quantization_max_val"));
    const unsigned width = SizeOf(storage) * CHAR_BIT;
    const bool is_valid =
        least < greatest && llvm::isIntN(width, least) && llvm::isIntN(width, greatest) &&
        !scales.empty() &&
        llvm::all_of(
            scales, [](double scale) { return scale > 0 && std::isfinite(scale); }) &&
        llvm::all_of(zeros, [&](int64_t zero) { return zero >= least && zero <= greatest; });
    if (!is_valid) Unsupported("no quantised type has these parameters");

    mlir::Builder builder(Emitter::Of(op_.builder()).context());
    builder.getContext()->loadDialect<mlir::quant::QuantDialect>();
    constexpr unsigned kSigned = mlir::quant::QuantizationFlags::Signed;
    if (axis < 0) {
      return mlir::quant::UniformQuantizedType::get(kSigned, builder.getIntegerType(width),
                                                    builder.getF32Type(), scales[0], zeros[0],
                                                    least, greatest);
    }
    return mlir::quant::UniformQuantizedPerAxisType::get(
        kSigned, builder.getIntegerType(width), builder.getF32Type(), scales, zeros,
        static_cast<int32_t>(axis + new_axes), least, greatest);
  }

  const Lowering& op_;
  hlo::ArrayType result_;
};

Array Dot(Array lhs, Array rhs, DType result) {
  return DotGeneral(lhs, rhs, {.lhs_contracting = {1}, .rhs_contracting = {0}}, result);
}

Array Convolve(const Lowering& op, Array lhs, Array rhs, DType result) {
  hlo::ConvolutionOptions options = ops::UniformConvolutionOptions(op);
  if (!options.padding_low.is_static() || !options.padding_high.is_static()) {
    Unsupported("the padding depends on an open dimension");
  }
  options.result_dtype = result;
  return Convolution(lhs, rhs, options);
}

// TensorFlow rounds each example of a hybrid op's input to 8 bits, which stablehlo's does not.
Array RoundedExamples(Array x, int64_t batch_axis) {
  const auto [levels, scale] =
      QuantizeExamples(x, hlo::OtherAxes({batch_axis}, x.rank()), /*symmetric=*/false);
  return Convert(Convert(levels.values, DType::kInt32) - levels.zero, kFloat) * scale;
}

struct TypedLowering {
  std::string_view op;
  Array (*lower)(const QuantizedNode& node);
};

constexpr TypedLowering kLowerings[] = {
    {"UniformQuantize",
     [](const QuantizedNode& node) {
       return node.Result(node.Emit(OpKind::kUniformQuantize, {node.op().Input(0)}), 1, "");
     }},
    {"UniformDequantize",
     [](const QuantizedNode& node) {
       return node.Emit(OpKind::kUniformDequantize, {node.Input(0, 1, "")});
     }},
    {"UniformRequantize",
     [](const QuantizedNode& node) {
       return node.Result(node.Emit(OpKind::kUniformQuantize, {node.Input(0, 1, "input_")}), 3,
                          "output_");
     }},
    {"UniformQuantizedAdd",
     [](const QuantizedNode& node) {
       const hlo::Arrays terms = {node.BroadcastInput(0, 2, "lhs_"),
                                  node.BroadcastInput(1, 4, "rhs_")};
       return node.Result(node.Emit(OpKind::kAdd, terms), 6, "output_");
     }},
    {"UniformQuantizedClipByValue",
     [](const QuantizedNode& node) {
       const hlo::Arrays operands = {node.Limit(1, 3), node.Input(0, 3, ""), node.Limit(2, 3)};
       return node.Result(node.Emit(OpKind::kClamp, operands), 3, "");
     }},
    {"UniformQuantizedDot",
     [](const QuantizedNode& node) {
       const Array lhs = node.Input(0, 2, "lhs_");
       return node.Result(Dot(lhs, node.Input(1, 4, "rhs_"), DType::kInt32), 6, "output_");
     }},
    {"UniformQuantizedConvolution",
     [](const QuantizedNode& node) {
       const Array lhs = node.Input(0, 2, "lhs_");
       return node.Result(Convolve(node.op(), lhs, node.Input(1, 4, "rhs_"), DType::kInt32), 6,
                          "output_");
     }},
    {"UniformQuantizedDotHybrid",
     [](const QuantizedNode& node) {
       const Array lhs = RoundedExamples(node.op().Input(0), 0);
       return Dot(lhs, node.Weights(), kFloat);
     }},
    {"UniformQuantizedConvolutionHybrid",
     [](const QuantizedNode& node) {
       const int64_t batch_axis = ops::UniformConvolutionOptions(node.op()).axes.input_batch;
       const Array lhs = RoundedExamples(node.op().Input(0), batch_axis);
       return Convolve(node.op(), lhs, node.Weights(), kFloat);
     }},
};

ops::OpTable MakeTable() {
  ops::OpTable table = ops::MakeBuiltinOps();
  for (const TypedLowering& typed : kLowerings) {
    ops::OpDef& def = table.Extend(typed.op);
    // The integer form also checks the node. Whichever form is not used is dropped as dead.
    def.Lower([in_integers = def.lower_fn(), &typed](Lowering& op) {
      const Array integers = in_integers(op).values()[0].array;
      const Result<Array> result = Capture([&] { return typed.lower({op, integers}); });
      if (!result.ok()) return integers;
      // A later lowering may ask for a constant's contents, which only the integer form can give.
      result->record().contents = TryEvaluate(integers);
      return *result;
    });
  }
  return table;
}

}  // namespace

const ops::OpTable& OpsOnQuantizedTypes() {
  static const ops::OpTable* const table = new ops::OpTable(MakeTable());
  return *table;
}

std::unique_ptr<mlir::Pass> CreateQuantizedTypesPass() {
  return CreateLegalizeTfPass(
      OpsOnQuantizedTypes(),
      {"convert-tf-quant-ops-to-stablehlo",
       "Lower from tf to stablehlo, with quantised types for quantised ops"});
}

}  // namespace weir
