#include "compiler/lite/builder/builder.h"

#include <algorithm>
#include <limits>

#include "compiler/dialect/tf/values.h"
#include "compiler/lite/builder/kernel_types.h"
#include "runtime/kernels/dims.h"

namespace weir::lite {
namespace {

using enum Kind;

bool IsData(const tfl::Builtin& builtin, size_t operand) {
  return builtin.RoleOf(operand) != tfl::Role::kIndex &&
         builtin.RoleOf(operand) != tfl::Role::kHandle;
}

bool IsComparison(Kind kind) {
  return llvm::is_contained({kEqual, kNotEqual, kLess, kLessEqual, kGreater, kGreaterEqual}, kind);
}

// The most axes over which the kernel broadcasts.
int64_t BroadcastLimit(Kind kind) {
  if (kind == kAtan2) return 0;
  if (kind == kAdd || kind == kMul) return 6;
  return llvm::is_contained({kSub, kDiv, kMaximum, kMinimum}, kind) ? 5 : 4;
}

// Of one axis of two operands. A size of 1 gives way to any other, and an open one to a number.
Size Broadcast(const Size& a, const Size& b) {
  if (a.number == 1) return b;
  if (b.number == 1 || b.number == kOpen) return a;
  Require(a.number == kOpen || a.number == b.number, "sizes ", a.number, " and ", b.number,
          " do not broadcast");
  return b;
}

}  // namespace

Sizes AsSizes(const Ints& numbers) { return {numbers.begin(), numbers.end()}; }

Ints NumbersOf(const Sizes& sizes) {
  Ints numbers;
  for (const Size& size : sizes) numbers.push_back(size.number);
  return numbers;
}

mlir::NamedAttrList Builder::AttributesOf(const tfl::Builtin& builtin, Settings settings) {
  mlir::NamedAttrList attributes;
  for (const tfl::Option& option : builtin.options.fields) {
    if (option.kind == tfl::OptionKind::kEnum) {
      attributes.set(option.name, ops_.getStringAttr(option.names[option.default_value]));
    }
  }
  for (const auto& [name, value] : settings) {
    if (const auto* attribute = std::get_if<mlir::Attribute>(&value)) {
      attributes.set(name, *attribute);
    } else if (const auto* text = std::get_if<llvm::StringRef>(&value)) {
      attributes.set(name, ops_.getStringAttr(*text));
    } else if (const auto* real = std::get_if<double>(&value)) {
      attributes.set(name, ops_.getF32FloatAttr(static_cast<float>(*real)));
    } else if (builtin.FindOption(name)->kind == tfl::OptionKind::kBool) {
      attributes.set(name, ops_.getBoolAttr(std::get<int64_t>(value) != 0));
    } else if (builtin.FindOption(name)->kind == tfl::OptionKind::kLong) {
      attributes.set(name, ops_.getI64IntegerAttr(std::get<int64_t>(value)));
    } else {
      const int64_t number = std::get<int64_t>(value);
      if (!std::in_range<int32_t>(number)) Unsupported("its ", name.str(), " is too large");
      attributes.set(name, ops_.getI32IntegerAttr(static_cast<int32_t>(number)));
    }
  }
  return attributes;
}

Value Builder::Op(Kind kind, Type result, mlir::ValueRange operands, Settings settings) {
  return Ops(kind, result, operands, settings).front();
}

// NOLINTNEXTLINE(misc-no-recursion): a conversion is an op, but one that needs no other.
Values Builder::Ops(Kind kind, mlir::TypeRange results, mlir::ValueRange operands,
                    Settings settings) {
  const tfl::Builtin& builtin = tfl::BuiltinOf(kind);
  Require(builtin.Takes(operands.size()), "it has the wrong number of operands");
  DType dtype = DType::kInvalid;
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    if (dtype == DType::kInvalid && IsData(builtin, index)) dtype = DTypeOf(operand);
  }
  const Carrier carrier = dtype == DType::kInvalid ? Carrier{dtype} : CarrierFor(kind, dtype);
  const auto convert = [&](Value x, DType to) {
    return carrier.is_bitcast ? Bitcast(x, to) : Cast(x, to);
  };

  Values inputs(operands);
  llvm::SmallVector<Type> types(results);
  const bool is_carried = carrier.dtype != dtype;
  if (is_carried) {
    for (auto [index, input] : llvm::enumerate(inputs)) {
      if (IsData(builtin, index) && DTypeOf(input) == dtype) input = convert(input, carrier.dtype);
    }
    for (Type& type : types) {
      if (tf::DTypeOf(type) != dtype || IsComparison(kind)) continue;
      type = llvm::cast<mlir::ShapedType>(type).clone(
          tf::ElementType(carrier.dtype, ops_.getContext()));
    }
  }

  Values outputs(tfl::Create(ops_, location_, kind, types, inputs, AttributesOf(builtin, settings))
                     ->getResults());
  for (auto [output, wanted] : llvm::zip(outputs, results)) {
    if (output.getType() != wanted) output = convert(output, dtype);
  }
  return outputs;
}

Type Builder::TensorOf(DType dtype, const Ints& shape) {
  return mlir::RankedTensorType::get(shape, tf::ElementType(dtype, ops_.getContext()));
}

Value Builder::Constant(const Tensor& value) { return tfl::CreateConstant(ops_, location_, value); }

Value Builder::Scalar(DType dtype, double value) {
  return Constant(Tensor::FromDoubles(dtype, {}, {&value, 1}));
}

Value Builder::NoValue() { return tfl::CreateNoValue(ops_, location_); }

Value Builder::Int(const Size& size) {
  if (size.value) return size.value;
  if (!std::in_range<int32_t>(size.number)) Unsupported("a size does not fit 32 bits");
  return Constant(Tensor::Scalar(static_cast<int32_t>(size.number)));
}

Value Builder::Vector(const Sizes& sizes) {
  const Ints numbers = NumbersOf(sizes);
  if (llvm::all_of(numbers, [](int64_t number) { return std::in_range<int32_t>(number); })) {
    return Constant(Tensor::FromIntegers(DType::kInt32, {std::ssize(sizes)}, numbers));
  }
  Values elements;
  for (const Size& size : sizes) elements.push_back(Int(size));
  return Op(kPack, TensorOf(DType::kInt32, {std::ssize(sizes)}), elements,
            {{"values_count", sizes.size()}, {"axis", 0}});
}

Value Builder::AsInt32(Value x) {
  if (DTypeOf(x) == DType::kInt32 || !IsKnown(x)) return Cast(x, DType::kInt32);
  Ints numbers = KnownInts(x);
  for (int64_t& number : numbers) {
    using Limits = std::numeric_limits<int32_t>;
    number = std::clamp<int64_t>(number, Limits::min(), Limits::max());
  }
  return Constant(Tensor::FromIntegers(DType::kInt32, FixedShapeOf(x), numbers));
}

Sizes Builder::SizesOf(Value x) {
  Sizes sizes = AsSizes(ShapeOf(x));
  if (HasFixedShape(x)) return sizes;
  const Value shape = Op(kShape, TensorOf(DType::kInt32, {std::ssize(sizes)}), x);
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    if (sizes[axis].number != kOpen) continue;
    sizes[axis] = Op(kStridedSlice, TensorOf(DType::kInt32, {}),
                     {shape, Vector(Ints{axis}), Vector(Ints{axis + 1}), Vector(Ints{1})},
                     {{"shrink_axis_mask", 1}});
  }
  return sizes;
}

Size Builder::Combine(Kind kind, const Size& a, const Size& b) {
  const int64_t neutral = kind == kAdd || kind == kSub ? 0 : 1;
  if (b.number == neutral) return a;
  if (a.number == neutral && (kind == kAdd || kind == kMul)) return b;
  if (a.value || b.value) return Binary(kind, Int(a), Int(b));
  if (kind == kMul) return kernels::CheckedMultiply(a.number, b.number);
  if (kind == kFloorDiv) return llvm::divideFloorSigned(a.number, b.number);
  return kernels::CheckedAdd(a.number, kernels::CheckedMultiply(b.number, kind == kAdd ? 1 : -1));
}

Size Builder::Product(llvm::ArrayRef<Size> sizes) {
  Size numbers = 1;
  Size others = 1;
  for (const Size& size : sizes) {
    Size& product = size.value ? others : numbers;
    product = Combine(kMul, product, size);
  }
  return Combine(kMul, others, numbers);
}

// Beyond `most_axes`, the operands are broadcast beforehand.
Type Builder::BroadcastType(mlir::MutableArrayRef<Value> operands, DType dtype, int64_t most_axes) {
  if (!llvm::all_of(operands, HasRank)) {
    return mlir::UnrankedTensorType::get(tf::ElementType(dtype, ops_.getContext()));
  }
  const auto joint_shape = [&](llvm::function_ref<Sizes(Value)> sizes_of) {
    Sizes joint;
    for (const Value operand : operands) {
      const Sizes sizes = sizes_of(operand);
      if (sizes.size() > joint.size()) joint.insert(joint.begin(), sizes.size() - joint.size(), 1);
      for (auto [all, one] : llvm::zip(llvm::reverse(joint), llvm::reverse(sizes))) {
        all = all.value && one.value ? Binary(kMaximum, all.value, one.value) : Broadcast(all, one);
      }
    }
    return joint;
  };
  const Ints shape = NumbersOf(joint_shape([](Value x) { return AsSizes(ShapeOf(x)); }));
  if (std::ssize(shape) > most_axes) {
    const Sizes sizes = joint_shape([&](Value x) { return SizesOf(x); });
    for (Value& operand : operands) operand = BroadcastTo(operand, sizes);
  }
  return TensorOf(dtype, shape);
}

Value Builder::Binary(Kind kind, Value a, Value b) {
  Value operands[] = {a, b};
  const DType dtype = IsComparison(kind) ? DType::kBool : DTypeOf(a);
  const Type type = BroadcastType(operands, dtype, BroadcastLimit(kind));
  return Op(kind, type, llvm::ArrayRef(operands));
}

Value Builder::Select(Value condition, Value if_true, Value if_false) {
  Value operands[] = {condition, if_true, if_false};
  const Type type = BroadcastType(operands, DTypeOf(if_true), BroadcastLimit(kSelectV2));
  const bool alike = HasFixedShape(condition) && llvm::all_of(operands, [&](Value operand) {
                       return HasFixedShape(operand) && ShapeOf(operand) == ShapeOf(operands[0]);
                     });
  return Op(alike ? kSelect : kSelectV2, type, llvm::ArrayRef(operands));
}

Value Builder::Cast(Value x, DType dtype) {
  const DType from = DTypeOf(x);
  if (from == dtype) return x;
  CarrierFor(kCast, dtype);
  if (const std::optional<Tensor> value = KnownValue(x)) {
    if (IsFloat(from) && IsFloat(dtype)) {
      return Constant(Tensor::FromDoubles(dtype, value->shape(), value->ToDoubles()));
    }
    if ((IsInteger(from) || from == DType::kBool) && IsInteger(dtype)) {
      return Constant(Tensor::FromIntegers(dtype, value->shape(), value->ToIntegers()));
    }
  }
  return Op(kCast, WithDType(x, dtype), x);
}

Value Builder::Bitcast(Value x, DType dtype) {
  if (DTypeOf(x) == dtype) return x;
  if (const std::optional<Tensor> value = KnownValue(x)) {
    return Constant(value->Reinterpreted(dtype, value->shape()));
  }
  return Op(kBitcast, WithDType(x, dtype), x);
}

}  // namespace weir::lite
