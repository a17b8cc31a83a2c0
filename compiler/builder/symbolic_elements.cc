#include "compiler/builder/symbolic_elements.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/reference/interpreter.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

using Element = std::optional<Dim>;

constexpr int64_t kMaxElements = 256;

// Sums and products of dimensions stay small. Longer polynomials are not worth following.
constexpr size_t kMaxTerms = 32;

bool Is(const Element& element, int64_t value) { return element && KnownEqual(*element, value); }

// Dimensions themselves are taken to fit in 32 bits. Numbers that do not would wrap round.
bool FitsIn(DType dtype, const Extent& extent) {
  const auto fits = [](int64_t number) { return std::in_range<int32_t>(number); };
  return dtype == DType::kInt64 ||
         (fits(extent.constant()) &&
          std::ranges::all_of(extent.terms(),
                              [&](const Extent::Term& term) { return fits(term.coefficient); }));
}

// Integer arithmetic as stablehlo defines it, on elements that may be unknown.
class Arithmetic {
 public:
  Arithmetic(Symbols& symbols, Guards guards) : symbols_(symbols), guards_(guards) {}

  Element Unary(OpKind kind, const Dim& x) const {
    if (kind == OpKind::kNegate) {
      return -x;
    }
    const Element non_negative = AtLeast(x, 0);
    if (kind == OpKind::kAbs) {
      return Select(non_negative, x, -x);
    }
    return Select(non_negative, AtLeast(x, 1), Dim(-1));
  }

  Element Binary(OpKind kind, const Element& a, const Element& b) const {
    if (!a || !b) {
      return std::nullopt;
    }
    switch (kind) {
      case OpKind::kAdd:
        return *a + *b;
      case OpKind::kSubtract:
        return *a - *b;
      case OpKind::kMultiply:
        return *a * *b;
      case OpKind::kDivide:
        return Quotient(*a, *b);
      case OpKind::kRemainder:
        return Binary(OpKind::kSubtract, a, Binary(OpKind::kMultiply, Quotient(*a, *b), b));
      case OpKind::kMaximum:
        return KnownAtLeast(*b, *a) ? b : Select(AtLeast(*a, *b), a, b);
      case OpKind::kMinimum:
        return KnownAtLeast(*b, *a) ? a : Select(AtLeast(*a, *b), b, a);
      default:
        return std::nullopt;
    }
  }

  // One known operand often settles the result, and so spares a guard on the other.
  static Element Logical(OpKind kind, const Element& a, const Element& b) {
    if (kind == OpKind::kXor) {
      return a && b ? Element(a->value() ^ b->value()) : std::nullopt;
    }
    if (kind != OpKind::kAnd && kind != OpKind::kOr) {
      return std::nullopt;
    }
    const int64_t decisive = kind == OpKind::kOr ? 1 : 0;
    if (Is(a, decisive) || Is(b, decisive)) {
      return decisive;
    }
    return a ? b : std::nullopt;
  }

  Element Compare(stablehlo::ComparisonDirection direction, const Dim& a, const Dim& b) const {
    switch (direction) {
      case stablehlo::ComparisonDirection::EQ:
        return Test(a - b, Guard::Relation::kZero);
      case stablehlo::ComparisonDirection::NE:
        return Test(a - b, Guard::Relation::kNonZero);
      case stablehlo::ComparisonDirection::GE:
        return AtLeast(a, b);
      case stablehlo::ComparisonDirection::GT:
        return AtLeast(a, b + 1);
      case stablehlo::ComparisonDirection::LE:
        return AtLeast(b, a);
      case stablehlo::ComparisonDirection::LT:
        return AtLeast(b, a + 1);
    }
    return std::nullopt;
  }

  static Element Select(const Element& condition, const Element& on_true, const Element& on_false) {
    if (condition) {
      return Is(condition, 0) ? on_false : on_true;
    }
    return on_true && on_false && KnownEqual(*on_true, *on_false) ? on_true : std::nullopt;
  }

 private:
  Element Test(const Dim& x, Guard::Relation relation) const {
    const Guard guard{x.extent(), relation};
    const std::optional<bool> holds =
        guards_ == Guards::kAllowed ? symbols_.Decide(guard) : symbols_.Prove(guard);
    return holds ? Element(*holds) : std::nullopt;
  }

  Element AtLeast(const Dim& a, const Dim& b) const {
    return Test(a - b, Guard::Relation::kNonNegative);
  }

  // Rounds towards zero.
  Element Quotient(const Dim& a, const Dim& b) const {
    if (!Is(AtLeast(b, 1), 1)) {
      return std::nullopt;
    }
    return Select(AtLeast(a, 0), a / b, -(-a / b));
  }

  Symbols& symbols_;
  Guards guards_;
};

Element ComputeElement(mlir::Operation* op, const Arithmetic& arithmetic, bool is_bool,
                       const Elements& operands) {
  const OpKind kind = stablehlo::KindOf(op);
  const Element& first = operands.front();
  switch (kind) {
    case OpKind::kConvert:
      return first;
    case OpKind::kNot:
      return is_bool ? Arithmetic::Logical(OpKind::kXor, first, Dim(1)) : std::nullopt;
    case OpKind::kAbs:
    case OpKind::kNegate:
    case OpKind::kSign:
      return first ? arithmetic.Unary(kind, *first) : std::nullopt;
    case OpKind::kCompare:
      return first && operands[1]
                 ? arithmetic.Compare(stablehlo::CompareOp(op).comparison_direction(), *first,
                                      *operands[1])
                 : std::nullopt;
    case OpKind::kSelect:
      return Arithmetic::Select(first, operands[1], operands[2]);
    case OpKind::kClamp:
      return arithmetic.Binary(
          OpKind::kMinimum, arithmetic.Binary(OpKind::kMaximum, first, operands[1]), operands[2]);
    default:
      if (operands.size() != 2) {
        return std::nullopt;
      }
      return is_bool ? Arithmetic::Logical(kind, first, operands[1])
                     : arithmetic.Binary(kind, first, operands[1]);
  }
}

Elements Elementwise(const ArrayRecord& result, const Arithmetic& arithmetic) {
  std::vector<Elements> operands;
  for (const Array operand : result.operands) {
    operands.push_back(ElementsOf(operand.record()));
  }
  Elements elements;
  for (size_t i = 0; i < operands.front().size(); ++i) {
    Elements scalars;
    for (const Elements& operand : operands) {
      scalars.push_back(operand[i]);
    }
    elements.push_back(ComputeElement(result.value.getDefiningOp(), arithmetic,
                                      result.dtype == DType::kBool, scalars));
  }
  return elements;
}

Elements Reduce(const ArrayRecord& result, const Arithmetic& arithmetic) {
  stablehlo::ReduceOp op(result.value.getDefiningOp());
  if (result.operands.size() != 2) {
    return {};
  }
  const OpKind combiner = stablehlo::SoleOpOf(op.body());
  const Ints shape = result.operands[0].shape().values();
  const Elements inputs = ElementsOf(result.operands[0].record());
  Elements totals(result.shape.elements().value(), ElementsOf(result.operands[1].record()).front());
  for (int64_t source = 0; source < std::ssize(inputs); ++source) {
    int64_t target = 0;
    int64_t stride = 1;
    for (int64_t axis = std::ssize(shape) - 1, rest = source; axis >= 0; rest /= shape[axis--]) {
      if (!llvm::is_contained(op.dimensions(), axis)) {
        target += rest % shape[axis] * stride;
        stride *= shape[axis];
      }
    }
    totals[target] = result.dtype == DType::kBool
                         ? Arithmetic::Logical(combiner, totals[target], inputs[source])
                         : arithmetic.Binary(combiner, totals[target], inputs[source]);
  }
  return totals;
}

// For an op that only moves the elements of its first `moved` operands: runs it on their positions
// in a pool, which tells where each one goes.
Elements Move(const ArrayRecord& result, size_t moved) {
  if (result.dtype == DType::kBool) {
    return {};
  }
  Elements pool;
  std::vector<Tensor> operands;
  for (const Array operand : result.operands) {
    const ArrayRecord& record = operand.record();
    if (operands.size() >= moved) {
      if (!record.contents) {
        return {};
      }
      operands.push_back(*record.contents);
      continue;
    }
    const Elements elements = ElementsOf(record);
    const Ints positions = AxisRange(std::ssize(pool), std::ssize(pool) + std::ssize(elements));
    operands.push_back(Tensor::FromIntegers(record.dtype, record.shape.values(), positions));
    pool.insert(pool.end(), elements.begin(), elements.end());
  }
  Elements elements;
  const std::vector<Tensor> moved_positions =
      reference::Evaluate(result.value.getDefiningOp(), operands).value();
  for (const int64_t position : moved_positions.front().ToIntegers()) {
    elements.push_back(pool[position]);
  }
  return elements;
}

Elements ApplyRule(const ArrayRecord& result, const Arithmetic& arithmetic) {
  const OpKind kind = stablehlo::KindOf(result.value.getDefiningOp());
  switch (kind) {
    case OpKind::kReshape:
      return ElementsOf(result.operands.front().record());
    case OpKind::kBroadcastInDim:
    case OpKind::kDynamicSlice:
    case OpKind::kGather:
    case OpKind::kReverse:
    case OpKind::kSlice:
    case OpKind::kTranspose:
      return Move(result, 1);
    case OpKind::kDynamicUpdateSlice:
    case OpKind::kPad:
      return Move(result, 2);
    case OpKind::kConcatenate:
      return Move(result, result.operands.size());
    case OpKind::kReduce:
      return Reduce(result, arithmetic);
    default:
      return stablehlo::IsElementwise(kind) ? Elementwise(result, arithmetic) : Elements();
  }
}

}  // namespace

bool HoldsElements(const ArrayRecord& array) {
  return (array.dtype == DType::kInt32 || array.dtype == DType::kInt64 ||
          array.dtype == DType::kBool) &&
         array.shape.is_static() && array.shape.elements() <= kMaxElements;
}

Elements ElementsOf(const ArrayRecord& array) {
  if (array.contents) {
    const Ints values = array.contents->ToIntegers();
    return {values.begin(), values.end()};
  }
  return array.elements.empty() ? Elements(array.shape.elements().value()) : array.elements;
}

Elements ComputeElements(const ArrayRecord& result, Guards guards) {
  if (!HoldsElements(result) || !std::ranges::all_of(result.operands, [](Array operand) {
        return HoldsElements(operand.record());
      })) {
    return {};
  }
  try {
    Elements elements = ApplyRule(result, Arithmetic(result.emitter->symbols(), guards));
    for (Element& element : elements) {
      if (element && (element->extent().terms().size() > kMaxTerms ||
                      !FitsIn(result.dtype, element->extent()))) {
        element.reset();
      }
    }
    return elements;
  } catch (const Failure&) {
    // What overflows here wraps round in the program, which the reference engine can follow.
    return {};
  }
}

}  // namespace weir::hlo
