#include "compiler/codegen/graph/body.h"

#include <algorithm>

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

void Renumber(std::span<ValueId> values, const std::vector<ValueId>& numbers) {
  for (ValueId& value : values) {
    if (value != kNoValue) value = numbers[value];
  }
}

bool HasEffect(const Statement& statement) {
  return statement.kind == Kind::kStore || statement.kind == Kind::kCheck;
}

std::vector<bool> NeededStatements(const Body& body) {
  std::vector<bool> needed(body.statements.size());
  for (ValueId result : body.results) needed[result] = true;
  for (size_t i = needed.size(); i-- > 0;) {
    needed[i] = needed[i] || HasEffect(body.statements[i]);
    for (ValueId operand : body.statements[i].operands) {
      if (needed[i] && operand != kNoValue) needed[operand] = true;
    }
  }
  return needed;
}

bool IsCostly(ScalarOp op) {
  constexpr std::array kCostly = {ScalarOp::kExp,   ScalarOp::kExpm1, ScalarOp::kLog,
                                  ScalarOp::kLog1p, ScalarOp::kTanh,  ScalarOp::kLogistic,
                                  ScalarOp::kSin,   ScalarOp::kCos,   ScalarOp::kTan,
                                  ScalarOp::kPower, ScalarOp::kAtan2, ScalarOp::kCbrt};
  return std::ranges::count(kCostly, op) > 0;
}

}  // namespace

ValueId Body::Append(Statement statement) {
  statements.push_back(std::move(statement));
  return static_cast<ValueId>(statements.size()) - 1;
}

ValueId Body::Constant(DType dtype, uint64_t bits) {
  return Append({.kind = Kind::kConstant, .dtype = dtype, .bits = bits});
}

ValueId Body::Parameter(DType dtype, int number) {
  return Append({.kind = Kind::kParameter, .dtype = dtype, .bits = static_cast<uint64_t>(number)});
}

ValueId Body::Index(const Extent& offset, const Extents& strides) {
  return Append({.kind = Kind::kIndex,
                 .dtype = DType::kInt64,
                 .access = {kNoBuffer, DType::kInt64, offset, strides}});
}

ValueId Body::Scalar(ScalarOp op, DType dtype, std::span<const ValueId> operands) {
  Statement statement{.kind = Kind::kScalar, .dtype = dtype, .op = op};
  std::ranges::copy(operands, statement.operands.begin());
  return Append(std::move(statement));
}

ValueId Body::Scalar(ScalarOp op, std::initializer_list<ValueId> operands) {
  const bool compares = op >= ScalarOp::kEqual && op <= ScalarOp::kGreaterEqual;
  return Scalar(op, compares ? DType::kBool : dtype(*std::prev(operands.end())), operands);
}

ValueId Body::Convert(ValueId value, DType dtype) {
  return this->dtype(value) == dtype ? value : Scalar(ScalarOp::kConvert, dtype, {&value, 1});
}

ValueId Body::Load(const Access& access, ValueId offset) {
  return Append({.kind = Kind::kLoad,
                 .dtype = access.dtype,
                 .operands = {offset, kNoValue, kNoValue},
                 .access = access});
}

ValueId Body::Read(const View& view) {
  if (view.splat) return Constant(view.dtype(), *view.splat);
  if (view.in_memory()) return Load(view.access);
  return Convert(Index(view.access.offset, view.access.strides), view.dtype());
}

void Body::Store(const Access& access, ValueId value, ValueId offset, ValueId condition) {
  Append({.kind = Kind::kStore,
          .dtype = access.dtype,
          .operands = {offset, value, condition},
          .access = access});
}

void Body::Check(ValueId condition) {
  Append(
      {.kind = Kind::kCheck, .dtype = DType::kBool, .operands = {condition, kNoValue, kNoValue}});
}

std::vector<ValueId> Body::Inline(const Body& other, std::span<const ValueId> arguments) {
  std::vector<ValueId> numbers;
  for (Statement statement : other.statements) {
    Renumber(statement.operands, numbers);
    numbers.push_back(statement.kind == Kind::kParameter ? arguments[statement.bits]
                                                         : Append(std::move(statement)));
  }
  std::vector<ValueId> inlined = other.results;
  Renumber(inlined, numbers);
  return inlined;
}

void Body::RemoveStores(const std::function<bool(const Statement&)>& is_unwanted) {
  for (Statement& statement : statements) {
    if (statement.kind == Kind::kStore && is_unwanted(statement)) {
      statement = {.kind = Kind::kConstant, .dtype = statement.dtype};
    }
  }
  Simplify();
}

void Body::Simplify() {
  // No body loads an element after storing it, so equal loads are equal values.
  const std::vector<bool> needed = NeededStatements(*this);
  std::vector<ValueId> numbers(statements.size(), kNoValue);
  std::vector<Statement> kept;
  for (size_t i = 0; i < statements.size(); ++i) {
    if (!needed[i]) continue;
    Renumber(statements[i].operands, numbers);
    numbers[i] = static_cast<ValueId>(std::ranges::find(kept, statements[i]) - kept.begin());
    if (numbers[i] == std::ssize(kept)) kept.push_back(std::move(statements[i]));
  }
  statements = std::move(kept);
  Renumber(results, numbers);
}

int OperationCount(const Body& body) {
  constexpr int kPolynomialOperations = 15;
  int count = 0;
  for (const Statement& statement : body.statements) {
    if (statement.kind == Kind::kScalar)
      count += IsCostly(statement.op) ? kPolynomialOperations : 1;
  }
  return count;
}

Body BinaryBody(ScalarOp op, DType dtype) {
  Body body;
  body.results = {body.Scalar(op, {body.Parameter(dtype, 0), body.Parameter(dtype, 1)})};
  return body;
}

std::optional<ScalarOp> CommutativeOp(const Body& combiner) {
  const std::vector<Statement>& code = combiner.statements;
  if (code.size() != 3 || combiner.results != std::vector{2} || code[0].kind != Kind::kParameter ||
      code[1].kind != Kind::kParameter || code[2].kind != Kind::kScalar ||
      code[2].operands[0] == code[2].operands[1]) {
    return std::nullopt;
  }
  constexpr std::array kCommutative = {ScalarOp::kAdd, ScalarOp::kMultiply, ScalarOp::kMax,
                                       ScalarOp::kMin, ScalarOp::kAnd,      ScalarOp::kOr};
  return std::ranges::count(kCommutative, code[2].op) ? std::optional(code[2].op) : std::nullopt;
}

}  // namespace weir::codegen
