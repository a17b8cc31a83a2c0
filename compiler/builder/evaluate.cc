// Finds what an array holds by running the ops that define it: symbolically where they are
// arithmetic on dimensions, and on the reference engine otherwise.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/builder/builder.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/symbolic_elements.h"
#include "compiler/reference/interpreter.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

// The largest array that is computed merely in the hope of a better lowering.
constexpr int64_t kMaxSpeculativeElements = int64_t{1} << 20;

bool HasAllElements(const ArrayRecord& array) {
  return !array.elements.empty() &&
         std::ranges::all_of(array.elements,
                             [](const std::optional<Dim>& element) { return element.has_value(); });
}

bool IsSettled(const ArrayRecord& array) { return array.contents || HasAllElements(array); }

Shape DimsOf(const ArrayRecord& array) {
  if (array.contents) {
    return array.contents->ToIntegers();
  }
  Shape dims;
  for (const std::optional<Dim>& element : array.elements) {
    dims.push_back(element.value_or(0));
  }
  return dims;
}

// Specialises on whatever symbols the settled array holds.
Tensor ContentsOf(const ArrayRecord& array) {
  if (array.contents) {
    return *array.contents;
  }
  return Tensor::FromIntegers(array.dtype, array.shape.values(), DimsOf(array).values());
}

void RunOnReference(const ArrayRecord& array) {
  std::vector<Tensor> operands;
  for (const Array operand : array.operands) {
    operands.push_back(ContentsOf(operand.record()));
  }
  const auto result = llvm::cast<mlir::OpResult>(array.value);
  array.contents = reference::Evaluate(result.getOwner(), operands, {.flush_denormals = true})
                       .value()[result.getResultNumber()];
}

void FollowElements(const ArrayRecord& array, Guards guards) {
  if (!array.operands.empty()) {
    array.elements = ComputeElements(array, guards);
  }
  if (HasAllElements(array) && DimsOf(array).is_static()) {
    array.contents = ContentsOf(array);
  }
}

// Calls `visit` on the arrays that `root` is made from, each after its operands, and then on
// `root`. It passes over those that are `done`, which `visit` must make an array.
void VisitDefinitions(const ArrayRecord& root, bool (*done)(const ArrayRecord&),
                      void (*visit)(const ArrayRecord&)) {
  std::vector<const ArrayRecord*> pending = {&root};
  while (!pending.empty()) {
    const ArrayRecord& array = *pending.back();
    const size_t waiting = pending.size();
    if (!done(array)) {
      for (const Array operand : array.operands) {
        if (!done(operand.record())) {
          pending.push_back(&operand.record());
        }
      }
    }
    if (pending.size() == waiting) {
      pending.pop_back();
      if (!done(array)) {
        visit(array);
      }
    }
  }
}

// Arguments, the results of loops and branches, whose regions may use any array, and what else is
// decided in the run though its operands are not, such as a device's number.
bool IsOpaque(const ArrayRecord& array) {
  mlir::Operation* op = array.value.getDefiningOp();
  const auto is_decided_in_run = [](Array x) { return x.record().dependence.on_control_flow; };
  return op == nullptr ||
         (array.dependence.on_control_flow &&
          (op->getNumRegions() > 0 || std::ranges::none_of(array.operands, is_decided_in_run)));
}

// Finds what it can without narrowing the calls that the program serves.
void Try(const ArrayRecord& array) {
  array.tried = true;
  if (IsOpaque(array) || !array.shape.is_static() ||
      array.shape.elements() > kMaxSpeculativeElements) {
    return;
  }
  const bool is_concrete = std::ranges::all_of(
      array.operands, [](Array operand) { return operand.record().contents.has_value(); });
  if (is_concrete && array.elements.empty()) {
    RunOnReference(array);
  } else {
    FollowElements(array, Guards::kForbidden);
  }
}

// What varies at run time is of no interest, unless it is small and may hold dimensions too.
bool NeedsNoTry(const ArrayRecord& array) {
  return array.tried || array.contents ||
         (!FollowsFromShapes(Array(&array)) && !HoldsElements(array));
}

// The reference engine needs static shapes, so the program must be built again with these fixed.
void RequireStatic(const Shape& shape) {
  if (!shape.is_static()) {
    shape.values();
    throw OpenSymbol();
  }
}

// Settles the array, at the price of guards and of specialised arguments.
void Force(const ArrayRecord& array) {
  RequireStatic(array.shape);
  if (array.argument >= 0) {
    array.contents = array.emitter->SpecializeOn(array.argument);
    return;
  }
  if (!std::ranges::all_of(array.operands,
                           [](Array operand) { return operand.record().contents.has_value(); })) {
    FollowElements(array, Guards::kAllowed);
  }
  if (!IsSettled(array)) {
    RunOnReference(array);
  }
}

const ArrayRecord& Tried(Array x) {
  VisitDefinitions(x.record(), NeedsNoTry, Try);
  return x.record();
}

const ArrayRecord& Settled(Array x) {
  const ArrayRecord& array = Tried(x);
  if (!IsSettled(array) && array.dependence.on_control_flow) {
    Unsupported("a shape depends on a value that a loop or a branch computes");
  }
  VisitDefinitions(array, IsSettled, Force);
  return array;
}

void RequireIntegers(Array x) {
  Require(IsInteger(x.dtype()) || x.dtype() == DType::kBool, "expected integers, but got ", x);
}

}  // namespace

Tensor Evaluate(Array x) { return ContentsOf(Settled(x)); }

Shape EvaluateDims(Array x) {
  RequireIntegers(x);
  return DimsOf(Settled(x));
}

bool FollowsFromShapes(Array x) {
  const Dependence& dependence = x.record().dependence;
  return !dependence.on_arguments && !dependence.on_control_flow;
}

std::optional<Tensor> TryEvaluate(Array x) { return Tried(x).contents; }

std::optional<Shape> TryEvaluateDims(Array x) {
  RequireIntegers(x);
  const ArrayRecord& array = Tried(x);
  return IsSettled(array) ? std::optional(DimsOf(array)) : std::nullopt;
}

}  // namespace weir::hlo
