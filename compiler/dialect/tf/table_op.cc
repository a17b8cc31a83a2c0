#include "compiler/dialect/tf/table_op.h"

#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/op_def.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::tf {
namespace {

using llvm::StringRef;
using mlir::Attribute;
using mlir::DictionaryAttr;
using mlir::LogicalResult;
using mlir::NamedAttrList;
using mlir::OpaqueProperties;
using mlir::Operation;
using mlir::OperationName;
using mlir::success;
using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;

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
};

// An op's properties are one dictionary, which is null when it would be empty.
DictionaryAttr& Dictionary(OpaqueProperties storage) { return *storage.as<DictionaryAttr*>(); }

// `mlir::DynamicOpDefinition` would do, but for having no properties.
class TableOp final : public OperationName::Impl {
 public:
  TableOp(TfDialect& dialect, const ops::OpDef& definition, mlir::TypeID id)
      : Impl("tf." + definition.name(), &dialect, id, mlir::detail::InterfaceMap()),
        definition_(definition) {}

  LogicalResult verifyInvariants(Operation* op) override {
    if (op->getNumRegions() != 0 || op->getNumSuccessors() != 0) {
      return op->emitOpError("takes no regions or successors");
    }
    const Status status = CheckAgainstDefinition(op, definition_);
    if (!status.ok()) return EmitNodeError(op) << status.message();
    return success();
  }

  std::optional<Attribute> getInherentAttr(Operation* op, StringRef name) override {
    const DictionaryAttr properties = Dictionary(op->getPropertiesStorage());
    if (const Attribute value = properties ? properties.get(name) : Attribute()) return value;
    if (llvm::is_contained(InherentNames(), name)) return Attribute();
    return std::nullopt;
  }

  void setInherentAttr(Operation* op, mlir::StringAttr name, Attribute value) override {
    DictionaryAttr& properties = Dictionary(op->getPropertiesStorage());
    NamedAttrList changed(properties);
    if (value) {
      changed.set(name, value);
    } else {
      changed.erase(name);
    }
    properties = changed.empty() ? DictionaryAttr() : changed.getDictionary(op->getContext());
  }

  void populateInherentAttrs(Operation* op, NamedAttrList& attributes) override {
    if (const DictionaryAttr properties = Dictionary(op->getPropertiesStorage())) {
      attributes.append(properties.getValue());
    }
  }

  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties storage, Attribute value,
                                      EmitError emit_error) override {
    auto given = llvm::dyn_cast_if_present<DictionaryAttr>(value);
    if (!given) return emit_error() << "expected a dictionary of properties";

    // Some may have come as plain attributes already.
    NamedAttrList merged(Dictionary(storage));
    for (const mlir::NamedAttribute entry : given) merged.set(entry.getName(), entry.getValue());
    if (!merged.empty()) Dictionary(storage) = merged.getDictionary(given.getContext());
    return success();
  }

  int getOpPropertyByteSize() override { return sizeof(DictionaryAttr); }
  void initProperties(OperationName, OpaqueProperties storage, OpaqueProperties from) override {
    new (storage.as<void*>()) DictionaryAttr(from ? Dictionary(from) : DictionaryAttr());
  }
  Attribute getPropertiesAsAttr(Operation* op) override {
    return Dictionary(op->getPropertiesStorage());
  }
  void copyProperties(OpaqueProperties to, OpaqueProperties from) override {
    Dictionary(to) = Dictionary(from);
  }
  bool compareProperties(OpaqueProperties a, OpaqueProperties b) override {
    return Dictionary(a) == Dictionary(b);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) override {
    return mlir::hash_value(Dictionary(storage));
  }

  // The op has only the generic textual form.
  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    return [](mlir::OpAsmParser& parser, mlir::OperationState&) -> mlir::ParseResult {
      return parser.emitError(parser.getNameLoc(), "has no custom assembly form");
    };
  }
  void printAssembly(Operation* op, mlir::OpAsmPrinter& printer, StringRef) override {
    printer.printGenericOp(op);
  }

  // It needs none of these hooks. Folding and defaults come from the table when they are wanted.
  LogicalResult foldHook(Operation*, llvm::ArrayRef<Attribute>,
                         llvm::SmallVectorImpl<mlir::OpFoldResult>&) override {
    return mlir::failure();
  }
  void getCanonicalizationPatterns(mlir::RewritePatternSet&, mlir::MLIRContext*) override {}
  bool hasTrait(mlir::TypeID) override { return false; }
  void populateDefaultAttrs(const OperationName&, NamedAttrList&) override {}
  void populateDefaultProperties(OperationName, OpaqueProperties) override {}
  void deleteProperties(OpaqueProperties) override {}
  LogicalResult verifyRegionInvariants(Operation*) override { return success(); }
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList&, EmitError) override {
    return success();
  }

 private:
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
