#include "compiler/dialect/tf/node.h"

#include "mlir/IR/Location.h"

namespace weir::tf {
namespace {

constexpr llvm::StringLiteral kPrefix = "tf.";

}  // namespace

llvm::StringRef OpType(mlir::Operation* op) {
  if (op == nullptr) return {};
  llvm::StringRef name = op->getName().getStringRef();
  return name.consume_front(kPrefix) ? name : llvm::StringRef();
}

mlir::Operation* DefinedBy(mlir::Value value, llvm::StringRef op_type) {
  mlir::Operation* op = value.getDefiningOp();
  return OpType(op) == op_type ? op : nullptr;
}

llvm::StringRef NodeName(mlir::Operation* op) {
  llvm::StringRef name;
  op->getLoc()->walk([&](mlir::Location location) {
    auto named = llvm::dyn_cast<mlir::NameLoc>(location);
    if (!named || named.getName().getValue().ends_with(":")) {
      return mlir::WalkResult::advance();
    }
    name = named.getName();
    return mlir::WalkResult::interrupt();
  });
  return name;
}

mlir::InFlightDiagnostic EmitNodeError(mlir::Operation* op) {
  mlir::InFlightDiagnostic error = mlir::emitError(op->getLoc());
  error << "node ";
  if (const llvm::StringRef name = NodeName(op); !name.empty()) {
    error << "'" << name << "' ";
  }
  error << "(" << op->getName().stripDialect() << "): ";
  return error;
}

mlir::Operation* CreateOp(mlir::OpBuilder& builder, mlir::Location location,
                          llvm::StringRef op_type, mlir::TypeRange results,
                          mlir::ValueRange operands,
                          llvm::ArrayRef<mlir::NamedAttribute> attributes) {
  return builder.create(location, builder.getStringAttr(kPrefix + op_type), operands, results,
                        attributes);
}

}  // namespace weir::tf
