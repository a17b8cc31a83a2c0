// The stablehlo dialect, and those that come with it: chlo, whose ops stand for small StableHLO
// programs; check, whose ops let a program test its own results; and as much of Shardy's sdy as it
// takes to read what JAX exports for one device.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_DIALECT_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_DIALECT_H_

#include "mlir/IR/Dialect.h"

namespace weir::stablehlo {

class StablehloDialect : public mlir::Dialect {
 public:
  explicit StablehloDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "stablehlo"; }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser& parser, mlir::Type type) const override;
  void printAttribute(mlir::Attribute attribute, mlir::DialectAsmPrinter& printer) const override;
  mlir::Type parseType(mlir::DialectAsmParser& parser) const override;
  void printType(mlir::Type type, mlir::DialectAsmPrinter& printer) const override;
  mlir::Operation* materializeConstant(mlir::OpBuilder& builder, mlir::Attribute value,
                                       mlir::Type type, mlir::Location location) override;

 private:
  void RegisterAttributesAndTypes();
};

class ChloDialect : public mlir::Dialect {
 public:
  explicit ChloDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "chlo"; }
};

class CheckDialect : public mlir::Dialect {
 public:
  explicit CheckDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "check"; }
};

// Its attributes are kept as text.
class ShardyDialect : public mlir::Dialect {
 public:
  explicit ShardyDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "sdy"; }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser& parser, mlir::Type type) const override;
};

// Adds these dialects, with func and quant, to `registry`.
void RegisterDialects(mlir::DialectRegistry& registry);

}  // namespace weir::stablehlo

MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::StablehloDialect)
MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::ChloDialect)
MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::CheckDialect)
MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::stablehlo::ShardyDialect)

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_DIALECT_H_
