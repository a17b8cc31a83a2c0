#include "compiler/builder/builder.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <variant>

#include "compiler/builder/elementwise.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/movement.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/support/tensor_attribute.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kBitsPerByte = 8;

// A check of more elements than this is left for the run, even if it could be settled now.
constexpr int64_t kMaxSettledElements = 1024;

int64_t HighestSigned(DType dtype) {
  return static_cast<int64_t>((uint64_t{1} << ((SizeOf(dtype) * kBitsPerByte) - 1)) - 1);
}

bool KnownTrue(Array ok) {
  if (ok.elements().constant().value_or(kMaxSettledElements + 1) > kMaxSettledElements) {
    return false;
  }
  const std::optional<Shape> values = TryEvaluateDims(ok);
  return values && KnownEqual(*values, Shape::Filled(values->rank(), 1));
}

}  // namespace

Array Builder::Constant(const Tensor& value) {
  if (!IsPlainData(value.dtype())) {
    Unsupported("a tensor of ", value.dtype(), " has no compiled form");
  }
  Emitter& emitter = Emitter::Of(*this);
  const Array constant = emitter.ConstantFrom(ToElementsAttr(emitter.context(), value),
                                              {value.dtype(), value.shape()});
  constant.record().contents = value;
  return constant;
}

Array Builder::FloatConstant(DType dtype, const Ints& shape, const std::vector<double>& values) {
  return Constant(Tensor::FromDoubles(dtype, shape, values));
}

Array Builder::IntConstant(DType dtype, const Ints& shape, const Ints& values) {
  return Constant(Tensor::FromIntegers(dtype, shape, values));
}

Array Builder::Scalar(DType dtype, const Operand& value) {
  const Operand::Content& content = value.content();
  if (const auto* array = std::get_if<Array>(&content)) {
    Require(array->rank() == 0, "expected a scalar, but got ", *array);
    return Convert(*array, dtype);
  }
  if (const auto* dim = std::get_if<Dim>(&content)) {
    return dim->is_constant() ? IntConstant(dtype, {}, {dim->value()})
                              : Reshape(Dims(dtype, {*dim}), {});
  }
  if (const auto* number = std::get_if<int64_t>(&content)) {
    return IntConstant(dtype, {}, {*number});
  }
  if (const auto* number = std::get_if<uint64_t>(&content)) {
    return IsInteger(dtype) ? IntConstant(dtype, {}, {static_cast<int64_t>(*number)})
                            : FloatConstant(dtype, {}, {static_cast<double>(*number)});
  }
  const double number = std::get<double>(content);
  Require(!IsInteger(dtype) || (std::isfinite(number) && number == std::trunc(number)), number,
          " is not a value of ", dtype);
  return FloatConstant(dtype, {}, {number});
}

Array Builder::Full(DType dtype, const Shape& shape, const Operand& value) {
  return BroadcastTo(Scalar(dtype, value), shape);
}

Array Builder::Lowest(DType dtype) {
  Require(!IsComplex(dtype), "complex numbers have no order");
  if (IsFloat(dtype)) {
    return Scalar(dtype, -kInfinity);
  }
  return Scalar(dtype, IsSignedInteger(dtype) ? -HighestSigned(dtype) - 1 : 0);
}

Array Builder::Highest(DType dtype) {
  Require(!IsComplex(dtype), "complex numbers have no order");
  if (IsFloat(dtype)) {
    return Scalar(dtype, kInfinity);
  }
  return Scalar(dtype, IsSignedInteger(dtype) ? HighestSigned(dtype) : -1);
}

Array Builder::Iota(DType dtype, const Shape& shape, int64_t axis) {
  Require(dtype != DType::kBool, "cannot count in bool");
  Emitter& emitter = Emitter::Of(*this);
  const mlir::NamedAttribute dimension =
      emitter.IntAttribute("iota_dimension", CanonicalAxis(axis, shape.rank()));
  if (shape.is_static()) {
    return emitter.Emit(OpKind::kIota, {}, {dtype, shape}, dimension);
  }
  return emitter.Emit(OpKind::kDynamicIota, {emitter.DimsCall(shape)}, {dtype, shape}, dimension);
}

Array Builder::Dims(DType dtype, const Shape& values) {
  if (values.is_static()) {
    return IntConstant(dtype, {values.rank()}, values.values());
  }
  return Convert(Emitter::Of(*this).DimsCall(values), dtype);
}

Array ScalarLike(Array x, const Operand& value) { return x.builder().Scalar(x.dtype(), value); }

Array FullLike(Array x, const Operand& value) {
  return x.builder().Full(x.dtype(), x.shape(), value);
}

Array ZerosLike(Array x) { return FullLike(x, 0); }

Array AsArray(Builder& builder, DType dtype, const Operand& operand) {
  const auto* array = std::get_if<Array>(&operand.content());
  if (array == nullptr) {
    return builder.Scalar(dtype, operand);
  }
  Require(array->dtype() == dtype, "operands must have one dtype, but are ", dtype, " and ",
          array->dtype());
  return *array;
}

void Check(Array ok, std::string_view message) {
  Require(ok.dtype() == DType::kBool, "a check's condition must be bool, not ", ok.dtype());
  if (KnownEqual(ok.elements(), 0) || KnownTrue(ok)) {
    return;
  }
  Emitter& emitter = Emitter::Of(ok);
  const auto text = [&](const llvm::Twine& value) {
    return mlir::StringAttr::get(emitter.context(), value);
  };
  emitter.EmitMany(OpKind::kCustomCall, {ok}, {},
                   {emitter.Attribute("call_target_name", text(stablehlo::kCheckTarget)),
                    emitter.BoolAttribute("has_side_effect", true),
                    emitter.Attribute(stablehlo::kCheckMessage,
                                      text(StrCat(emitter.node().prefix(), message)))});
}

}  // namespace weir::hlo
