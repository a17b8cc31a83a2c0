// Makes `tfl` ops that LiteRT's kernels can run, whatever the types and ranks of their operands.
//
// A method throws a Failure if there is no such form. What it has made by then stays, unused.

#ifndef WEIR_COMPILER_LITE_BUILDER_BUILDER_H_
#define WEIR_COMPILER_LITE_BUILDER_BUILDER_H_

#include <concepts>
#include <cstdint>
#include <variant>
#include <vector>

#include "compiler/dialect/tfl/ops.h"      // IWYU pragma: export
#include "compiler/lite/builder/values.h"  // IWYU pragma: export
#include "mlir/IR/Builders.h"

namespace weir::lite {

using tfl::Kind;

// The size of a dimension: a number, or an int32 scalar of the program.
struct Size {
  // NOLINTBEGIN(google-explicit-constructor)
  Size(int64_t number) : number(number) {}
  Size(Value value) : value(value) {}
  // NOLINTEND(google-explicit-constructor)

  int64_t number = kOpen;
  Value value;
};
using Sizes = std::vector<Size>;

Sizes AsSizes(const Ints& numbers);
// With kOpen for those that are not numbers.
Ints NumbersOf(const Sizes& sizes);

// The value of an option. The table of builtins says what kind of attribute it becomes.
struct Setting {
  template <std::integral Integer>
  Setting(llvm::StringRef name, Integer number) : name(name), value(static_cast<int64_t>(number)) {}
  Setting(llvm::StringRef name, double number) : name(name), value(number) {}
  Setting(llvm::StringRef name, llvm::StringRef text) : name(name), value(text) {}
  Setting(llvm::StringRef name, mlir::Attribute attribute) : name(name), value(attribute) {}

  llvm::StringRef name;
  std::variant<int64_t, double, llvm::StringRef, mlir::Attribute> value;
};
using Settings = llvm::ArrayRef<Setting>;

class Builder {
 public:
  // The ops go in front of `op`, and stand for its node.
  explicit Builder(Operation* op) : ops_(op), location_(op->getLoc()) {}

  mlir::OpBuilder& ops() { return ops_; }
  mlir::Location location() const { return location_; }

  // Data of a type that the kernel lacks is converted on the way in and out. Enumerations that are
  // not set get their defaults.
  Value Op(Kind kind, Type result, mlir::ValueRange operands, Settings settings = {});
  Values Ops(Kind kind, mlir::TypeRange results, mlir::ValueRange operands, Settings settings = {});

  Type TensorOf(DType dtype, const Ints& shape);
  Value Constant(const Tensor& value);
  Value Scalar(DType dtype, double value);
  Value ScalarLike(Value x, double value) { return Scalar(DTypeOf(x), value); }
  Value NoValue();

  // These give int32.
  Value Int(const Size& size);
  Value Vector(const Sizes& sizes);
  Value Vector(const Ints& numbers) { return Vector(AsSizes(numbers)); }
  // Indices of any integer type. Constants that are out of range are clamped.
  Value AsInt32(Value x);

  Sizes SizesOf(Value x);
  // `kind` is kAdd, kSub, kMul or kFloorDiv.
  Size Combine(Kind kind, const Size& a, const Size& b);
  Size Product(llvm::ArrayRef<Size> sizes);

  // Operands broadcast as in NumPy.
  Value Unary(Kind kind, Value x) { return Op(kind, x.getType(), x); }
  Value Binary(Kind kind, Value a, Value b);
  Value Binary(Kind kind, Value a, double b) { return Binary(kind, a, ScalarLike(a, b)); }
  Value Select(Value condition, Value if_true, Value if_false);
  Value Cast(Value x, DType dtype);
  // To a type of the same size.
  Value Bitcast(Value x, DType dtype);

  // These return `x` if nothing would change. A reshaped or transposed constant is a constant.
  Value Reshape(Value x, const Sizes& shape);
  Value Reshape(Value x, const Ints& shape) { return Reshape(x, AsSizes(shape)); }
  Value Transpose(Value x, const Ints& permutation);
  Value BroadcastTo(Value x, const Sizes& shape);
  // `count` elements along each axis, a positive stride apart. No strides means ones.
  Value Slice(Value x, const Sizes& begin, const Sizes& count, const Ints& strides = {});
  // No amount is negative.
  Value Pad(Value x, Value filler, const Sizes& low, const Sizes& high);
  Value Reverse(Value x, llvm::ArrayRef<int64_t> axes);

  Value Concatenate(mlir::ValueRange parts, int64_t axis);
  Value Gather(Value x, Value indices, int64_t axis = 0);
  // `axes` are distinct, and count from the front.
  Value Reduce(Kind kind, Value x, const Ints& axes, bool keep_dims = false);
  // 0, 1, ... count - 1, as int32.
  Value Range(const Size& count);

 private:
  mlir::NamedAttrList AttributesOf(const tfl::Builtin& builtin, Settings settings);
  Type BroadcastType(mlir::MutableArrayRef<Value> operands, DType dtype, int64_t most_axes);
  // Views `x` as [before, axis, after], applies `change`, and gives the axis its new `size`.
  Value AlongAxis(Value x, int64_t axis, const Size& size, llvm::function_ref<Value(Value)> change);

  mlir::OpBuilder ops_;
  mlir::Location location_;
};

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_BUILDER_BUILDER_H_
