#include "compiler/lite/raise/node.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/dialect/tf/values.h"

namespace weir::lite::raise {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Limits {
  llvm::StringLiteral activation;
  float low;
  float high;
};

constexpr Limits kLimits[] = {{"", -kInfinity, kInfinity},
                              {"NONE", -kInfinity, kInfinity},
                              {"RELU", 0, kInfinity},
                              {"RELU6", 0, 6},
                              {"RELU_N1_TO_1", -1, 1}};

mlir::NamedAttrList Rounding(mlir::Builder& builder, int64_t zero, int64_t least,
                             int64_t greatest) {
  return Attributes{{"zero_point", builder.getI64IntegerAttr(zero)},
                    {"min", builder.getI64IntegerAttr(least)},
                    {"max", builder.getI64IntegerAttr(greatest)}};
}

std::vector<float> ZerosOf(const Scheme& scheme) {
  return {scheme.zeros.begin(), scheme.zeros.end()};
}

}  // namespace

DType StoredDType(mlir::Type type) {
  if (const std::optional<Scheme> scheme = Scheme::Of(type)) return scheme->storage;
  const std::optional<DType> dtype = tf::DTypeOf(type);
  if (!dtype) Unsupported("one of its types is not supported");
  return *dtype;
}

Node::Node(mlir::Operation* op, mlir::Block* block, Bindings& bindings)
    : TfBuilder(op), op_(op), bindings_(bindings) {
  setInsertionPointToEnd(block);
}

Value Node::Operand(size_t index) const {
  Require(Has(index), "its operand ", index, " is missing");
  return op_->getOperand(index);
}

std::optional<Scheme> Node::SchemeOf(size_t operand) const {
  return Scheme::Of(Operand(operand).getType());
}

std::optional<Scheme> Node::ResultScheme(size_t result) const {
  return Scheme::Of(op_->getResult(result).getType());
}

DType Node::ResultDType(size_t result) const {
  return StoredDType(op_->getResult(result).getType());
}

std::optional<int64_t> Node::DeclaredRank(size_t operand) const {
  auto type = llvm::dyn_cast<mlir::RankedTensorType>(Operand(operand).getType());
  return type ? std::optional(type.getRank()) : std::nullopt;
}

std::optional<int64_t> Node::DeclaredSize(size_t operand, int64_t axis) const {
  const int64_t rank = DeclaredRank(operand).value_or(0);
  if (axis < -rank || axis >= rank) return std::nullopt;
  const int64_t size = llvm::cast<mlir::ShapedType>(Operand(operand).getType())
                           .getDimSize(axis < 0 ? axis + rank : axis);
  return mlir::ShapedType::isDynamic(size) ? std::nullopt : std::optional(size);
}

Value Node::Stored(size_t operand) {
  const Value source = Operand(operand);
  if (const Value handle = bindings_.variables.lookup(source)) {
    return Apply(StoredDType(source.getType()), "ReadVariableOp", handle);
  }
  return bindings_.values.lookup(source);
}

Value Node::Real(size_t operand) {
  const std::optional<Scheme> scheme = SchemeOf(operand);
  if (!scheme) return Stored(operand);

  const mlir::Type type = Operand(operand).getType();
  Value steps = Cast(Stored(operand), kFloat);
  if (llvm::any_of(scheme->zeros, [](int64_t zero) { return zero != 0; })) {
    steps = Apply("Sub", {steps, PerSlice(*scheme, type, ZerosOf(*scheme))});
  }
  return Apply("Mul", {steps, PerSlice(*scheme, type, scheme->scales)});
}

Value Node::PerSlice(const Scheme& scheme, mlir::Type type, const std::vector<float>& values) {
  if (!scheme.is_per_axis()) return Scalar(kFloat, values[0]);
  auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type);
  Require(ranked && scheme.axis < ranked.getRank(), "a tensor lacks the axis of its scales");
  Dims shape(ranked.getRank(), 1);
  shape[scheme.axis] = std::ssize(values);
  return Constant(Tensor::Of(shape, values));
}

Value Node::Quantized(Value real, mlir::Type type) {
  const std::optional<Scheme> scheme = Scheme::Of(type);
  if (!scheme) return real;

  std::vector<float> per_unit;
  for (const float scale : scheme->scales) per_unit.push_back(1 / scale);
  Value steps = Apply("Mul", {real, PerSlice(*scheme, type, per_unit)});
  if (scheme->is_per_axis()) {
    steps = Apply("AddV2", {steps, PerSlice(*scheme, type, ZerosOf(*scheme))});
  }
  const int64_t zero = scheme->is_per_axis() ? 0 : scheme->zero();
  return Apply(scheme->storage, "_LiteRound", steps,
               Rounding(*this, zero, scheme->least(), scheme->greatest()));
}

void Node::SetStored(Value stored, size_t result) {
  const DType dtype = StoredDType(stored.getType());
  Require(dtype == ResultDType(result), "it gives ", dtype, ", but its result is declared as ",
          ResultDType(result));
  bindings_.values[op_->getResult(result)] = stored;
}

void Node::SetActivated(Value real, size_t result) { SetReal(Activated(real), result); }

void Node::SetReal(Value real, size_t result) {
  SetStored(Quantized(real, op_->getResult(result).getType()), result);
}

void Node::SetState(size_t operand, Value real) {
  const Value source = Operand(operand);
  const Value stored =
      Apply("Reshape", {Quantized(real, source.getType()),
                        Apply(DType::kInt32, "Shape", bindings_.values.lookup(source))});
  if (const Value handle = bindings_.variables.lookup(source)) {
    ApplyMany({}, "AssignVariableOp", {handle, stored});
  } else if (!tfl::IsConstant(source.getDefiningOp())) {
    bindings_.values[source] = stored;
  }
}

std::optional<mlir::NamedAttrList> Node::RoundingToResult() {
  const std::optional<Scheme> scheme = ResultScheme();
  const Limits* limits =
      std::ranges::find(kLimits, StringOption(tfl::kActivationOption), &Limits::activation);
  if (!scheme || scheme->is_per_axis() || limits == std::end(kLimits)) return std::nullopt;

  const auto level = [&](float real) {
    const double exact = static_cast<double>(scheme->zero()) + std::round(real / scheme->scale());
    return static_cast<int64_t>(std::fmin(std::fmax(exact, scheme->least()), scheme->greatest()));
  };
  return Rounding(*this, scheme->zero(), level(limits->low), level(limits->high));
}

Value Node::Activated(Value x) {
  const llvm::StringRef name = StringOption(tfl::kActivationOption);
  if (name.empty() || name == "NONE") return x;
  if (name == "RELU") return Apply("Relu", x);
  if (name == "RELU6") return Apply("Relu6", x);
  if (name == "TANH") return Apply("Tanh", x);
  if (name == "RELU_N1_TO_1") return With("Minimum", With("Maximum", x, -1), 1);
  Unsupported("the activation ", name.str(), " is not supported");
}

mlir::Type Node::Unshaped(DType dtype) {
  return mlir::UnrankedTensorType::get(tf::ElementType(dtype, getContext()));
}

Value Node::Apply(llvm::StringRef op_type, mlir::ValueRange operands, Attributes attributes) {
  return Apply(StoredDType(operands.front().getType()), op_type, operands, attributes);
}

Value Node::Apply(DType dtype, llvm::StringRef op_type, mlir::ValueRange operands,
                  Attributes attributes) {
  return Op(op_type, Unshaped(dtype), operands, attributes);
}

mlir::ResultRange Node::ApplyMany(llvm::ArrayRef<DType> dtypes, llvm::StringRef op_type,
                                  mlir::ValueRange operands, Attributes attributes) {
  const auto types = llvm::map_to_vector(dtypes, [&](DType dtype) { return Unshaped(dtype); });
  return TfBuilder::Node(op_type, types, operands, attributes)->getResults();
}

Value Node::With(llvm::StringRef op_type, Value x, double number) {
  return Apply(op_type, {x, Scalar(StoredDType(x.getType()), number)});
}

Value Node::Scalar(DType dtype, double number) {
  return Constant(Tensor::FromDoubles(dtype, {}, {&number, 1}));
}

Value Node::Cast(Value x, DType dtype) {
  return StoredDType(x.getType()) == dtype ? x : Apply(dtype, "Cast", x);
}

Value Node::Reshaped(Value x, llvm::ArrayRef<int64_t> shape) {
  return Apply("Reshape", {x, Ints(shape)});
}

Value Node::Transposed(Value x, llvm::ArrayRef<int64_t> permutation) {
  return Apply("Transpose", {x, Ints(permutation)});
}

Value Node::Concatenated(mlir::ValueRange parts, int64_t axis) {
  Require(!parts.empty(), "it has no operands");
  if (parts.size() == 1) return parts[0];
  llvm::SmallVector<Value> operands = parts;
  operands.push_back(Int(axis));
  return Apply("ConcatV2", operands);
}

Value Node::Sliced(Value x, llvm::ArrayRef<int64_t> starts, llvm::ArrayRef<int64_t> sizes) {
  return Apply("Slice", {x, Ints(starts), Ints(sizes)});
}

}  // namespace weir::lite::raise
