#include "compiler/codegen/passes/simplify_conversions.h"

#include <algorithm>

#include "compiler/codegen/graph/value_range.h"

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

constexpr DType kFloat = DType::kFloat32;
// The difference of any two is exact.
constexpr ValueRange kSmallWholes = {-kLargestWholeFloat / 2.0, kLargestWholeFloat / 2.0};

bool Is(const Statement& statement, ScalarOp op) {
  return statement.kind == Kind::kScalar && statement.op == op;
}

// Rewrites one body into another, statement by statement.
class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph) {}

  Body Run(const Body& old) {
    std::vector<ValueId> numbers;
    for (Statement statement : old.statements) {
      for (ValueId& operand : statement.operands) {
        if (operand != kNoValue) operand = numbers[operand];
      }
      numbers.push_back(Rewrite(std::move(statement)));
    }
    for (ValueId result : old.results) body_.results.push_back(numbers[result]);
    body_.Simplify();
    return std::move(body_);
  }

 private:
  ValueRange Range(ValueId value) {
    while (std::ssize(ranges_) <= value) {
      ranges_.push_back(RangeOf(graph_, body_.statements[ranges_.size()], ranges_));
    }
    return ranges_[value];
  }

  ValueId Rewrite(Statement statement) {
    if (Is(statement, ScalarOp::kConvert)) return Convert(statement.operands[0], statement.dtype);
    if (IsRedundantBound(statement)) return statement.operands[0];
    return WithOneOffset(body_.Append(std::move(statement)));
  }

  bool IsRedundantBound(const Statement& statement) {
    if (!Is(statement, ScalarOp::kMax) && !Is(statement, ScalarOp::kMin)) return false;
    const ValueRange x = Range(statement.operands[0]);
    const ValueRange bound = Range(statement.operands[1]);
    return !bound.may_be_nan &&
           (Is(statement, ScalarOp::kMax) ? x.low > bound.high : x.high < bound.low);
  }

  // The constant that `value` adds to its first operand, if both are whole and the sum is exact.
  std::optional<double> ExactOffset(ValueId value) {
    const Statement& sum = body_.statements[value];
    if (sum.dtype != kFloat || (!Is(sum, ScalarOp::kAdd) && !Is(sum, ScalarOp::kSubtract)) ||
        body_.statements[sum.operands[1]].kind != Kind::kConstant || !Range(value).whole ||
        !Range(value).IsWithin(kSmallWholes) || !Range(sum.operands[0]).IsWithin(kSmallWholes)) {
      return std::nullopt;
    }
    const double term = Range(sum.operands[1]).low;
    return Is(sum, ScalarOp::kAdd) ? term : -term;
  }

  // One layer's zero point is often taken off by the next.
  ValueId WithOneOffset(ValueId value) {
    const std::optional<double> outer = ExactOffset(value);
    const ValueId middle = body_.statements[value].operands[0];
    const std::optional<double> inner = outer ? ExactOffset(middle) : std::nullopt;
    if (!inner) return value;
    const ValueId source = body_.statements[middle].operands[0];
    return body_.Scalar(ScalarOp::kAdd, {source, Number(*inner + *outer)});
  }

  // For a new value, of which more is known than its statement shows.
  ValueId WithRange(ValueId value, const ValueRange& range) {
    Range(value);
    ranges_[value] = range;
    return value;
  }

  ValueId Number(double value) { return body_.Constant(kFloat, BitsOf(kFloat, value)); }

  bool IsFollowedInteger(DType dtype) const { return RangeOf(dtype).whole; }

  // Looks through the conversions between integers that keep the number.
  ValueId Origin(ValueId value) {
    while (Is(body_.statements[value], ScalarOp::kConvert)) {
      const ValueId source = body_.statements[value].operands[0];
      if (!IsFollowedInteger(body_.dtype(source)) ||
          !Range(source).IsWithin(RangeOf(body_.dtype(value))))
        break;
      value = source;
    }
    return value;
  }

  ValueId Convert(ValueId value, DType dtype) {
    if (body_.dtype(value) == kFloat && IsFollowedInteger(dtype))
      return FloatToInteger(value, dtype);
    if (!IsFollowedInteger(body_.dtype(value))) return body_.Convert(value, dtype);

    value = Origin(value);
    const ValueId converted = body_.Convert(value, dtype);
    const std::optional<ValueId> sum = dtype == kFloat ? SumAsFloat(value) : std::nullopt;
    return sum ? WithRange(*sum, Range(converted)) : converted;
  }

  // A number that is known to fit need not saturate.
  ValueId FloatToInteger(ValueId value, DType dtype) {
    const ValueRange range = Range(value);
    if (!range.whole || !range.IsWithin(kWholeFloats) || !range.IsWithin(RangeOf(dtype))) {
      return body_.Convert(value, dtype);
    }
    if (range.may_be_nan) {
      const ValueId is_number = body_.Scalar(ScalarOp::kEqual, {value, value});
      value = WithRange(body_.Scalar(ScalarOp::kSelect, {is_number, value, Number(0)}),
                        {std::min(range.low, 0.0), std::max(range.high, 0.0), true, false});
    }
    return body_.Convert(body_.Scalar(ScalarOp::kConvertWhole, DType::kInt32, {&value, 1}), dtype);
  }

  // Whether the statement adds or subtracts, without wrapping, what is known at compile time.
  bool AddsKnownTerm(const Statement& statement) {
    if (!Is(statement, ScalarOp::kAdd) && !Is(statement, ScalarOp::kSubtract)) return false;
    const Statement& term = body_.statements[statement.operands[1]];
    const bool known = term.kind == Kind::kConstant ||
                       (term.kind == Kind::kLoad && graph_.IsConstant(term.access.buffer));
    return known && statement.dtype == DType::kInt32 &&
           Range(statement.operands[1]).IsWithin(kWholeFloats);
  }

  // The float of an integer that is a whole float plus known terms. One addition of exact
  // operands rounds as the conversion does, and adding an integer's 0 clears the sign of a zero.
  std::optional<ValueId> SumAsFloat(ValueId value) {
    constexpr int kMostTerms = 8;
    double offset = 0;
    std::optional<Statement> table;
    for (int terms = 0; AddsKnownTerm(body_.statements[value]); ++terms) {
      const Statement sum = body_.statements[value];
      const Statement& term = body_.statements[sum.operands[1]];
      if (terms == kMostTerms) return std::nullopt;
      if (term.kind == Kind::kConstant) {
        offset += (Is(sum, ScalarOp::kAdd) ? 1 : -1) * Range(sum.operands[1]).low;
      } else if (table || !Is(sum, ScalarOp::kAdd)) {
        return std::nullopt;
      } else {
        table = term;
      }
      value = Origin(sum.operands[0]);
    }
    if (!Is(body_.statements[value], ScalarOp::kConvertWhole) || (table && offset != 0) ||
        std::abs(offset) > kLargestWholeFloat) {
      return std::nullopt;
    }

    const ValueId whole = body_.statements[value].operands[0];
    return body_.Scalar(ScalarOp::kAdd, {whole, table ? LoadAsFloat(*table) : Number(offset)});
  }

  ValueId LoadAsFloat(const Statement& load) {
    const Tensor& integers = graph_.buffers[load.access.buffer].constant;
    Access access = load.access;
    access.dtype = kFloat;
    access.buffer =
        graph_.AddConstant(Tensor::FromDoubles(kFloat, {integers.size()}, integers.ToDoubles()))
            .access.buffer;
    return body_.Load(access, load.operands[0]);
  }

  Graph& graph_;
  Body body_;
  std::vector<ValueRange> ranges_;
};

void Simplify(Graph& graph, Body& body) {
  auto converts = [](const Statement& statement) { return Is(statement, ScalarOp::kConvert); };
  if (std::ranges::any_of(body.statements, converts)) body = Simplifier(graph).Run(body);
}

}  // namespace

void SimplifyConversions(Graph& graph) {
  ForEachKernel(graph, [&](Kernel& kernel) {
    if (kernel.kind == Kernel::Kind::kReduce) Simplify(graph, kernel.prologue);
    Simplify(graph, kernel.epilogue);
  });
}

}  // namespace weir::codegen
