#include "compiler/dialect/tf_saved_model/ops.h"

#include "compiler/dialect/tf_type/dialect.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OpImplementation.h"

// The generated definitions.
#include "compiler/dialect/tf_saved_model/dialect.cc.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_saved_model/ops.cc.inc"

namespace weir::tf_saved_model {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::NamedAttribute;
using mlir::Operation;
using mlir::success;
using mlir::func::FuncOp;

// Set by TensorFlow while it builds a module that does not yet keep the rules.
constexpr llvm::StringLiteral kUnderConstruction = "tf_saved_model.under_construction";

template <typename... Elements>
bool IsArrayOf(mlir::Attribute attribute) {
  auto array = dyn_cast<mlir::ArrayAttr>(attribute);
  return array && llvm::all_of(array, llvm::IsaPred<Elements...>);
}

LogicalResult VerifyIndexPath(Operation* op, NamedAttribute attribute) {
  if (attribute.getName() != kIndexPath) {
    return op->emitError("unknown tf_saved_model dialect attribute ") << attribute.getName();
  }
  if (IsArrayOf<mlir::StringAttr, mlir::IntegerAttr>(attribute.getValue())) {
    return success();
  }
  return op->emitError("'") << kIndexPath << "' must be an array of strings and integers";
}

// The type of an argument that is bound to `symbol`, or null if none can be.
mlir::Type BoundType(Operation* symbol) {
  if (auto global = llvm::dyn_cast_if_present<GlobalTensorOp>(symbol)) {
    auto held = dyn_cast<mlir::TensorType>(global.getType());
    if (!held) return {};
    return mlir::RankedTensorType::get({}, tf_type::ResourceType::get(symbol->getContext(), held));
  }
  if (llvm::isa_and_present<AssetOp>(symbol)) {
    return mlir::RankedTensorType::get({}, tf_type::StringType::get(symbol->getContext()));
  }
  return {};
}

LogicalResult VerifyBoundInputs(FuncOp function, const mlir::SymbolTable& symbols) {
  llvm::DenseSet<mlir::Attribute> bound;
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto name = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(i, kBoundInput);
    if (!name) continue;
    const mlir::Type expected = BoundType(symbols.lookup(name.getAttr()));
    if (!expected) {
      return function.emitError("bound input ")
             << name << " is neither a global tensor nor an asset";
    }
    if (type != expected) {
      return function.emitError("bound input with type ")
             << type << " expected to have type " << expected;
    }
    if (!bound.insert(name).second) {
      return function.emitError("duplicate bound input ") << name;
    }
  }
  return success();
}

LogicalResult VerifyVisibility(FuncOp function) {
  const bool exported = !ExportedNames(function).empty();
  if (exported == function.isPublic()) return success();
  return function.emitError(exported ? "exported function should be public"
                                     : "non-exported function should be private");
}

// Checks that a user can reach every argument and result.
LogicalResult VerifySignature(FuncOp function) {
  bool bound_before = false;
  for (unsigned i = 0; i < function.getNumArguments(); ++i) {
    if (function.getArgAttr(i, kBoundInput)) {
      bound_before = true;
    } else if (function.getArgAttr(i, kIndexPath)) {
      if (bound_before) {
        return function.emitError("bound inputs must follow all other arguments");
      }
    } else if (!function.getArgAttr(i, "tf.resource_name")) {
      return function.emitError("argument #") << i << " needs an index path or a bound input";
    }
  }
  for (unsigned i = 0; i < function.getNumResults(); ++i) {
    if (!function.getResultAttr(i, kIndexPath)) {
      return function.emitError("result #") << i << " needs an index path";
    }
  }
  return success();
}

LogicalResult VerifyModule(mlir::ModuleOp module) {
  if (llvm::hasNItemsOrMore(module.getOps<SessionInitializerOp>(), 2)) {
    return module.emitError("there must be no more than one session_initializer");
  }

  llvm::DenseSet<llvm::StringRef> names;
  for (Operation& op : module) {
    for (const llvm::StringRef name : ExportedNames(&op)) {
      if (!names.insert(name).second) {
        return op.emitError("duplicate exported name '") << name << "'";
      }
    }
  }

  const mlir::SymbolTable symbols(module);
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (failed(VerifyVisibility(function)) || failed(VerifyBoundInputs(function, symbols)) ||
        (function.isPublic() && !module->hasAttr(kUnderConstruction) &&
         failed(VerifySignature(function)))) {
      return failure();
    }
  }
  return success();
}

LogicalResult VerifyExportedNames(Operation* op, mlir::Attribute names) {
  if (!isa<FuncOp, GlobalTensorOp>(op)) {
    return op->emitError("only functions and global tensors can be exported");
  }
  if (!IsArrayOf<mlir::StringAttr>(names)) {
    return op->emitError("'") << kExportedNames << "' must be an array of strings";
  }
  if (op->getParentOp() == nullptr || !op->getParentOp()->hasAttr(kSemantics)) {
    return op->emitError("exported names need a module with '") << kSemantics << "'";
  }
  return success();
}

}  // namespace

llvm::SmallVector<llvm::StringRef> ExportedNames(Operation* op) {
  const mlir::Attribute names = op->getAttr(kExportedNames);
  if (!names || !IsArrayOf<mlir::StringAttr>(names)) return {};
  return llvm::to_vector(llvm::cast<mlir::ArrayAttr>(names).getAsValueRange<mlir::StringAttr>());
}

void TfSavedModelDialect::initialize() {
  getContext()->loadDialect<tf_type::TfTypeDialect>();
  addOperations<GlobalTensorOp, AssetOp, SessionInitializerOp>();
}

LogicalResult TfSavedModelDialect::verifyOperationAttribute(Operation* op,
                                                            NamedAttribute attribute) {
  const llvm::StringRef name = attribute.getName();
  if (name == kExportedNames) {
    return VerifyExportedNames(op, attribute.getValue());
  }
  if (name == kSemantics && isa<mlir::ModuleOp>(op)) {
    return VerifyModule(llvm::cast<mlir::ModuleOp>(op));
  }
  if (name == kUnderConstruction || (name == kInitializerType && isa<FuncOp>(op))) {
    return success();
  }
  return op->emitError("unknown or misplaced tf_saved_model dialect attribute ")
         << attribute.getName();
}

LogicalResult TfSavedModelDialect::verifyRegionArgAttribute(Operation* op, unsigned /*region*/,
                                                            unsigned /*index*/,
                                                            NamedAttribute attribute) {
  if (attribute.getName() != kBoundInput) return VerifyIndexPath(op, attribute);
  if (isa<mlir::FlatSymbolRefAttr>(attribute.getValue())) return success();
  return op->emitError("'") << kBoundInput << "' must be a symbol";
}

LogicalResult TfSavedModelDialect::verifyRegionResultAttribute(Operation* op, unsigned /*region*/,
                                                               unsigned /*index*/,
                                                               NamedAttribute attribute) {
  return VerifyIndexPath(op, attribute);
}

LogicalResult GlobalTensorOp::verify() {
  auto type = dyn_cast<mlir::TensorType>(getType());
  if (!type || (getValue() && !tf_type::AreCompatible(getValue()->getType(), type))) {
    return emitError("'type' and 'value' should have compatible tensor types");
  }
  if (!getIsMutable() && !type.hasStaticShape()) {
    return emitError("an immutable global tensor should have a static shape");
  }
  return success();
}

LogicalResult SessionInitializerOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  for (auto name : getInitializers().getAsRange<mlir::SymbolRefAttr>()) {
    auto function = symbols.lookupNearestSymbolFrom<FuncOp>(*this, name);
    if (!function || !isa<mlir::FlatSymbolRefAttr>(name)) {
      return emitOpError("refers to an undefined function: ") << name;
    }
    if (function.getNumResults() != 0) {
      return emitOpError("the initializer function should have no output");
    }
    if (ExportedNames(function).size() != 1) {
      return emitOpError("the initializer function should have one exported name");
    }
  }
  return success();
}

}  // namespace weir::tf_saved_model
