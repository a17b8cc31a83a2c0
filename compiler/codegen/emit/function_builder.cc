#include "compiler/codegen/emit/function_builder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

namespace arith = mlir::arith;
namespace LLVM = mlir::LLVM;

constexpr int kPointerBytes = 8;

// Vectors are aligned no more than their elements are.
unsigned AlignmentOf(mlir::Type type) {
  const mlir::Type element = mlir::getElementTypeOrSelf(type);
  return element.isIntOrFloat() ? element.getIntOrFloatBitWidth() / 8 : kPointerBytes;
}

}  // namespace

FunctionBuilder::FunctionBuilder(mlir::ModuleOp module, llvm::StringRef name, const Target& target)
    : builder_(mlir::ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody())),
      target_(target) {
  const mlir::Type pointer = LLVM::LLVMPointerType::get(module.getContext());
  const mlir::Type integer = builder_.getI64Type();
  auto function = builder_.create<mlir::func::FuncOp>(
      name, builder_.getFunctionType({pointer, pointer, integer, integer}, builder_.getI32Type()));
  entry_ = function.addEntryBlock();
  builder_.setInsertionPointToEnd(entry_);
  entry_end_ = builder_.create<arith::ConstantOp>(builder_.getI32IntegerAttr(0));
}

mlir::Value FunctionBuilder::Reuse(const Key& key, llvm::function_ref<mlir::Value()> make) {
  auto found = results_.find(key);
  if (found != results_.end() &&
      found->second.getParentRegion()->isAncestor(builder_.getBlock()->getParent())) {
    return found->second;
  }
  const mlir::Value result = make();
  results_[key] = result;
  return result;
}

mlir::Value FunctionBuilder::AtEntry(llvm::function_ref<mlir::Value()> make) {
  const mlir::OpBuilder::InsertionGuard guard(builder_);
  builder_.setInsertionPoint(entry_end_);
  return make();
}

template <typename Op>
mlir::Value FunctionBuilder::Binary(Operation operation, mlir::Value a, mlir::Value b) {
  return Reuse({operation, a.getAsOpaquePointer(), b.getAsOpaquePointer(), 0},
               [&] { return builder_.create<Op>(a, b); });
}

mlir::Value FunctionBuilder::Operand(int slot) {
  return AtEntry([&] {
    return Load(entry_->getArgument(0).getType(),
                {entry_->getArgument(0), int64_t{slot} * kPointerBytes}, true);
  });
}

mlir::Value FunctionBuilder::Constant(mlir::TypedAttr value) {
  return Reuse({Operation::kConstant, value.getAsOpaquePointer(), nullptr, 0},
               [&] { return AtEntry([&] { return builder_.create<arith::ConstantOp>(value); }); });
}

Index FunctionBuilder::Evaluate(const Extent& extent) {
  Index sum = extent.constant();
  for (const Extent::Term& term : extent.terms()) {
    Index product = 1;
    for (const Extent::Factor& factor : term.factors) {
      auto evaluate = [&] {
        if (factor.symbol >= 0) {
          return Load(builder_.getI64Type(), {entry_->getArgument(1), int64_t{factor.symbol} * 8},
                      true);
        }
        return Binary<arith::FloorDivSIOp>(Operation::kFloorDivide,
                                           Materialize(Evaluate(factor.numerator)),
                                           Materialize(Evaluate(factor.denominator)));
      };
      product = Multiply(product, Index(factor.symbol >= 0 ? AtEntry(evaluate) : evaluate()));
    }
    sum = Add(sum, Multiply(product, term.coefficient));
  }
  return sum;
}

mlir::Value FunctionBuilder::Materialize(const Index& index) {
  if (index.value && index.constant == 0) return index.value;
  const mlir::Value constant = Constant(builder_.getI64IntegerAttr(index.constant));
  return index.value ? Binary<arith::AddIOp>(Operation::kAdd, index.value, constant) : constant;
}

Index FunctionBuilder::Add(const Index& a, const Index& b) {
  if (a.is_constant()) return b + a.constant;
  if (b.is_constant()) return a + b.constant;
  return Index(Binary<arith::AddIOp>(Operation::kAdd, a.value, b.value), a.constant + b.constant);
}

Index FunctionBuilder::Multiply(const Index& a, const Index& b) {
  if (a.is_constant() && !b.is_constant()) return Multiply(b, a);
  if (!b.is_constant()) {
    return Index(Binary<arith::MulIOp>(Operation::kMultiply, Materialize(a), Materialize(b)));
  }
  if (a.is_constant() || b.constant == 0) return a.constant * b.constant;
  if (b.constant == 1) return a;
  return Index(Binary<arith::MulIOp>(Operation::kMultiply, a.value, Materialize(b)),
               a.constant * b.constant);
}

Index FunctionBuilder::Divide(const Index& a, const Index& b) {
  if (b.is_constant() && b.constant == 1) return a;
  if (a.is_constant() && b.is_constant()) return a.constant / b.constant;
  return Index(Binary<arith::DivUIOp>(Operation::kDivide, Materialize(a), Materialize(b)));
}

Index FunctionBuilder::Min(const Index& a, const Index& b) {
  if (a.value == b.value) return Index(a.value, std::min(a.constant, b.constant));
  return Index(Binary<arith::MinSIOp>(Operation::kMin, Materialize(a), Materialize(b)));
}

Index FunctionBuilder::Max(const Index& a, const Index& b) {
  if (a.value == b.value) return Index(a.value, std::max(a.constant, b.constant));
  return Index(Binary<arith::MaxSIOp>(Operation::kMax, Materialize(a), Materialize(b)));
}

mlir::Value FunctionBuilder::Less(const Index& a, const Index& b) {
  return builder_.create<arith::CmpIOp>(arith::CmpIPredicate::slt, Materialize(a), Materialize(b));
}

std::vector<Index> FunctionBuilder::Delinearize(Index linear, std::span<const Extent> sizes) {
  std::vector<Index> coordinates(sizes.size());
  for (size_t i = sizes.size(); i-- > 0;) {
    if (sizes[i] == 1) continue;
    const bool outermost = Product(sizes.first(i)) == 1;
    const Index size = Evaluate(sizes[i]);
    const Index outer = outermost ? 0 : Divide(linear, size);
    coordinates[i] = Subtract(linear, Multiply(outer, size));
    linear = outer;
  }
  return coordinates;
}

Address FunctionBuilder::Offset(const Address& base, const Index& elements, int element_bytes) {
  Address moved{base.pointer, base.displacement + elements.constant * element_bytes};
  if (elements.is_constant()) return moved;
  const Key key{Operation::kOffset, base.pointer.getAsOpaquePointer(),
                elements.value.getAsOpaquePointer(), element_bytes};
  moved.pointer = Reuse(key, [&] {
    return builder_.create<LLVM::GEPOp>(base.pointer.getType(),
                                        builder_.getIntegerType(8 * element_bytes), base.pointer,
                                        mlir::ValueRange{elements.value});
  });
  return moved;
}

mlir::Value FunctionBuilder::Pointer(const Address& address) {
  if (address.displacement == 0) return address.pointer;
  return Offset({address.pointer}, Index(Materialize(address.displacement)), 1).pointer;
}

mlir::Value FunctionBuilder::Load(mlir::Type type, const Address& address, bool invariant) {
  auto load = [&]() -> mlir::Value {
    auto op = builder_.create<LLVM::LoadOp>(type, Pointer(address), AlignmentOf(type));
    op.setInvariant(invariant);
    return op;
  };
  if (!invariant) return load();
  return Reuse({Operation::kLoad, address.pointer.getAsOpaquePointer(), type.getAsOpaquePointer(),
                address.displacement},
               load);
}

void FunctionBuilder::Store(mlir::Value value, const Address& address) {
  builder_.create<LLVM::StoreOp>(value, Pointer(address), AlignmentOf(value.getType()));
}

Address FunctionBuilder::Scratch(int64_t bytes) {
  return {AtEntry([&] {
    return builder_.create<LLVM::AllocaOp>(entry_->getArgument(0).getType(), builder_.getI8Type(),
                                           Materialize(bytes), kCacheLineBytes);
  })};
}

Values FunctionBuilder::For(const Index& begin, const Index& end, int64_t step,
                            const Values& carried,
                            llvm::function_ref<Values(const Index&, const Values&)> body) {
  if (begin.value == end.value && end.constant - begin.constant <= step) {
    return begin.constant < end.constant ? body(begin, carried) : carried;
  }
  auto loop = builder_.create<mlir::scf::ForOp>(Materialize(begin), Materialize(end),
                                                Materialize(step), carried);
  const mlir::OpBuilder::InsertionGuard guard(builder_);
  builder_.setInsertionPointToStart(loop.getBody());
  const Values results = body(Index(loop.getInductionVar()), Values(loop.getRegionIterArgs()));
  if (!carried.empty()) builder_.create<mlir::scf::YieldOp>(results);
  return Values(loop.getResults());
}

void FunctionBuilder::For(const Index& begin, const Index& end, int64_t step,
                          llvm::function_ref<void(const Index&)> body) {
  For(begin, end, step, {}, [&](const Index& index, const Values&) {
    body(index);
    return Values();
  });
}

void FunctionBuilder::If(mlir::Value condition, llvm::function_ref<void()> body) {
  auto branch = builder_.create<mlir::scf::IfOp>(condition, /*withElseRegion=*/false);
  const mlir::OpBuilder::InsertionGuard guard(builder_);
  builder_.setInsertionPointToStart(branch.thenBlock());
  body();
}

void FunctionBuilder::IfLess(const Index& a, const Index& b, llvm::function_ref<void()> body) {
  if (a.value != b.value) return If(Less(a, b), body);
  if (a.constant < b.constant) body();
}

void FunctionBuilder::FailIf(mlir::Value condition) {
  const mlir::Type type = builder_.getI32Type();
  if (!status_.pointer) {
    status_ = Scratch(sizeof(int32_t));
    AtEntry([&] {
      Store(Constant(builder_.getI32IntegerAttr(0)), status_);
      return nullptr;
    });
  }
  const mlir::Value failed = builder_.create<arith::ExtUIOp>(type, condition);
  Store(builder_.create<arith::OrIOp>(Load(type, status_, false), failed), status_);
}

void FunctionBuilder::Return() {
  builder_.create<mlir::func::ReturnOp>(
      status_.pointer ? Load(builder_.getI32Type(), status_, false) : entry_end_->getResult(0));
}

}  // namespace weir::codegen
