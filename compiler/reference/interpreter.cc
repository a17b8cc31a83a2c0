#include "compiler/reference/interpreter.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "compiler/dialect/stablehlo/expectation.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/site.h"
#include "compiler/dialect/stablehlo/typing.h"
#include "compiler/reference/kernels.h"
#include "compiler/reference/liveness.h"
#include "compiler/reference/number.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"
#include "runtime/core/float_mode.h"

namespace weir::reference {
namespace {

using mlir::Operation;
using mlir::RankedTensorType;
using stablehlo::OpKind;

// Of regions and calls together. It bounds the stack that a run needs.
constexpr int kMaxDepth = 200;

// A failure whose message already says where it happened.
class PlacedFailure : public Failure {
 public:
  using Failure::Failure;
};

// A tuple or a future, held in a variant tensor. A token is an empty one.
struct Tuple : Object {
  Tensors elements;
};

Tensor Pack(Tensors elements) {
  auto tuple = std::make_shared<Tuple>();
  tuple->elements = std::move(elements);
  return Tensor::Scalar<ObjectRef>(std::move(tuple));
}

const Tensors& Unpack(const Tensor& tensor) {
  return static_cast<const Tuple&>(*tensor.scalar<ObjectRef>()).elements;
}

Dims DeclaredShape(RankedTensorType type) {
  Dims shape = type.getShape().vec();
  std::ranges::replace(shape, mlir::ShapedType::kDynamic, -1);
  return shape;
}

// Kernels rely on every value fitting its type.
void RequireFits(const Tensor& tensor, mlir::Type type) {
  auto declared = llvm::dyn_cast<RankedTensorType>(type);
  if (!declared) {
    Require(!llvm::isa<mlir::ShapedType>(type), "a tensor's rank must be known");
    return;
  }
  const auto fits = [](int64_t size, int64_t wanted) { return wanted < 0 || size == wanted; };
  if (tensor.dtype() != DTypeOf(type) ||
      !std::ranges::equal(tensor.shape(), declared.getShape(), fits)) {
    Fail("expected ", DTypeOf(type), DeclaredShape(declared), ", not ", tensor);
  }
}

// Checks tensors from the caller. A quantised one is taken as its integers.
Tensors Accept(std::span<const Tensor> tensors, mlir::TypeRange types) {
  Require(tensors.size() == types.size(), "expected ", types.size(), " values, not ",
          tensors.size());
  Tensors accepted;
  for (const Tensor& tensor : tensors) {
    const mlir::Type type = types[accepted.size()];
    Require(llvm::isa<RankedTensorType>(type), "value ", accepted.size(), " must be a tensor");
    accepted.push_back(IsQuantized(tensor.dtype())
                           ? tensor.Reinterpreted(ComponentType(tensor.dtype()), tensor.shape())
                           : tensor);
    RequireFits(accepted.back(), type);
  }
  return accepted;
}

bool IsDynamic(mlir::Type type) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.hasStaticShape();
}

class Interpreter final : public Scope {
 public:
  explicit Interpreter(const RunContext& context)
      : context_(context), float_mode_(context.flush_denormals) {}

  const RunContext& context() const override { return context_; }
  Tensors RunRegion(mlir::Region& region, Tensors arguments) override;
  Tensor Lookup(mlir::Value value) override;

  void BindSymbols(mlir::TypeRange types, const Tensors& tensors);
  Tensors RunFunction(Operation* function, Tensors arguments);
  Tensors RunOp(Operation* op, Tensors operands);

 private:
  Tensors Dispatch(Call& call);
  void FindResultShapes(Call& call);
  std::optional<Dims> SizesOf(const std::optional<Extents>& extents) const;
  Tensors CallSymbol(Call& call, llvm::StringRef attribute);
  Tensors While(Call& call);
  Tensors Case(Call& call);
  Tensors CustomCall(Call& call);

  const RunContext& context_;
  ScopedFlushDenormals float_mode_;
  llvm::DenseMap<mlir::Value, Tensor> values_;  // Of the innermost function.
  std::unordered_map<mlir::Block*, std::vector<LastUses>> last_uses_;
  mlir::SymbolTableCollection functions_;
  Dims symbols_;  // Negative if not known.
  uint64_t random_counter_ = 0;
  int depth_ = 0;
};

Tensor Interpreter::Lookup(mlir::Value value) {
  if (auto found = values_.find(value); found != values_.end()) {
    return found->second;
  }
  auto constant = value.getDefiningOp<stablehlo::ConstantOp>();
  Require(static_cast<bool>(constant), "a region uses a value that is not known");
  return FromElementsAttr(constant.value()).value();
}

void Interpreter::BindSymbols(mlir::TypeRange types, const Tensors& tensors) {
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Extents extents = SymbolicShape(types[i]).value_or(Extents());
    for (size_t axis = 0; axis < extents.size(); ++axis) {
      if (const std::optional<int> symbol = extents[axis].AsSymbol()) {
        symbols_.resize(std::max<size_t>(symbols_.size(), *symbol + 1), -1);
        symbols_[*symbol] = tensors[i].shape()[axis];
      }
    }
  }
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Dims shape = SizesOf(SymbolicShape(types[i])).value_or(tensors[i].shape());
    Require(shape == tensors[i].shape(), "value ", i, " must have the shape ", shape,
            " to go with the others, not ", tensors[i].shape());
  }
}

// Whether `extent` uses only symbols whose values are known.
bool IsKnown(const Extent& extent, const Dims& symbols) {
  return llvm::all_of(extent.terms(), [&](const Extent::Term& term) {
    return llvm::all_of(term.factors, [&](const Extent::Factor& factor) {
      return factor.symbol < 0
                 ? IsKnown(factor.numerator, symbols) && IsKnown(factor.denominator, symbols)
                 : factor.symbol < std::ssize(symbols) && symbols[factor.symbol] >= 0;
    });
  });
}

std::optional<Dims> Interpreter::SizesOf(const std::optional<Extents>& extents) const {
  if (!extents ||
      !llvm::all_of(*extents, [&](const Extent& extent) { return IsKnown(extent, symbols_); })) {
    return std::nullopt;
  }
  return weir::Evaluate(*extents, symbols_);
}

Tensors Interpreter::RunRegion(mlir::Region& region, Tensors arguments) {
  Require(++depth_ <= kMaxDepth, "calls and regions are nested more than ", kMaxDepth, " deep");
  mlir::Block& block = region.front();
  for (const mlir::BlockArgument argument : block.getArguments()) {
    RequireFits(arguments[argument.getArgNumber()], argument.getType());
    values_[argument] = std::move(arguments[argument.getArgNumber()]);
  }
  std::vector<LastUses>& last_uses = last_uses_[&block];
  if (last_uses.empty()) {
    last_uses = FindLastUses(block);
  }

  Tensors tensors;
  for (auto [op, uses] : llvm::zip(block, last_uses)) {
    context_.ThrowIfStopped();
    tensors.clear();
    for (const mlir::Value operand : op.getOperands()) {
      tensors.push_back(Lookup(operand));
    }
    for (const mlir::Value value : uses.before) {
      values_.erase(value);
    }
    if (&op == &block.back()) {
      break;
    }
    tensors = RunOp(&op, std::move(tensors));
    for (const mlir::OpResult result : op.getResults()) {
      values_[result] = std::move(tensors[result.getResultNumber()]);
    }
    for (const mlir::Value value : uses.after) {
      values_.erase(value);
    }
  }
  --depth_;
  return tensors;
}

Tensors Interpreter::RunFunction(Operation* function, Tensors arguments) {
  auto callee = llvm::dyn_cast_or_null<mlir::func::FuncOp>(function);
  Require(callee && callee.getBody().hasOneBlock(), "expected a function of one block");
  Require(callee.getNumArguments() == arguments.size(), "the function takes ",
          callee.getNumArguments(), " arguments, not ", arguments.size());
  auto callers_values = std::exchange(values_, decltype(values_)());
  Tensors results = RunRegion(callee.getBody(), std::move(arguments));
  values_ = std::move(callers_values);
  return results;
}

Tensors Interpreter::RunOp(Operation* op, Tensors operands) {
  try {
    Call call(op, std::move(operands), *this);
    FindResultShapes(call);
    Tensors results = Dispatch(call);
    for (const mlir::OpResult result : op->getResults()) {
      RequireFits(results[result.getResultNumber()], result.getType());
    }
    return results;
  } catch (const PlacedFailure&) {
    throw;
  } catch (const Failure& failure) {
    throw PlacedFailure(failure.status().WithContext(stablehlo::SiteOf(op)));
  }
}

// The verifier has checked what is static. What is not is checked here, by the same rules.
void Interpreter::FindResultShapes(Call& call) {
  for (const mlir::Type type : call->getResultTypes()) {
    auto tensor = llvm::dyn_cast<RankedTensorType>(type);
    call.result_shapes.push_back(tensor ? DeclaredShape(tensor) : Dims());
  }
  if (call.kind() == OpKind::kOther || (llvm::none_of(call->getOperandTypes(), IsDynamic) &&
                                        llvm::none_of(call->getResultTypes(), IsDynamic))) {
    return;
  }
  llvm::SmallVector<stablehlo::Sizes> operand_shapes;
  for (const Tensor& operand : call.operands) {
    operand_shapes.emplace_back(operand.shape().begin(), operand.shape().end());
  }
  const auto inferred = stablehlo::InferResultShapes(call, operand_shapes);
  for (size_t i = 0; i < inferred.size(); ++i) {
    Dims& shape = call.result_shapes[i];
    shape.assign(inferred[i].begin(), inferred[i].end());
    if (!mlir::ShapedType::isDynamicShape(shape)) {
      continue;
    }
    const Dims symbolic = SizesOf(SymbolicShape(call.result(i).getType())).value_or(shape);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      shape[axis] = shape[axis] < 0 ? symbolic[axis] : shape[axis];
    }
  }
}

Tensors Expect(Call& call, const stablehlo::Expectation& expectation) {
  const Tensor expected =
      expectation.expected ? FromElementsAttr(expectation.expected).value() : call.operands[1];
  if (const auto mismatch = kernels::FindMismatch(expectation, call.operands[0], expected)) {
    Fail(*mismatch);
  }
  return Tensors(call->getNumResults(), Tensor::Scalar(true));
}

Tensors Collective(Call& call) {
  if (!stablehlo::IsSolitaryCollective(call)) {
    Unsupported(call.kind() == OpKind::kOther
                    ? "this op is not StableHLO"
                    : "the reference engine runs one process, with no channels or feeds");
  }
  Tensors results;
  for (unsigned i = 0; i < call->getNumResults(); ++i) {
    results.push_back(Convert(call.operands[i], call.dtype(i)));
  }
  return results;
}

Tensors Interpreter::Dispatch(Call& call) {
  if (const Kernel kernel = FindKernel(call)) {
    return kernel(call);
  }
  if (const auto expectation = stablehlo::ExpectationOf(call)) {
    return Expect(call, *expectation);
  }
  if (stablehlo::IsAnnotation(call)) {
    return std::move(call.operands);
  }
  if (llvm::isa<mlir::func::CallOp>(call.getOperation())) {
    return CallSymbol(call, "callee");
  }
  switch (call.kind()) {
    case OpKind::kWhile:
      return While(call);
    case OpKind::kIf:
      return RunRegion(call->getRegion(call.operands[0].scalar<bool>() ? 0 : 1), {});
    case OpKind::kCase:
      return Case(call);
    case OpKind::kComposite:
      return CallSymbol(call, "decomposition");
    case OpKind::kCustomCall:
      return CustomCall(call);
    case OpKind::kOptimizationBarrier:
      return std::move(call.operands);
    case OpKind::kTuple:
      return {Pack(std::move(call.operands))};
    case OpKind::kGetTupleElement:
      return {Unpack(call.operands[0])[call.Integer("index")]};
    case OpKind::kAfterAll:
    case OpKind::kCreateToken:
      return {Pack({})};
    case OpKind::kAsyncStart:
      return {Pack(RunRegion(call->getRegion(0), std::move(call.operands)))};
    case OpKind::kAsyncDone:
      return Unpack(call.operands[0]);
    case OpKind::kPartitionId:
    case OpKind::kReplicaId:
      return {Tensor::Scalar<uint32_t>(0)};
    case OpKind::kRng:
      return kernels::Rng(call, random_counter_);
    default:
      return Collective(call);
  }
}

Tensors Interpreter::CallSymbol(Call& call, llvm::StringRef attribute) {
  auto callee = functions_.lookupNearestSymbolFrom<mlir::func::FuncOp>(
      call, call.Get<mlir::FlatSymbolRefAttr>(attribute));
  Require(callee && call->getOperandTypes() == mlir::TypeRange(callee.getArgumentTypes()) &&
              call->getResultTypes() == mlir::TypeRange(callee.getResultTypes()),
          "there is no function of that name and type");
  return RunFunction(callee, std::move(call.operands));
}

Tensors Interpreter::While(Call& call) {
  auto op = call.as<stablehlo::WhileOp>();
  Tensors state = std::move(call.operands);
  while (RunRegion(op.cond(), state)[0].scalar<bool>()) {
    // The condition's unused arguments would keep the body from updating its own in place.
    for (const mlir::Value argument : op.cond().getArguments()) {
      values_.erase(argument);
    }
    state = RunRegion(op.body(), std::move(state));
  }
  return state;
}

Tensors Interpreter::Case(Call& call) {
  const auto index = static_cast<uint32_t>(call.operands[0].scalar<int32_t>());
  return RunRegion(call->getRegion(std::min(index, call->getNumRegions() - 1)), {});
}

Tensors Interpreter::CustomCall(Call& call) {
  const llvm::StringRef target = call.as<stablehlo::CustomCallOp>().call_target_name();
  if (target == stablehlo::kCheckTarget) {
    if (llvm::is_contained(call.operands[0].values<bool>(), false)) {
      throw PlacedFailure(Status(StatusCode::kInvalidArgument,
                                 call.Get<mlir::StringAttr>(stablehlo::kCheckMessage).str()));
    }
    return {};
  }
  if (target == stablehlo::kDimsTarget) {
    const auto map = call.Get<mlir::AffineMapAttr>(stablehlo::kDimsValues);
    const std::optional<Dims> values = SizesOf(FromAffineMap(map.getValue()));
    if (!values) {
      Fail("the values of the symbols are not known");
    }
    return {Tensor::Vector(*values)};
  }
  Unsupported("this custom call is not supported");
}

}  // namespace

Result<Tensors> Run(Operation* function, std::span<const Tensor> arguments,
                    const RunContext& context) {
  return Capture([&] {
    auto entry = llvm::dyn_cast<mlir::func::FuncOp>(function);
    Require(entry != nullptr, "expected a function");
    Interpreter interpreter(context);
    Tensors accepted = Accept(arguments, entry.getArgumentTypes());
    interpreter.BindSymbols(entry.getArgumentTypes(), accepted);
    return interpreter.RunFunction(entry, std::move(accepted));
  });
}

Result<Tensors> Evaluate(Operation* op, std::span<const Tensor> operands,
                         const RunContext& context) {
  return Capture(
      [&] { return Interpreter(context).RunOp(op, Accept(operands, op->getOperandTypes())); });
}

}  // namespace weir::reference
