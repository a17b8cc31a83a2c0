// The `tf_type` dialect: the element types and attributes that TensorFlow has
// and MLIR's builtin dialect lacks. See types.h and attributes.h.

#ifndef WEIR_COMPILER_DIALECT_TF_TYPE_DIALECT_H_
#define WEIR_COMPILER_DIALECT_TF_TYPE_DIALECT_H_

#include "mlir/IR/Dialect.h"

namespace weir::tf_type {

class TfTypeDialect : public mlir::Dialect {
 public:
  explicit TfTypeDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "tf_type"; }

  mlir::Type parseType(mlir::DialectAsmParser& parser) const override;
  void printType(mlir::Type type, mlir::DialectAsmPrinter& printer) const override;
  mlir::Attribute parseAttribute(mlir::DialectAsmParser& parser, mlir::Type type) const override;
  void printAttribute(mlir::Attribute attribute, mlir::DialectAsmPrinter& printer) const override;
};

}  // namespace weir::tf_type

MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::tf_type::TfTypeDialect)

#endif  // WEIR_COMPILER_DIALECT_TF_TYPE_DIALECT_H_
