#include "compiler/dialect/tf/table_op.h"

#include <memory>
#include <mutex>
#include <utility>

#include "compiler/dialect/dictionary_op.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/op_def.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::tf {
namespace {

using llvm::StringRef;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;

// Attributes that TensorFlow's own dialect does not declare, and so refuses as properties.
constexpr std::pair<StringRef, StringRef> kPlainAttributes[] = {
    {"EmptyTensorList", "element_dtype"},
    {"OptionalGetValue", "output_shapes"},
    {"Placeholder", "shape"},
    {"PlaceholderWithDefault", "shape"},
    {"StringFormat", "template"},
    {"TensorListReserve", "element_dtype"},
    {"VarHandleOp", "allowed_devices"},
    {"VarHandleOp", "debug_name"},
    {"VarHandleOp", "dtype"},
    {"VarHandleOp", "shape"},
    {"XlaSharding", "unspecified_dims"},
};

// The reverse: that dialect declares `_XlaSharding` for these ops, though their signatures do not.
bool StatesSharding(StringRef op_type) {
  return op_type == "XlaSharding" || op_type.starts_with("TPUPartitionedInput") ||
         op_type.starts_with("TPUPartitionedOutput");
}

class TableOp final : public DictionaryOp {
 public:
  TableOp(TfDialect& dialect, const ops::OpDef& definition, mlir::TypeID id)
      : DictionaryOp("tf." + definition.name(), dialect, id), definition_(definition) {}

  LogicalResult verifyInvariants(Operation* op) override {
    if (op->getNumRegions() != 0 || op->getNumSuccessors() != 0) {
      return op->emitOpError("takes no regions or successors");
    }
    const Status status = CheckAgainstDefinition(op, definition_);
    if (!status.ok()) return EmitNodeError(op) << status.message();
    return success();
  }

 private:
  bool IsInherent(StringRef name) override { return llvm::is_contained(InherentNames(), name); }

  // Found on first use, so that loading the dialect parses no signature.
  llvm::ArrayRef<StringRef> InherentNames() {
    std::call_once(found_inherent_names_, [&] {
      const ops::Signature& signature = definition_.signature();
      for (const ops::AttrDef& attribute : signature.attrs) {
        const std::pair<StringRef, StringRef> key(definition_.name(), attribute.name);
        if (signature.IsDerived(attribute.name) || llvm::is_contained(kPlainAttributes, key)) {
          continue;
        }
        inherent_names_.push_back(attribute.name);
      }
      if (StatesSharding(definition_.name())) inherent_names_.push_back("_XlaSharding");
    });
    return inherent_names_;
  }

  const ops::OpDef& definition_;
  std::once_flag found_inherent_names_;
  llvm::SmallVector<StringRef, 0> inherent_names_;
};

struct SideEffects final : mlir::MemoryEffectOpInterface::FallbackModel<SideEffects> {
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
  void getEffects(Operation* op,
                  llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>& effects) const {
    const ops::OpDef& definition = *DefinitionOf(op);
    const bool writes = definition.is_stateful() ||
                        llvm::any_of(definition.signature().inputs,
                                     [](const ops::ArgDef& input) { return input.is_ref; });
    if (writes) effects.emplace_back(mlir::MemoryEffects::Write::get());

    // Any op that is given a reference reads the variable as it is at that moment.
    if (writes || llvm::any_of(op->getOperandTypes(), tf_type::IsRef)) {
      effects.emplace_back(mlir::MemoryEffects::Read::get());
    }
  }
};

}  // namespace

void RegisterTableOp(TfDialect& dialect, const ops::OpDef& definition, mlir::TypeID id) {
  auto op = std::make_unique<TableOp>(dialect, definition, id);
  op->getInterfaceMap().insertModels<SideEffects>();
  mlir::RegisteredOperationName::insert(std::move(op), /*attrNames=*/{});
}

}  // namespace weir::tf
