#include "compiler/transforms/expand_einsum.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weir {
namespace {

using llvm::SmallVector;
using llvm::StringRef;
using mlir::RankedTensorType;
using mlir::ShapedType;
using mlir::Value;
using Shape = SmallVector<int64_t>;

// One for each axis: its letter, or under an ellipsis -1 for the last axis there, -2 before it...
using Labels = SmallVector<int>;

constexpr StringRef kEllipsis = "...";

// An operand, or a step on the way to the result.
struct Term {
  RankedTensorType type() const { return llvm::cast<RankedTensorType>(value.getType()); }
  bool Has(int label) const { return llvm::is_contained(labels, label); }
  int64_t AxisOf(int label) const { return llvm::find(labels, label) - labels.begin(); }

  Shape SizesOf(const Labels& some) const {
    return llvm::map_to_vector(some, [&](int label) { return type().getDimSize(AxisOf(label)); });
  }

  Value value;
  Labels labels;
};

struct Equation {
  SmallVector<Term, 2> inputs;
  Labels output;
};

// Absent if the text is malformed or repeats a label.
std::optional<Labels> ParseLabels(StringRef text, int64_t ellipsis_rank) {
  Labels labels;
  while (!text.empty()) {
    if (text.consume_front(kEllipsis)) {
      for (int64_t i = ellipsis_rank; i > 0; --i) labels.push_back(static_cast<int>(-i));
      ellipsis_rank = 0;
      continue;
    }
    const int letter = static_cast<unsigned char>(text.front());
    if (!llvm::isAlpha(text.front()) || llvm::is_contained(labels, letter)) return std::nullopt;
    labels.push_back(letter);
    text = text.drop_front();
  }
  return labels;
}

std::optional<Equation> ParseEquation(mlir::Operation* op) {
  auto text = op->getAttrOfType<mlir::StringAttr>("equation");
  if (!text || !text.getValue().contains("->")) return std::nullopt;
  const auto [left, right] = text.getValue().split("->");
  SmallVector<StringRef, 2> subscripts;
  left.split(subscripts, ',');
  if (subscripts.size() != op->getNumOperands() || subscripts.size() > 2) return std::nullopt;

  Equation equation;
  int64_t widest_ellipsis = 0;
  for (auto [subscript, operand] : llvm::zip(subscripts, op->getOperands())) {
    auto type = llvm::dyn_cast<RankedTensorType>(operand.getType());
    if (!type) return std::nullopt;
    const int64_t unnamed = type.getRank() - llvm::count_if(subscript, llvm::isAlpha);
    const std::optional<Labels> labels = ParseLabels(subscript, unnamed);
    if (!labels || std::ssize(*labels) != type.getRank()) return std::nullopt;
    equation.inputs.push_back({operand, *labels});
    widest_ellipsis = std::max(widest_ellipsis, unnamed);
  }

  const std::optional<Labels> output = ParseLabels(right, widest_ellipsis);
  const auto is_given = [&](int label) {
    return equation.inputs.front().Has(label) || equation.inputs.back().Has(label);
  };
  if (!output || !llvm::all_of(*output, is_given) ||
      (widest_ellipsis > 0 && !right.contains(kEllipsis))) {
    return std::nullopt;
  }
  equation.output = *output;
  return equation;
}

Labels Select(const Labels& labels, llvm::function_ref<bool(int)> wanted) {
  return llvm::to_vector(llvm::make_filter_range(labels, wanted));
}

template <typename List>
List Join(List first, const List& second, const List& third) {
  first.append(second);
  first.append(third);
  return first;
}

// The size of one axis that stands for all of these.
Shape Collapse(const Shape& sizes) {
  return {ShapedType::isDynamicShape(sizes) ? ShapedType::kDynamic
                                            : ShapedType::getNumElements(sizes)};
}

// Sums over the axes that are not `kept`, and puts the others in that order.
Value Arrange(TfBuilder& builder, Term term, const Labels& kept) {
  const Labels left =
      Select(term.labels, [&](int label) { return llvm::is_contained(kept, label); });
  Shape summed;
  for (const int label : term.labels) {
    if (!llvm::is_contained(kept, label)) summed.push_back(term.AxisOf(label));
  }
  if (!summed.empty()) {
    const Value sum = builder.Op("Sum", term.type().clone(term.SizesOf(left)),
                                 {term.value, builder.Ints(summed)});
    term = {sum, left};
  }
  return builder.Transpose(
      term.value, llvm::map_to_vector(kept, [&](int label) { return term.AxisOf(label); }));
}

// Whether Reshape, with its one -1, can get from `from` to `to`, or has no need to.
bool CanReshape(const Shape& from, const Shape& to) {
  const auto unknown = llvm::count(to, ShapedType::kDynamic);
  return from == to || unknown == 0 || (unknown == 1 && !llvm::is_contained(to, 0));
}

Shape BroadcastSizes(Shape x, const Shape& y) {
  for (auto [size, other] : llvm::zip(x, y)) {
    if (size == 1 || (ShapedType::isDynamic(size) && other != 1)) size = other;
  }
  return x;
}

// The product of [batch, rows, inner] and [batch, inner, columns], each a group of labels.
std::optional<Term> Multiply(TfBuilder& builder, const Term& x, const Term& y,
                             const Labels& output) {
  const Labels batch = Select(output, [&](int label) { return x.Has(label) && y.Has(label); });
  const Labels rows = Select(output, [&](int label) { return !y.Has(label); });
  const Labels columns = Select(output, [&](int label) { return !x.Has(label); });
  const Labels inner = Select(
      x.labels, [&](int label) { return y.Has(label) && !llvm::is_contained(output, label); });

  const Labels x_order = Join(batch, rows, inner);
  const Labels y_order = Join(batch, inner, columns);
  const Shape row_count = Collapse(x.SizesOf(rows));
  const Shape column_count = Collapse(y.SizesOf(columns));
  const Shape x_shape = Join(x.SizesOf(batch), row_count, Collapse(x.SizesOf(inner)));
  const Shape y_shape = Join(y.SizesOf(batch), Collapse(y.SizesOf(inner)), column_count);
  const Shape batch_shape = BroadcastSizes(x.SizesOf(batch), y.SizesOf(batch));
  const Shape product_shape = Join(batch_shape, row_count, column_count);
  const Shape shape = Join(batch_shape, x.SizesOf(rows), y.SizesOf(columns));
  if (!CanReshape(x.SizesOf(x_order), x_shape) || !CanReshape(y.SizesOf(y_order), y_shape) ||
      !CanReshape(product_shape, shape)) {
    return std::nullopt;
  }

  const Value left = builder.Reshape(Arrange(builder, x, x_order), x_shape);
  const Value right = builder.Reshape(Arrange(builder, y, y_order), y_shape);
  const Value product = builder.Op("BatchMatMulV2", x.type().clone(product_shape), {left, right});
  return Term{builder.Reshape(product, shape), Join(batch, rows, columns)};
}

void Expand(mlir::Operation* op) {
  if (tf::OpType(op) != "Einsum" || op->getNumResults() != 1) return;
  const std::optional<Equation> equation = ParseEquation(op);
  if (!equation) return;

  TfBuilder builder(op);
  const auto& [inputs, output] = *equation;
  const std::optional<Term> result =
      inputs.size() == 1 ? inputs[0] : Multiply(builder, inputs[0], inputs[1], output);
  if (result) ReplaceOp(op, Arrange(builder, *result, output));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateExpandEinsumPass() {
  return MakeFunctionPass({"tf-einsum", "Write Einsum as transposes around a batched product"},
                          [](mlir::func::FuncOp function) {
                            function.walk(Expand);
                            return mlir::success();
                          });
}

}  // namespace weir
