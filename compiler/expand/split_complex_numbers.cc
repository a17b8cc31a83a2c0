// Replaces each complex tensor by two real ones. An argument or result becomes one real tensor
// with a last dimension of 2, as expand.h says.
//
//   %z = stablehlo.add %x, %y    =>    %z_real = stablehlo.add %x_real, %y_real
//                                      %z_imag = stablehlo.add %x_imag, %y_imag

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/complex_functions.h"
#include "compiler/expand/expand.h"
#include "compiler/expand/steps.h"
#include "compiler/expand/value_splitter.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using mlir::Operation;
using stablehlo::OpKind;

bool IsComplexTensor(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && llvm::isa<mlir::ComplexType>(tensor.getElementType());
}

// The type of either part, or of a real tensor itself.
mlir::Type PartType(mlir::Type type) {
  if (!IsComplexTensor(type)) {
    return type;
  }
  auto tensor = llvm::cast<mlir::RankedTensorType>(type);
  return tensor.clone(llvm::cast<mlir::ComplexType>(tensor.getElementType()).getElementType());
}

Arrays Unstack(Array pairs) {
  return {hlo::IndexInDim(pairs, -1, 0), hlo::IndexInDim(pairs, -1, 1)};
}

Arrays SplitConstant(hlo::Builder& builder, mlir::ElementsAttr value, const hlo::Shape& shape) {
  const std::optional<Tensor> splat = SplatValue(value);
  const Tensor tensor = splat ? *splat : FromElementsAttr(value).value();
  const Tensor pairs = tensor.Reinterpreted(ComponentType(tensor.dtype()), {tensor.size(), 2});
  Arrays parts;
  for (const int64_t part : {0, 1}) {
    Tensor values = Tensor::Uninitialized(pairs.dtype(), tensor.shape());
    for (int64_t i = 0; i < tensor.size(); ++i) {
      values.CopyElements(i, pairs, 2 * i + part, 1);
    }
    parts.push_back(hlo::BroadcastTo(builder.Constant(values), shape));
  }
  return parts;
}

Arrays SplitConvert(const Arrays& parts, DType dtype) {
  const Array real = hlo::Convert(parts[0], ComponentType(dtype));
  if (!IsComplex(dtype)) {
    return {real};
  }
  return {real, parts.size() == 2 ? hlo::Convert(parts[1], real.dtype()) : hlo::ZerosLike(real)};
}

// Any op that is linear in each of two operands.
Arrays SplitProduct(Operation* op, const Arrays& parts, const hlo::ArrayType& type) {
  const auto product = [&](int lhs, int rhs) {
    return EmitLike(hlo::Emitter::Of(parts[0]), op, {parts[lhs], parts[2 + rhs]}, {type}).front();
  };
  return {product(0, 0) - product(1, 1), product(0, 1) + product(1, 0)};
}

// The parts of the one result of an op that computes, given those of its operands.
Arrays Compute(hlo::Emitter& emitter, Operation* op, const Arrays& parts,
               const hlo::ArrayType& result) {
  const OpKind kind = stablehlo::KindOf(op);
  const hlo::ArrayType part = {ComponentType(result.dtype), result.shape};
  switch (kind) {
    case OpKind::kConstant:
      return SplitConstant(emitter, stablehlo::ConstantOp(op).value(), result.shape);
    case OpKind::kIota:
    case OpKind::kDynamicIota:
      return {EmitLike(emitter, op, parts, {part}).front(), emitter.Zeros(part.dtype, part.shape)};
    case OpKind::kConvert:
      return SplitConvert(parts, result.dtype);
    case OpKind::kDotGeneral:
    case OpKind::kConvolution:
      return SplitProduct(op, parts, part);
    case OpKind::kCompare:
      return {CompareComplex(stablehlo::CompareOp(op).comparison_direction(), {parts[0], parts[1]},
                             {parts[2], parts[3]})};
    default:
      break;
  }
  if (!stablehlo::IsElementwise(kind)) {
    Unsupported("it cannot be compiled for complex numbers");
  }
  const auto operand = [&](size_t index) { return Pair{parts[2 * index], parts[2 * index + 1]}; };
  const Pair last = operand(op->getNumOperands() - 1);
  const Pair z =
      kind == OpKind::kClamp
          ? ComplexFunction(OpKind::kMinimum,
                            ComplexFunction(OpKind::kMaximum, operand(1), operand(0)), last)
          : ComplexFunction(kind, operand(0), last);
  return IsComplex(result.dtype) ? Arrays{z.real, z.imag} : Arrays{z.real};
}

class ComplexSplitter final : public ValueSplitter {
 public:
  explicit ComplexSplitter(mlir::func::FuncOp function)
      : function_(function), rewriter_(function) {}

  void SplitFunction() {
    mlir::Block& block = function_.front();
    ListPositions(kComplexArguments, function_.getArgumentTypes());
    ListPositions(kComplexResults, function_.getResultTypes());
    Operation* first = &block.front();
    for (unsigned i = 0; i < block.getNumArguments(); ++i) {
      if (IsComplexTensor(block.getArgument(i).getType())) {
        SplitArgument(block, i++, first);
      }
    }
    Run(block);
    block.eraseArguments(
        [](mlir::BlockArgument value) { return IsComplexTensor(value.getType()); });
    UpdateSignature(function_);
  }

 private:
  void ListPositions(llvm::StringRef attribute, mlir::TypeRange types) {
    llvm::SmallVector<int64_t> positions;
    for (const auto [position, type] : llvm::enumerate(types)) {
      if (IsComplexTensor(type)) {
        positions.push_back(static_cast<int64_t>(position));
      }
    }
    if (!positions.empty()) {
      function_->setAttr(attribute,
                         mlir::DenseI64ArrayAttr::get(function_.getContext(), positions));
    }
  }

  void SplitArgument(mlir::Block& block, unsigned index, Operation* place) {
    const mlir::BlockArgument old = block.getArgument(index);
    std::optional<Extents> shape = SymbolicShape(old.getType());
    if (!shape) {
      Unsupported("the shape of argument ", index, " is not known");
    }
    shape->push_back(2);
    const mlir::Type element = mlir::getElementTypeOrSelf(PartType(old.getType()));
    const mlir::Value pairs =
        block.insertArgument(index, SymbolicTensorType(*shape, element), old.getLoc());
    Define(old, rewriter_.Build(place, pairs, [](hlo::Emitter& /*emitter*/, const Arrays& inputs) {
      return Unstack(inputs[0]);
    }));
  }

  Values Return(Operation* op) {
    Values results;
    for (const mlir::Value value : op->getOperands()) {
      results.append(
          rewriter_.Build(op, Parts(value), [](hlo::Emitter& /*emitter*/, const Arrays& parts) {
            return parts.size() == 1 ? parts : Arrays{hlo::Stack(parts, -1)};
          }));
    }
    mlir::OpBuilder builder(op);
    mlir::func::ReturnOp::create(builder, op->getLoc(), results);
    return {};
  }

  // An op that only moves elements does so for each part.
  Values ForEachPart(Operation* op) {
    Values results;
    for (const int part : {0, 1}) {
      Operation* copy = mlir::OpBuilder(op).clone(*op);
      for (mlir::OpOperand& operand : copy->getOpOperands()) {
        const Values parts = Parts(operand.get());
        operand.set(parts[parts.size() == 2 ? part : 0]);
      }
      copy->getResult(0).setType(PartType(op->getResult(0).getType()));
      results.push_back(copy->getResult(0));
    }
    return results;
  }

  std::optional<Types> PartsOf(mlir::Type type) override {
    return IsComplexTensor(type) ? std::optional(Types(2, PartType(type))) : std::nullopt;
  }

  Values Split(Operation* op) override {
    if (llvm::isa<mlir::func::ReturnOp>(op)) {
      return Return(op);
    }
    switch (stablehlo::KindOf(op)) {
      case OpKind::kComplex:
      case OpKind::kBitcastConvert:
        return Parts(op->getOperands());
      case OpKind::kReal:
        return {Parts(op->getOperands()).front()};
      case OpKind::kImag:
        return {Parts(op->getOperands()).back()};
      case OpKind::kBroadcastInDim:
      case OpKind::kConcatenate:
      case OpKind::kDynamicBroadcastInDim:
      case OpKind::kDynamicPad:
      case OpKind::kDynamicReshape:
      case OpKind::kDynamicSlice:
      case OpKind::kDynamicUpdateSlice:
      case OpKind::kGather:
      case OpKind::kPad:
      case OpKind::kRealDynamicSlice:
      case OpKind::kReshape:
      case OpKind::kReverse:
      case OpKind::kSelect:
      case OpKind::kSlice:
      case OpKind::kTranspose:
        return ForEachPart(op);
      case OpKind::kCase:
      case OpKind::kIf:
      case OpKind::kReduce:
      case OpKind::kReduceWindow:
      case OpKind::kReturn:
      case OpKind::kScatter:
      case OpKind::kSort:
      case OpKind::kWhile:
        return Rebuild(op);
      default:
        return rewriter_.Build(
            op, Parts(op->getOperands()), [&](hlo::Emitter& emitter, const Arrays& parts) {
              if (op->getNumResults() != 1) {
                Unsupported("it cannot be compiled for complex numbers");
              }
              return Compute(emitter, op, parts, rewriter_.TypeOf(op->getResult(0)));
            });
    }
  }

  mlir::func::FuncOp function_;
  Rewriter rewriter_;
};

}  // namespace

void SplitComplexNumbers(mlir::func::FuncOp function) { ComplexSplitter(function).SplitFunction(); }

}  // namespace weir::expand
