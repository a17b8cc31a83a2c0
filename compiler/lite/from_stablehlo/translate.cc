#include "compiler/lite/from_stablehlo/translate.h"

#include "compiler/dialect/tf/values.h"
#include "compiler/expand/expand.h"
#include "compiler/lite/from_stablehlo/translator.h"
#include "compiler/reference/interpreter.h"
#include "compiler/support/symbolic_type.h"

namespace weir::lite {
namespace {

// An op on constants is evaluated if its result has no more elements than this, or than an operand.
constexpr int64_t kMostFoldedElements = 4096;

Extents ExtentsOf(Value source) {
  const std::optional<Extents> extents = SymbolicShape(source.getType());
  if (!extents) Unsupported("it converts only with fixed shapes");
  return *extents;
}

bool IsCallOf(Operation* op, llvm::StringRef target) {
  auto call = llvm::dyn_cast_if_present<stablehlo::CustomCallOp>(op);
  return call && call.call_target_name() == target;
}

bool IsBroadcast(Operation* op) { return llvm::isa<stablehlo::BroadcastInDimOp>(op); }

// Checks, and what only they need.
void EraseChecks(mlir::Block& block) {
  for (Operation& op : llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(block)))) {
    const bool is_pure = op.getNumResults() > 0 || IsCallOf(&op, stablehlo::kCheckTarget);
    if (is_pure && op.use_empty()) op.erase();
  }
}

bool IsDouble(Type type) { return mlir::getElementTypeOrSelf(type).isF64(); }

// Some lowerings of float32 ops work in float64, to be right in the last bit. LiteRT has no such
// arithmetic, and nor are its own functions that exact.
void DropExtraPrecision(mlir::func::FuncOp function) {
  if (llvm::any_of(function.getArgumentTypes(), IsDouble) ||
      llvm::any_of(function.front().back().getOperandTypes(), IsDouble)) {
    return;
  }
  for (Operation& op : function.front()) {
    const bool has_doubles =
        llvm::any_of(op.getOperandTypes(), IsDouble) || llvm::any_of(op.getResultTypes(), IsDouble);
    const bool needs_them =
        op.getNumRegions() > 0 || stablehlo::KindOf(&op) == OpKind::kBitcastConvert;
    if (has_doubles && needs_them) return;
  }
  for (Operation& op : function.front()) {
    if (op.getNumResults() != 1 || !IsDouble(op.getResult(0).getType())) continue;
    op.getResult(0).setType(WithDType(op.getResult(0), DType::kFloat32));
    if (auto constant = llvm::dyn_cast<stablehlo::ConstantOp>(op)) {
      const Tensor wide = tf::ToTensor(constant.value()).value();
      const Tensor narrow = Tensor::FromDoubles(DType::kFloat32, wide.shape(), wide.ToDoubles());
      op.setAttr("value", tf::ToAttribute(narrow, op.getContext()));
    }
  }
}

}  // namespace

void RefuseOp(Operation* op) {
  const mlir::ValueRange typed = op->getNumOperands() > 0 ? mlir::ValueRange(op->getOperands())
                                                          : mlir::ValueRange(op->getResults());
  const std::string of_dtype = typed.empty() ? "" : StrCat(" of ", DTypeOf(typed.front()));
  Unsupported("it needs ", op->getName().getStringRef().str(), of_dtype,
              ", which TensorFlow Lite lacks");
}

void Translator::BindArgument(Value source, Value argument) {
  values_[source] = argument;
  const Extents extents = ExtentsOf(source);
  for (const auto [extent, size] : llvm::zip(extents, builder_.SizesOf(argument))) {
    if (const std::optional<int> symbol = extent.AsSymbol()) symbols_.try_emplace(*symbol, size);
  }
}

Values Translator::Run(mlir::Block& block) {
  for (Operation& op : block.without_terminator()) Translate(&op);
  Values results;
  for (const Value result : block.back().getOperands()) results.push_back(Compact(result));
  return results;
}

Values Translator::Apply(mlir::Region& body, mlir::ValueRange arguments) {
  for (Operation& op : body.front().without_terminator()) {
    const OpKind kind = stablehlo::KindOf(&op);
    if (!stablehlo::IsElementwise(kind) && kind != OpKind::kConstant) RefuseOp(&op);
  }
  for (const auto [source, argument] : llvm::zip(body.getArguments(), arguments)) {
    values_[source] = argument;
  }
  return Run(body.front());
}

void Translator::Translate(Operation* op) {
  if (IsCallOf(op, stablehlo::kDimsTarget)) {
    const Value dims = builder_.Vector(DimsIn(op->getResult(0)));
    values_[op->getResult(0)] = builder_.Cast(dims, DType::kInt64);
    return;
  }
  if (Fold(op) && !IsBroadcast(op)) return;
  if (op->getNumResults() != 1) RefuseOp(op);

  Value result;
  if (stablehlo::IsElementwise(stablehlo::KindOf(op))) {
    Values operands;
    for (const Value operand : op->getOperands()) operands.push_back(Compact(operand));
    result = TranslateElementwise(builder_, op, operands);
  }
  for (const auto translate : {TranslateMovement, TranslateContraction, TranslateIndexing}) {
    if (!result) result = translate(*this, op);
  }
  if (!result) RefuseOp(op);
  values_[op->getResult(0)] = result;
}

bool Translator::Fold(Operation* op) {
  if (auto constant = llvm::dyn_cast<stablehlo::ConstantOp>(op)) {
    constants_[constant.result()] = tf::ToTensor(constant.value()).value();
    return true;
  }
  std::vector<Tensor> operands;
  int64_t limit = kMostFoldedElements;
  for (const Value operand : op->getOperands()) {
    const auto known = constants_.find(operand);
    if (known == constants_.end()) return false;
    operands.push_back(known->second);
    limit = std::max(limit, known->second.size());
  }
  for (const Value result : op->getResults()) {
    if (!HasFixedShape(result) || ElementCount(ShapeOf(result)) > limit) return false;
  }
  if (stablehlo::KindOf(op) == OpKind::kWhile) return false;
  const Result<std::vector<Tensor>> results = reference::Evaluate(op, operands);
  if (!results.ok()) return false;
  for (const auto [result, value] : llvm::zip(op->getResults(), *results))
    constants_[result] = value;
  return true;
}

Value Translator::Compact(Value source) {
  if (const Value known = values_.lookup(source)) return known;
  Tensor value = constants_.at(source);
  // A constant of one repeated value is a broadcast.
  if (value.size() > 1) {
    const auto width = static_cast<size_t>(SizeOf(value.dtype()));
    if (std::memcmp(value.data(), value.data() + width, value.byte_size() - width) == 0) {
      value = value.Reshaped({value.size()}).Rows(0, 1).Reshaped({});
    }
  }
  return values_[source] = builder_.Constant(value);
}

Value Translator::Full(Value source) {
  const auto known = constants_.find(source);
  return known != constants_.end() ? builder_.Constant(known->second)
                                   : Expand(Compact(source), source);
}

Value Translator::Expand(Value compact, Value source) {
  const Ints has = ShapeOf(compact);
  const Ints needs = ShapeOf(source);
  const auto suffices = [](int64_t size, int64_t needed) { return size != 1 || needed == 1; };
  if (std::ranges::equal(has, needs, suffices)) return compact;
  return builder_.BroadcastTo(compact, SizesOf(source));
}

Sizes Translator::SizesOf(Value source) {
  Sizes sizes;
  for (const Extent& extent : ExtentsOf(source)) sizes.push_back(Evaluate(extent));
  return sizes;
}

Sizes Translator::DimsIn(Value source) {
  Operation* call = source.getDefiningOp();
  if (!IsCallOf(call, stablehlo::kDimsTarget)) Unsupported("a shape depends on data");
  const mlir::AffineMap map =
      call->getAttrOfType<mlir::AffineMapAttr>(stablehlo::kDimsValues).getValue();
  Sizes sizes;
  for (const Extent& extent : FromAffineMap(map).value_or(Extents()))
    sizes.push_back(Evaluate(extent));
  return sizes;
}

// NOLINTNEXTLINE(misc-no-recursion): only as deep as quotients nest.
Size Translator::Evaluate(const Extent& extent) {
  Size sum = extent.constant();
  for (const Extent::Term& term : extent.terms()) {
    Size product = term.coefficient;
    for (const Extent::Factor& factor : term.factors) {
      const Size value = factor.symbol >= 0
                             ? symbols_.at(factor.symbol)
                             : builder_.Combine(Kind::kFloorDiv, Evaluate(factor.numerator),
                                                Evaluate(factor.denominator));
      product = builder_.Combine(Kind::kMul, product, value);
    }
    sum = builder_.Combine(Kind::kAdd, sum, product);
  }
  return sum;
}

Values TranslateStablehlo(Builder& builder, mlir::func::FuncOp function,
                          mlir::ValueRange arguments) {
  // The expansion gives a complex number a last axis, for its two parts.
  std::vector<DType> dtypes;
  for (const Value result : function.front().back().getOperands())
    dtypes.push_back(DTypeOf(result));
  EraseChecks(function.front());
  ThrowIfError(expand::ExpandForCodegen(function));
  EraseChecks(function.front());
  DropExtraPrecision(function);

  Translator translator(builder);
  for (auto [source, given] : llvm::zip(function.getArguments(), arguments)) {
    Value argument = given;
    if (IsComplex(DTypeOf(argument))) {
      argument =
          builder.Op(Kind::kBitcast, builder.TensorOf(DTypeOf(source), ShapeOf(source)), argument);
    }
    translator.BindArgument(source, argument);
  }

  translator.Run(function.front());
  Values results;
  for (const auto [source, dtype] : llvm::zip(function.front().back().getOperands(), dtypes)) {
    Value result = translator.Full(source);
    if (IsComplex(dtype)) {
      Ints shape = ShapeOf(result);
      shape.pop_back();
      result = builder.Op(Kind::kBitcast, builder.TensorOf(dtype, shape), result);
    }
    results.push_back(result);
  }
  return results;
}

}  // namespace weir::lite
