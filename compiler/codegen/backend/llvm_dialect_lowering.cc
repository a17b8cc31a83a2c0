#include "compiler/codegen/backend/llvm_dialect_lowering.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/DialectConversion.h"

namespace weir::codegen {
namespace {

// Declares the libm function that has the name of the unary math op `op`.
mlir::LLVM::LLVMFuncOp DeclareLibmFunction(mlir::ModuleOp module, mlir::Operation* op) {
  const mlir::Type element = mlir::getElementTypeOrSelf(op->getResult(0));
  const std::string name = op->getName().stripDialect().str() + (element.isF32() ? "f" : "");
  if (auto declared = module.lookupSymbol<mlir::LLVM::LLVMFuncOp>(name)) return declared;

  auto builder = mlir::ImplicitLocOpBuilder::atBlockBegin(op->getLoc(), module.getBody());
  return mlir::LLVM::LLVMFuncOp::create(builder, name,
                                        mlir::LLVM::LLVMFunctionType::get(element, {element}));
}

void ReplaceWithLibmCalls(mlir::ModuleOp module, mlir::Operation* op) {
  const mlir::LLVM::LLVMFuncOp function = DeclareLibmFunction(module, op);
  mlir::ImplicitLocOpBuilder builder(op->getLoc(), op);
  const auto call = [&](mlir::Value x) {
    return mlir::LLVM::CallOp::create(builder, function, x).getResult();
  };

  mlir::Value value = op->getOperand(0);
  if (auto vector = mlir::dyn_cast<mlir::VectorType>(value.getType())) {
    for (int64_t lane = 0; lane < vector.getNumElements(); ++lane) {
      const mlir::Value element = mlir::vector::ExtractOp::create(builder, op->getOperand(0), lane);
      value = mlir::vector::InsertOp::create(builder, call(element), value, lane);
    }
  } else {
    value = call(value);
  }
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
}

// LLVM has no intrinsics for these functions, and MLIR's stand-ins, such as
// exp(x) - 1 for expm1(x), lose the precision that they exist for.
void CallLibmWhereNoIntrinsicExists(mlir::ModuleOp module) {
  module.walk([&](mlir::Operation* op) {
    if (mlir::isa<mlir::math::ExpM1Op, mlir::math::Log1pOp, mlir::math::CbrtOp, mlir::math::ErfOp,
                  mlir::math::ErfcOp>(op)) {
      ReplaceWithLibmCalls(module, op);
    }
  });
}

// Keeps private functions out of the symbol table, where objects would clash.
void HidePrivateFunctions(mlir::ModuleOp module) {
  const auto internal =
      mlir::LLVM::LinkageAttr::get(module.getContext(), mlir::LLVM::Linkage::Internal);
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (function.isPrivate() && !function.isExternal()) function->setAttr("llvm.linkage", internal);
  }
}

}  // namespace

LlvmDialectLowering::LlvmDialectLowering(mlir::MLIRContext& context) {
  context.loadDialect<mlir::arith::ArithDialect, mlir::cf::ControlFlowDialect,
                      mlir::func::FuncDialect, mlir::LLVM::LLVMDialect, mlir::math::MathDialect,
                      mlir::scf::SCFDialect, mlir::ub::UBDialect, mlir::vector::VectorDialect>();
  types_ = std::make_unique<mlir::LLVMTypeConverter>(&context);

  mlir::RewritePatternSet patterns(&context);
  mlir::populateSCFToControlFlowConversionPatterns(patterns);
  mlir::vector::populateVectorBroadcastLoweringPatterns(patterns);
  mlir::vector::populateVectorStepLoweringPatterns(patterns);
  mlir::populateVectorToLLVMConversionPatterns(*types_, patterns, /*reassociateFPReductions=*/true);
  mlir::arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  mlir::arith::populateArithToLLVMConversionPatterns(*types_, patterns);
  mlir::populateMathToLLVMConversionPatterns(*types_, patterns, /*approximateLog1p=*/false);
  mlir::cf::populateControlFlowToLLVMConversionPatterns(*types_, patterns);
  mlir::ub::populateUBToLLVMConversionPatterns(*types_, patterns);
  mlir::populateFuncToLLVMConversionPatterns(*types_, patterns);
  patterns_ = std::move(patterns);
}

LlvmDialectLowering::~LlvmDialectLowering() = default;

mlir::LogicalResult LlvmDialectLowering::Run(mlir::ModuleOp module) const {
  CallLibmWhereNoIntrinsicExists(module);
  HidePrivateFunctions(module);

  mlir::ConversionTarget target(*module.getContext());
  target.addLegalDialect<mlir::LLVM::LLVMDialect>();
  target.addLegalOp<mlir::ModuleOp>();
  return mlir::applyFullConversion(module, target, patterns_);
}

}  // namespace weir::codegen
