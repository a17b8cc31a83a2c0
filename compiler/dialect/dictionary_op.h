// The base of ops that are registered from the rows of a table, with no C++ class of their own.

#ifndef WEIR_COMPILER_DIALECT_DICTIONARY_OP_H_
#define WEIR_COMPILER_DIALECT_DICTIONARY_OP_H_

#include <new>
#include <optional>

#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/OperationSupport.h"

namespace weir {

// An op's properties are one dictionary, which is null when it would be empty.
// `mlir::DynamicOpDefinition` would do, but for having no properties.
class DictionaryOp : public mlir::OperationName::Impl {
 public:
  using Attribute = mlir::Attribute;
  using DictionaryAttr = mlir::DictionaryAttr;
  using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;
  using LogicalResult = mlir::LogicalResult;
  using NamedAttrList = mlir::NamedAttrList;
  using OpaqueProperties = mlir::OpaqueProperties;
  using Operation = mlir::Operation;
  using OperationName = mlir::OperationName;
  using StringRef = llvm::StringRef;

  DictionaryOp(StringRef name, mlir::Dialect& dialect, mlir::TypeID id)
      : Impl(name, &dialect, id, mlir::detail::InterfaceMap()) {}

  std::optional<Attribute> getInherentAttr(Operation* op, StringRef name) override {
    const DictionaryAttr properties = Dictionary(op->getPropertiesStorage());
    if (const Attribute value = properties ? properties.get(name) : Attribute()) return value;
    if (IsInherent(name)) return Attribute();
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
    return mlir::success();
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

  // By default the op has only the generic textual form.
  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    return [](mlir::OpAsmParser& parser, mlir::OperationState&) -> mlir::ParseResult {
      return parser.emitError(parser.getNameLoc(), "has no custom assembly form");
    };
  }
  void printAssembly(Operation* op, mlir::OpAsmPrinter& printer, StringRef) override {
    printer.printGenericOp(op);
  }

  // It needs none of these hooks. Folding and defaults come from the table.
  LogicalResult foldHook(Operation*, llvm::ArrayRef<Attribute>,
                         llvm::SmallVectorImpl<mlir::OpFoldResult>&) override {
    return mlir::failure();
  }
  void getCanonicalizationPatterns(mlir::RewritePatternSet&, mlir::MLIRContext*) override {}
  bool hasTrait(mlir::TypeID) override { return false; }
  void populateDefaultAttrs(const OperationName&, NamedAttrList&) override {}
  void populateDefaultProperties(OperationName, OpaqueProperties) override {}
  void deleteProperties(OpaqueProperties) override {}
  LogicalResult verifyRegionInvariants(Operation*) override { return mlir::success(); }
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList&, EmitError) override {
    return mlir::success();
  }

 private:
  // Whether an attribute of that name belongs among the properties.
  virtual bool IsInherent(StringRef name) = 0;

  static DictionaryAttr& Dictionary(OpaqueProperties storage) {
    return *storage.as<DictionaryAttr*>();
  }
};

}  // namespace weir

#endif  // WEIR_COMPILER_DIALECT_DICTIONARY_OP_H_
