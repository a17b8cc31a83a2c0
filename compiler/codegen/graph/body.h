// Straight-line code on single elements: what a kernel does at one point of its axes.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_BODY_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_BODY_H_

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "compiler/codegen/graph/scalar_op.h"
#include "compiler/codegen/graph/view.h"

namespace weir::codegen {

// A value is the position of the statement that defines it.
using ValueId = int;
inline constexpr ValueId kNoValue = -1;

struct Statement {
  enum class Kind : uint8_t {
    // The element with the given `bits`.
    kConstant,
    // The body's parameter number `bits`.
    kParameter,
    // The int64 that `access` computes.
    kIndex,
    // `op` of the operands.
    kScalar,
    // Operands: an optional int64, which is added to the access's offset.
    kLoad,
    // Operands: that optional int64, the value, and an optional condition.
    kStore,
    // Fails the kernel unless its operand is true.
    kCheck,
  };

  bool operator==(const Statement&) const = default;
  bool has_access() const { return kind == Kind::kIndex || touches_memory(); }
  bool touches_memory() const { return kind == Kind::kLoad || kind == Kind::kStore; }
  // Whether it always touches exactly the element that `access` names.
  bool is_direct() const { return operands[0] == kNoValue && operands[2] == kNoValue; }
  ValueId stored_value() const { return operands[1]; }

  Kind kind;
  DType dtype;
  std::array<ValueId, 3> operands = {kNoValue, kNoValue, kNoValue};
  ScalarOp op = {};
  uint64_t bits = 0;
  Access access;
};

struct Body {
  ValueId Append(Statement statement);

  ValueId Constant(DType dtype, uint64_t bits);
  ValueId Parameter(DType dtype, int number);
  ValueId Index(const Extent& offset, const Extents& strides);
  ValueId Scalar(ScalarOp op, DType dtype, std::span<const ValueId> operands);
  // For the ops whose result has the type of their last operand, and comparisons.
  ValueId Scalar(ScalarOp op, std::initializer_list<ValueId> operands);
  ValueId Convert(ValueId value, DType dtype);
  ValueId Load(const Access& access, ValueId offset = kNoValue);
  // The element of a view whose dimensions are the kernel's axes.
  ValueId Read(const View& view);
  void Store(const Access& access, ValueId value, ValueId offset = kNoValue,
             ValueId condition = kNoValue);
  void Check(ValueId condition);

  // Appends `other` with `arguments` for its parameters, and returns its results.
  std::vector<ValueId> Inline(const Body& other, std::span<const ValueId> arguments);

  // Drops the stores that `is_unwanted`, and simplifies.
  void RemoveStores(const std::function<bool(const Statement&)>& is_unwanted);

  // Merges equal statements, and drops those that nothing needs.
  void Simplify();

  DType dtype(ValueId value) const { return statements[value].dtype; }

  std::vector<Statement> statements;
  std::vector<ValueId> results;
};

// Roughly how many instructions its arithmetic takes.
int OperationCount(const Body& body);

// The body of two parameters that applies `op`.
Body BinaryBody(ScalarOp op, DType dtype);

// The op, if `combiner` is a single one that may be applied in any order.
std::optional<ScalarOp> CommutativeOp(const Body& combiner);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_BODY_H_
