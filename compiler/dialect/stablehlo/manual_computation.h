// sdy.manual_computation, which JAX's shard_map and pmap become: a region that is written for one
// device's tiles.
//
//   %1 = sdy.manual_computation(%0) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{}]>]
//       manual_axes={"x"} (%tile: tensor<2xf32>) {
//     sdy.return %tile : tensor<2xf32>
//   } : (tensor<4xf32>) -> tensor<2xf32>

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_MANUAL_COMPUTATION_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_MANUAL_COMPUTATION_H_

#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {

class ManualReturnOp
    : public mlir::Op<ManualReturnOp, mlir::OpTrait::ZeroRegions, mlir::OpTrait::ZeroResults,
                      mlir::OpTrait::VariadicOperands, mlir::OpTrait::IsTerminator> {
 public:
  using Op::Op;

  static constexpr llvm::StringLiteral getOperationName() { return "sdy.return"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }

  static mlir::ParseResult parse(mlir::OpAsmParser& parser, mlir::OperationState& state);
  void print(mlir::OpAsmPrinter& printer);
};

class ManualComputationOp
    : public mlir::Op<ManualComputationOp, mlir::OpTrait::OneRegion, mlir::OpTrait::VariadicResults,
                      mlir::OpTrait::VariadicOperands, mlir::OpTrait::IsIsolatedFromAbove> {
 public:
  using Op::Op;

  // Opaque attributes, with the text that they have in Shardy's generic form.
  static constexpr llvm::StringLiteral kInShardings = "in_shardings";
  static constexpr llvm::StringLiteral kOutShardings = "out_shardings";
  static constexpr llvm::StringLiteral kManualAxes = "manual_axes";

  static constexpr llvm::StringLiteral getOperationName() { return "sdy.manual_computation"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }

  llvm::StringRef Text(llvm::StringRef attribute);
  mlir::Block& body() { return getRegion().front(); }

  static mlir::ParseResult parse(mlir::OpAsmParser& parser, mlir::OperationState& state);
  void print(mlir::OpAsmPrinter& printer);
  mlir::LogicalResult verify();
};

}  // namespace weir::stablehlo

MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::ManualReturnOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::ManualComputationOp)

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_MANUAL_COMPUTATION_H_
