// The `tf` dialect: one op for each TensorFlow op, in MLIR's generic form.
//
// An op of the op table is verified, and has exactly the side effects that its definition states.
// Any other is allowed too, and is taken to have every effect.

#ifndef WEIR_COMPILER_DIALECT_TF_DIALECT_H_
#define WEIR_COMPILER_DIALECT_TF_DIALECT_H_

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Support/TypeID.h"

namespace weir::ops {
class OpDef;
class OpTable;
}  // namespace weir::ops

namespace weir::tf {

class TfDialect : public mlir::Dialect {
 public:
  explicit TfDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "tf"; }

  // Registers the table's ops. It must outlive the context, in which no `tf` op may exist yet.
  void AddOps(const ops::OpTable& table);

  // Null if no table had the op.
  const ops::OpDef* Find(mlir::OperationName name) const { return definitions_.lookup(name); }

  mlir::Operation* materializeConstant(mlir::OpBuilder& builder, mlir::Attribute value,
                                       mlir::Type type, mlir::Location location) override;

 private:
  llvm::DenseMap<mlir::OperationName, const ops::OpDef*> definitions_;
  mlir::TypeIDAllocator ids_;
};

// Null if `op` is unknown, or of another dialect.
const ops::OpDef* DefinitionOf(mlir::Operation* op);

}  // namespace weir::tf

MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::tf::TfDialect)

#endif  // WEIR_COMPILER_DIALECT_TF_DIALECT_H_
