#include "compiler/dialect/tf/dialect.h"

#include <string>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/table_op.h"
#include "compiler/dialect/tf_type/dialect.h"
#include "compiler/ops/op_table.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::tf::TfDialect)

namespace weir::tf {
namespace {

using mlir::Operation;

struct InlinerInterface final : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation*, Operation* callee, bool) const override {
    auto refuses = callee->getAttrOfType<mlir::BoolAttr>("tf._noinline");
    return !refuses || !refuses.getValue();
  }

  bool isLegalToInline(Operation*, mlir::Region*, bool, mlir::IRMapping&) const override {
    return true;
  }

  bool isLegalToInline(mlir::Region*, mlir::Region* source, bool, mlir::IRMapping&) const override {
    return source->hasOneBlock();
  }

  Operation* materializeCallConversion(mlir::OpBuilder& builder, mlir::Value input, mlir::Type type,
                                       mlir::Location location) const override {
    return CreateOp(builder, location, "Identity", type, input);
  }
};

}  // namespace

TfDialect::TfDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, mlir::TypeID::get<TfDialect>()) {
  context->loadDialect<tf_type::TfTypeDialect, mlir::func::FuncDialect>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialect/tf/ops.cc.inc"
      >();
  addInterfaces<InlinerInterface>();
  allowUnknownOperations();
}

void TfDialect::AddOps(const ops::OpTable& table) {
  for (const ops::OpDef* definition : table.All()) {
    const std::string name = "tf." + definition->name();
    if (!mlir::RegisteredOperationName::lookup(name, getContext())) {
      RegisterTableOp(*this, *definition, ids_.allocate());
    }
    definitions_.try_emplace(mlir::OperationName(name, getContext()), definition);
  }
}

Operation* TfDialect::materializeConstant(mlir::OpBuilder& builder, mlir::Attribute value,
                                          mlir::Type type, mlir::Location location) {
  auto elements = llvm::dyn_cast<mlir::ElementsAttr>(value);
  if (!elements) return nullptr;
  return builder.create<ConstOp>(location, type, elements);
}

const ops::OpDef* DefinitionOf(Operation* op) {
  auto* dialect = llvm::dyn_cast_if_present<TfDialect>(op->getDialect());
  return dialect != nullptr ? dialect->Find(op->getName()) : nullptr;
}

}  // namespace weir::tf
