#include "compiler/codegen/emit/body_emitter.h"

#include "compiler/codegen/emit/scalar_emitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace weir::codegen {
namespace {

namespace arith = mlir::arith;
namespace LLVM = mlir::LLVM;
using Kind = Statement::Kind;

bool IsVector(mlir::Value value) { return value && mlir::isa<mlir::VectorType>(value.getType()); }

mlir::Type LanesOf(mlir::Type element, int lanes) {
  return lanes == 1 ? element : mlir::VectorType::get({lanes}, element);
}

}  // namespace

BodyEmitter::BodyEmitter(FunctionBuilder& function, const Kernel& kernel)
    : function_(function), builder_(function.builder()), kernel_(kernel) {
  for (BufferId slot : StoredBuffers(kernel)) written_.insert(slot);
}

Values BodyEmitter::Emit(const Body& body, const Point& point, mlir::ValueRange parameters) {
  std::vector<mlir::Value> values(body.statements.size());
  for (auto [statement, result] : llvm::zip(body.statements, values)) {
    Values operands;
    for (ValueId id : statement.operands) operands.push_back(id == kNoValue ? nullptr : values[id]);
    switch (statement.kind) {
      case Kind::kConstant:
        result = EmitConstant(statement);
        break;
      case Kind::kParameter:
        result = parameters[statement.bits];
        break;
      case Kind::kIndex:
        result = EmitIndex(statement.access, point);
        break;
      case Kind::kScalar:
        result = EmitScalar(body, statement, operands, point);
        break;
      case Kind::kLoad:
        result = EmitLoad(statement.access, operands[0], point);
        break;
      case Kind::kStore:
        EmitStore(statement.access, operands[0], operands[1], operands[2], point);
        break;
      case Kind::kCheck:
        EmitCheck(operands[0], point);
        break;
    }
  }
  Values results;
  for (ValueId id : body.results) results.push_back(values[id]);
  return results;
}

mlir::Value BodyEmitter::Spread(mlir::Value value, int lanes) {
  if (lanes == 1 || IsVector(value)) return value;
  return builder_.create<mlir::vector::BroadcastOp>(mlir::VectorType::get({lanes}, value.getType()),
                                                    value);
}

mlir::Value BodyEmitter::Resize(mlir::Value vector, int lanes) {
  if (!IsVector(vector)) return Spread(vector, lanes);
  const int64_t have = mlir::cast<mlir::VectorType>(vector.getType()).getNumElements();
  if (have == lanes) return vector;
  if (lanes == 1) return builder_.create<LLVM::ExtractElementOp>(vector, function_.Materialize(0));
  llvm::SmallVector<int32_t> picks;
  for (int lane = 0; lane < lanes; ++lane) picks.push_back(lane < have ? lane : 0);
  return builder_.create<LLVM::ShuffleVectorOp>(vector, vector, picks);
}

mlir::Value BodyEmitter::Mask(const Index& count, int lanes) {
  const auto numbers = llvm::to_vector(llvm::seq<int32_t>(0, lanes));
  const mlir::Value limit =
      builder_.create<arith::TruncIOp>(builder_.getI32Type(), function_.Materialize(count));
  return builder_.create<arith::CmpIOp>(arith::CmpIPredicate::slt,
                                        function_.Constant(builder_.getI32VectorAttr(numbers)),
                                        Spread(limit, lanes));
}

Index BodyEmitter::Position(const Access& access, const Point& point) {
  Index position = function_.Evaluate(access.offset);
  for (auto [coordinate, stride] : llvm::zip(point.coordinates, access.strides)) {
    position = function_.Add(position, function_.Multiply(coordinate, function_.Evaluate(stride)));
  }
  return position;
}

Address BodyEmitter::AddressOf(const Access& access, const Point& point) {
  return function_.Offset({function_.Operand(access.buffer)}, Position(access, point),
                          SizeOf(access.dtype));
}

Extent BodyEmitter::LaneStride(const Access& access, const Point& point) const {
  return point.lanes == 1 ? 0 : access.strides[kernel_.vector_axis];
}

mlir::Value BodyEmitter::LaneOffsets(const Access& access, int lanes) {
  const auto numbers = llvm::to_vector(llvm::seq<int64_t>(0, lanes));
  const mlir::Value stride =
      function_.Materialize(function_.Evaluate(access.strides[kernel_.vector_axis]));
  return builder_.create<arith::MulIOp>(function_.Constant(builder_.getI64VectorAttr(numbers)),
                                        Spread(stride, lanes));
}

mlir::Value BodyEmitter::LanePointers(const Access& access, mlir::Value offset,
                                      const Point& point) {
  mlir::Value offsets = LaneOffsets(access, point.lanes);
  if (offset) offsets = builder_.create<arith::AddIOp>(offsets, Spread(offset, point.lanes));
  const mlir::Value base = function_.Pointer(AddressOf(access, point));
  return builder_.create<LLVM::GEPOp>(LanesOf(base.getType(), point.lanes),
                                      StorageType(builder_.getContext(), access.dtype), base,
                                      mlir::ValueRange{offsets});
}

mlir::Value BodyEmitter::EmitConstant(const Statement& statement) {
  const mlir::Type type = RegisterType(builder_.getContext(), statement.dtype);
  if (!IsFloat(statement.dtype)) {
    const llvm::APInt bits(type.getIntOrFloatBitWidth(), statement.bits, false,
                           /*implicitTrunc=*/true);
    return function_.Constant(builder_.getIntegerAttr(type, bits));
  }
  if (SizeOf(statement.dtype) == 2) {
    const double value = Tensor::View(statement.dtype, {}, &statement.bits, nullptr).ToDoubles()[0];
    return function_.Constant(builder_.getFloatAttr(type, value));
  }
  const llvm::APInt bits(type.getIntOrFloatBitWidth(), statement.bits);
  return function_.Constant(builder_.getFloatAttr(
      type, llvm::APFloat(mlir::cast<mlir::FloatType>(type).getFloatSemantics(), bits)));
}

mlir::Value BodyEmitter::EmitIndex(const Access& access, const Point& point) {
  const mlir::Value first = function_.Materialize(Position(access, point));
  if (LaneStride(access, point) == 0) return first;
  return builder_.create<arith::AddIOp>(Spread(first, point.lanes),
                                        LaneOffsets(access, point.lanes));
}

mlir::Value BodyEmitter::EmitScalar(const Body& body, const Statement& statement, Values operands,
                                    const Point& point) {
  llvm::erase(operands, nullptr);
  if (llvm::any_of(operands, IsVector)) {
    for (mlir::Value& operand : operands) operand = Spread(operand, point.lanes);
  }
  return EmitScalarOp(builder_, function_.target(), statement.op, body.dtype(statement.operands[0]),
                      statement.dtype, operands);
}

mlir::Value BodyEmitter::LoadLanes(const Access& access, const Address& address,
                                   const Point& point) {
  const mlir::Type type = LanesOf(StorageType(builder_.getContext(), access.dtype), point.lanes);
  if (!point.mask) return function_.Load(type, address, !written_.contains(access.buffer));
  return builder_.create<LLVM::MaskedLoadOp>(type, function_.Pointer(address), point.mask,
                                             function_.Constant(builder_.getZeroAttr(type)),
                                             SizeOf(access.dtype));
}

mlir::Value BodyEmitter::EmitLoad(const Access& access, mlir::Value offset, const Point& point) {
  const int size = SizeOf(access.dtype);
  const mlir::Type element = StorageType(builder_.getContext(), access.dtype);
  const mlir::Type vector = LanesOf(element, point.lanes);
  const bool invariant = !written_.contains(access.buffer);
  const Extent stride = LaneStride(access, point);
  Address address = AddressOf(access, point);
  if (offset && !IsVector(offset)) address = function_.Offset(address, Index(offset), size);

  mlir::Value stored;
  if (!IsVector(offset) && stride == 0) {
    stored = function_.Load(element, address, invariant);
  } else if (!IsVector(offset) && stride == 1) {
    stored = LoadLanes(access, address, point);
  } else if (point.mask) {
    stored = builder_.create<LLVM::masked_gather>(
        vector, LanePointers(access, offset, point), point.mask,
        mlir::ValueRange{function_.Constant(builder_.getZeroAttr(vector))}, size);
  } else {
    // Scalar loads beat most machines' gather instruction.
    stored = builder_.create<LLVM::PoisonOp>(vector);
    for (int lane = 0; lane < point.lanes; ++lane) {
      const mlir::Value number = function_.Materialize(lane);
      Index distance = function_.Multiply(lane, function_.Evaluate(stride));
      if (IsVector(offset))
        distance =
            function_.Add(distance, Index(builder_.create<LLVM::ExtractElementOp>(offset, number)));
      const mlir::Value value =
          function_.Load(element, function_.Offset(address, distance, size), invariant);
      stored = builder_.create<LLVM::InsertElementOp>(stored, value, number);
    }
  }
  return FromStorage(builder_, function_.target(), access.dtype, stored);
}

void BodyEmitter::EmitStore(const Access& access, mlir::Value offset, mlir::Value value,
                            mlir::Value condition, const Point& point) {
  if (condition && !IsVector(condition)) {
    return function_.If(condition, [&] { EmitStore(access, offset, value, nullptr, point); });
  }
  mlir::Value mask = point.mask ? point.mask : condition;
  if (point.mask && condition) mask = builder_.create<arith::AndIOp>(point.mask, condition);

  const int size = SizeOf(access.dtype);
  const mlir::Value stored =
      Spread(ToStorage(builder_, function_.target(), access.dtype, value), point.lanes);
  const Extent stride = LaneStride(access, point);
  const bool together = !IsVector(offset) && (point.lanes == 1 || stride == 1);
  Address address = AddressOf(access, point);
  if (offset && !IsVector(offset)) address = function_.Offset(address, Index(offset), size);

  if (together && !mask) {
    function_.Store(stored, address);
  } else if (together) {
    builder_.create<LLVM::MaskedStoreOp>(stored, function_.Pointer(address), mask, size);
  } else if (mask || IsVector(offset)) {
    if (!mask) mask = Spread(function_.Constant(builder_.getBoolAttr(true)), point.lanes);
    builder_.create<LLVM::masked_scatter>(stored, LanePointers(access, offset, point), mask, size);
  } else {
    for (int lane = 0; lane < point.lanes; ++lane) {
      function_.Store(
          builder_.create<LLVM::ExtractElementOp>(stored, function_.Materialize(lane)),
          function_.Offset(address, function_.Multiply(lane, function_.Evaluate(stride)), size));
    }
  }
}

void BodyEmitter::EmitCheck(mlir::Value condition, const Point& point) {
  mlir::Value failed = EmitScalarOp(builder_, function_.target(), ScalarOp::kNot, DType::kBool,
                                    DType::kBool, condition);
  if (IsVector(failed)) {
    if (point.mask) failed = builder_.create<arith::AndIOp>(failed, point.mask);
    failed = builder_.create<mlir::vector::ReductionOp>(mlir::vector::CombiningKind::OR, failed);
  }
  function_.FailIf(failed);
}

}  // namespace weir::codegen
