// The `tfl` dialect: TensorFlow Lite's builtin ops, as builtins.inc lists them.
//
// A model is a module of functions, one for each subgraph. Quantised tensors have the `quant`
// dialect's uniform types, and strings and handles those of `tf_type`.

#ifndef WEIR_COMPILER_DIALECT_TFL_DIALECT_H_
#define WEIR_COMPILER_DIALECT_TFL_DIALECT_H_

#include "compiler/dialect/tfl/builtins.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Support/TypeID.h"

namespace weir::tfl {

class TflDialect : public mlir::Dialect {
 public:
  explicit TflDialect(mlir::MLIRContext* context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "tfl"; }

  const Builtin* Find(mlir::OperationName name) const { return builtins_.lookup(name); }

  // Reads `#tfl<mirror_pad_attr REFLECT>` and `#tfl<const_bytes : "0x01">`, as strings.
  mlir::Attribute parseAttribute(mlir::DialectAsmParser& parser, mlir::Type type) const override;

 private:
  llvm::DenseMap<mlir::OperationName, const Builtin*> builtins_;
  mlir::TypeIDAllocator ids_;
};

}  // namespace weir::tfl

MLIR_DECLARE_EXPLICIT_TYPE_ID(weir::tfl::TflDialect)

#endif  // WEIR_COMPILER_DIALECT_TFL_DIALECT_H_
