#include "compiler/dialect/stablehlo/typing.h"

#include <cstdint>
#include <string>
#include <utility>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/core/status.h"

namespace weir::stablehlo {
namespace {

using mlir::RankedTensorType;
using mlir::Type;

bool IsQuantized(Type element) { return element.getDialect().getNamespace() == "quant"; }

// Quantized types may differ in their scales and zero points.
bool SameElement(Type element, Type other) {
  return element == other || (IsQuantized(element) && IsQuantized(other));
}

bool IsCompatible(Type type, Type other) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(type);
  auto other_tensor = llvm::dyn_cast<RankedTensorType>(other);
  if (tensor && other_tensor) {
    return SameElement(tensor.getElementType(), other_tensor.getElementType()) &&
           mlir::succeeded(mlir::verifyCompatibleShape(tensor.getShape(), other_tensor.getShape()));
  }
  auto tuple = llvm::dyn_cast<mlir::TupleType>(type);
  auto other_tuple = llvm::dyn_cast<mlir::TupleType>(other);
  return tuple && other_tuple ? AreCompatible(tuple.getTypes(), other_tuple.getTypes())
                              : type == other;
}

bool IsPromotable(Type from, Type to) {
  if (SameElement(from, to)) {
    return true;
  }
  const int classes = ClassOf(from) | ClassOf(to);
  const bool same_family = ClassOf(from) == ClassOf(to) || classes == kInteger;
  from = RealPartOf(from);
  to = RealPartOf(to);
  return same_family && from.isIntOrFloat() && to.isIntOrFloat() &&
         from.getIntOrFloatBitWidth() <= to.getIntOrFloatBitWidth();
}

llvm::SmallVector<Type> ScalarsOf(llvm::ArrayRef<Type> elements) {
  llvm::SmallVector<Type> scalars;
  for (const Type element : elements) {
    scalars.push_back(RankedTensorType::get({}, element));
  }
  return scalars;
}

Sizes ShapeOf(Type type) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(type);
  return tensor ? Sizes(tensor.getShape()) : Sizes();
}

int ClassOfValue(Type type) {
  if (auto tensor = llvm::dyn_cast<RankedTensorType>(type)) {
    return ClassOf(tensor.getElementType());
  }
  return llvm::isa<mlir::TupleType, TokenType, FutureType>(type) ? kNonTensor : 0;
}

// What the table says of an op, and its rule may rely on.
void CheckStructure(mlir::Operation* op, const OpSpec& spec) {
  Require(
      spec.operand_count == kVariadic || std::cmp_equal(op->getNumOperands(), spec.operand_count),
      "takes ", spec.operand_count, " operands, not ", op->getNumOperands());
  Require(spec.region_count == kVariadic || std::cmp_equal(op->getNumRegions(), spec.region_count),
          "takes ", spec.region_count, " regions, not ", op->getNumRegions());
  Require(op->getNumSuccessors() == 0, "takes no successors");

  for (const Type type : op->getOperandTypes()) {
    if ((ClassOfValue(type) & spec.operand_classes) == 0) {
      Fail("does not take an operand of type ", Describe(type));
    }
  }
  for (const Type type : op->getResultTypes()) {
    if (ClassOfValue(type) == 0) {
      Fail("cannot have a result of type ", Describe(type));
    }
  }
  for (const AttributeSpec& attribute : spec.attributes) {
    const mlir::Attribute value = op->getAttr(attribute.name);
    Require(value || !attribute.required, "needs the attribute '", attribute.name.data(), "'");
    Require(!value || attribute.type->accepts(value), "attribute '", attribute.name.data(),
            "' must be ", attribute.type->description);
  }
}

}  // namespace

std::string Describe(llvm::ArrayRef<int64_t> shape) {
  std::string text = "[";
  for (const int64_t size : shape) {
    text += text.size() > 1 ? "," : "";
    text += size == kDynamic ? "?" : std::to_string(size);
  }
  return text + "]";
}

std::string Describe(mlir::TypeRange types) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(types, stream);
  return types.size() == 1 ? text : "(" + text + ")";
}

int ClassOf(Type element) {
  if (element.isSignlessInteger(1)) {
    return kBool;
  }
  if (element.isSignlessIntOrIndex()) {
    return kSigned;
  }
  if (element.isUnsignedInteger()) {
    return kUnsigned;
  }
  if (llvm::isa<mlir::FloatType>(element) || IsQuantized(element)) {
    return kFloat;
  }
  return RealPartOf(element).isF32() || RealPartOf(element).isF64() ? kComplex : 0;
}

Type RealPartOf(Type element) {
  auto complex = llvm::dyn_cast<mlir::ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

bool AreCompatible(mlir::TypeRange types, mlir::TypeRange others) {
  return std::equal(types.begin(), types.end(), others.begin(), others.end(), IsCompatible);
}

int64_t Merge(int64_t size, int64_t other, const char* what) {
  Require(size == other || size == kDynamic || other == kDynamic, what, " differ: ", size, " and ",
          other);
  return size == kDynamic ? other : size;
}

Sizes Merge(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> other, const char* what) {
  if (mlir::failed(mlir::verifyCompatibleShape(shape, other))) {
    Fail(what, " differ: ", Describe(shape), " and ", Describe(other));
  }
  Sizes merged(shape);
  for (size_t axis = 0; axis < merged.size(); ++axis) {
    merged[axis] = Merge(shape[axis], other[axis], what);
  }
  return merged;
}

int64_t Plus(int64_t size, int64_t other) {
  int64_t sum = kDynamic;
  Require(size == kDynamic || other == kDynamic || !__builtin_add_overflow(size, other, &sum),
          "a size overflows");
  return sum;
}

int64_t Times(int64_t size, int64_t other) {
  int64_t product = kDynamic;
  Require(size == kDynamic || other == kDynamic || !__builtin_mul_overflow(size, other, &product),
          "a size overflows");
  return product;
}

int64_t ElementCount(llvm::ArrayRef<int64_t> shape) {
  if (llvm::is_contained(shape, 0)) {
    return 0;
  }
  int64_t count = 1;
  for (const int64_t size : shape) {
    count = Times(count, size);
  }
  return count;
}

int64_t PaddedSize(int64_t size, int64_t dilation, int64_t low, int64_t high) {
  Require(low != kDynamic && high != kDynamic, "a size overflows");
  const int64_t dilated = size == 0 ? 0 : Plus(Times(Plus(size, -1), dilation), 1);
  return Plus(Plus(dilated, low), high);
}

int64_t WindowCount(int64_t size, const WindowDimension& window) {
  const int64_t padded =
      PaddedSize(size, window.base_dilation, window.padding_low, window.padding_high);
  const int64_t span = PaddedSize(window.size, window.window_dilation, 0, 0);
  if (padded == kDynamic || span == kDynamic) {
    return kDynamic;
  }
  return padded <= 0 || span > padded ? 0 : (padded - span) / window.stride + 1;
}

void RequireAxes(const char* role, int64_t rank, llvm::ArrayRef<int64_t> axes,
                 llvm::ArrayRef<int64_t> more) {
  llvm::SmallVector<bool> seen(rank);
  for (const llvm::ArrayRef<int64_t> list : {axes, more}) {
    for (const int64_t axis : list) {
      Require(axis >= 0 && axis < rank, role, " has ", axis, ", which is outside rank ", rank);
      Require(!std::exchange(seen[axis], true), role, " has ", axis, " twice");
    }
  }
}

Type Typing::element(int operand) {
  return mlir::getElementTypeOrSelf(getOperation()->getOperand(operand));
}

RankedTensorType Typing::declared(int result) {
  Require(std::cmp_less(result, result_count()), "has too few results");
  auto type = llvm::dyn_cast<RankedTensorType>(getOperation()->getResult(result).getType());
  Require(type != nullptr, "result ", result, " must be a tensor");
  return type;
}

void Typing::RequireOperandsAtLeast(int count) const {
  Require(operand_count() >= count, "takes at least ", count, " operands, not ", operand_count());
}

void Typing::RequireSameElement(int operand, int other) {
  if (!SameElement(element(operand), element(other))) {
    Fail("operands ", operand, " and ", other,
         " differ in element type: ", Describe(element(operand)), " and ",
         Describe(element(other)));
  }
}

void Typing::RequireScalar(int operand, const char* role) const {
  Require(rank(operand) == 0, role, " must be a scalar");
}

void Typing::RequireIntegers(int operand, const char* role) {
  Require((ClassOf(element(operand)) & kInteger) != 0, role, " must hold integers");
}

void Typing::RequireIndexVector(int operand, int64_t size, const char* role) {
  RequireIntegers(operand, role);
  Require(rank(operand) == 1 && shape(operand)[0] == size, role, " must be a vector of size ",
          size);
}

Sizes Typing::CommonShape(int first, int count) const {
  Sizes common = shape(first);
  for (int operand = first + 1; operand < first + count; ++operand) {
    common = Merge(common, shape(operand), "the operands' shapes");
  }
  return common;
}

llvm::ArrayRef<int64_t> Typing::IntegersOfSize(llvm::StringRef name, int64_t size) {
  const llvm::ArrayRef<int64_t> values = Integers(name);
  Require(std::cmp_equal(values.size(), size), std::string_view(name), " must have ", size,
          " entries, not ", values.size());
  return values;
}

int64_t Typing::Axis(llvm::StringRef name, int64_t rank) {
  const int64_t axis = Integer(name);
  Require(axis >= 0 && axis < rank, std::string_view(name), " is ", axis,
          ", which is outside rank ", rank);
  return axis;
}

mlir::TypeRange Typing::RequireRegion(int index, mlir::TypeRange arguments) {
  mlir::Region& body = region(index);
  Require(body.hasOneBlock() && !body.front().empty() &&
              KindOf(&body.front().back()) == OpKind::kReturn,
          "region ", index, " must be one block that ends in stablehlo.return");
  if (!AreCompatible(body.getArgumentTypes(), arguments)) {
    Fail("region ", index, " must take ", Describe(arguments), ", not ",
         Describe(body.getArgumentTypes()));
  }
  return body.front().back().getOperandTypes();
}

llvm::SmallVector<Type> Typing::RequireCombiner(int index, llvm::ArrayRef<Type> elements) {
  Require(region(index).getNumArguments() == 2 * elements.size(), "region ", index, " must take ",
          2 * elements.size(), " arguments");
  llvm::SmallVector<Type> promoted;
  for (const Type element : elements) {
    promoted.push_back(mlir::getElementTypeOrSelf(region(index).getArgument(promoted.size())));
    if (!IsPromotable(element, promoted.back())) {
      Fail("region ", index, " cannot combine ", Describe(element), " as ",
           Describe(promoted.back()));
    }
  }

  const llvm::SmallVector<Type> scalars = ScalarsOf(promoted);
  llvm::SmallVector<Type> arguments = scalars;
  arguments.append(scalars);
  if (!AreCompatible(RequireRegion(index, arguments), scalars)) {
    Fail("region ", index, " must return ", Describe(scalars));
  }
  return promoted;
}

void Typing::RequirePredicate(int index, llvm::ArrayRef<Type> elements) {
  const Type boolean = mlir::IntegerType::get(getContext(), 1);
  Require(AreCompatible(RequireRegion(index, ScalarsOf(elements)), ScalarsOf(boolean)), "region ",
          index, " must return tensor<i1>");
}

void Typing::Yield(llvm::ArrayRef<int64_t> shape, Type element) {
  const auto index = static_cast<int>(results_.size());
  const RankedTensorType type = declared(index);
  if (!SameElement(type.getElementType(), element) ||
      mlir::failed(mlir::verifyCompatibleShape(shape, type.getShape()))) {
    Fail("result ", index, " must be ", Describe(shape), " of ", Describe(element), ", not ",
         Describe(Type(type)));
  }
  results_.push_back(Merge(shape, type.getShape(), "shapes"));
}

void Typing::Yield(mlir::TypeRange types) {
  for (const Type type : types) {
    Require(results_.size() < result_count(), "has too few results");
    const Type actual = result(results_.size()).getType();
    if (!IsCompatible(actual, type)) {
      Fail("result ", results_.size(), " must be ", Describe(type), ", not ", Describe(actual));
    }
    results_.push_back(ShapeOf(actual));
  }
}

void Typing::YieldAsDeclared() {
  Require(results_.size() < result_count(), "has too few results");
  results_.push_back(ShapeOf(result(results_.size()).getType()));
}

llvm::SmallVector<Sizes, 1> Typing::Finish() {
  Require(results_.size() == result_count(), "has ", results_.size(), " results, not ",
          result_count());
  return std::move(results_);
}

llvm::SmallVector<Sizes, 1> InferResultShapes(mlir::Operation* op,
                                              llvm::ArrayRef<Sizes> operand_shapes) {
  Typing typing(op, operand_shapes);
  SpecOf(KindOf(op)).rule(typing);
  return typing.Finish();
}

mlir::LogicalResult VerifyOp(mlir::Operation* op) {
  try {
    CheckStructure(op, SpecOf(KindOf(op)));
    llvm::SmallVector<Sizes, 3> shapes;
    for (const Type type : op->getOperandTypes()) {
      shapes.push_back(ShapeOf(type));
    }
    InferResultShapes(op, shapes);
    return mlir::success();
  } catch (const Failure& failure) {
    return op->emitOpError(failure.what());
  }
}

}  // namespace weir::stablehlo
