// Registers the rows of the op table with MLIR. One model serves them all, in place of a template
// instantiation per op.

#include "compiler/dialect/stablehlo/dialect.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "compiler/dialect/stablehlo/manual_computation.h"
#include "compiler/dialect/stablehlo/op_kind.h"
#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/syntax.h"
#include "compiler/dialect/stablehlo/typing.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::StablehloDialect)
MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::ChloDialect)
MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::CheckDialect)
MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::ShardyDialect)

namespace weir::stablehlo {
namespace {

using mlir::Attribute;
using mlir::LogicalResult;
using mlir::OpaqueProperties;
using mlir::Operation;
using mlir::OperationName;
using mlir::TypeID;

bool IsControlFlow(OpKind kind) {
  return kind == OpKind::kWhile || kind == OpKind::kIf || kind == OpKind::kCase;
}

bool HasSideEffect(Operation* op) {
  const OpKind kind = KindOf(op);
  if (kind == OpKind::kCustomCall) {
    return CustomCallOp(op).has_side_effect();
  }
  const bool communicates = kind >= OpKind::kAllGather && kind <= OpKind::kSend &&
                            kind != OpKind::kCreateToken && kind != OpKind::kPartitionId &&
                            kind != OpKind::kReplicaId;
  return communicates || kind == OpKind::kRng || kind == OpKind::kComposite ||
         kind == OpKind::kSdyMesh || llvm::isa<CheckDialect>(op->getDialect());
}

// Any op of the table, as the op interfaces see it.
class TableOp : public mlir::Op<TableOp> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TableOp)

  using Op::Op;
  using OpState::printOpName;

  static bool classof(Operation* op) { return KindOf(op) != OpKind::kOther; }

  void getEffects(llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>& effects) {
    if (HasSideEffect(*this)) {
      effects.emplace_back(mlir::MemoryEffects::Write::get());
    }
  }

  static LogicalResult readProperties(mlir::DialectBytecodeReader& reader,
                                      mlir::OperationState& state) {
    return reader.readOptionalAttribute(state.propertiesAttr);
  }

  void writeProperties(mlir::DialectBytecodeWriter& writer) {
    writer.writeOptionalAttribute(getOperation()->getPropertiesAsAttribute());
  }
};

// An op's properties are one slot for each attribute of its row, null if the attribute is absent.
class OpModel final : public OperationName::Impl {
 public:
  OpModel(const OpSpec& spec, mlir::Dialect* dialect)
      : Impl(spec.name, dialect, TypeID::getFromOpaquePointer(&spec),
             mlir::detail::InterfaceMap::get<mlir::MemoryEffectOpInterface::Trait<TableOp>,
                                             mlir::BytecodeOpInterface::Trait<TableOp>>()),
        spec_(spec) {}

  LogicalResult foldHook(Operation* op, llvm::ArrayRef<Attribute> /*operands*/,
                         llvm::SmallVectorImpl<mlir::OpFoldResult>& results) override {
    if (spec_.kind != OpKind::kConstant) {
      return mlir::failure();
    }
    results.push_back(ConstantOp(op).value());
    return mlir::success();
  }

  void getCanonicalizationPatterns(mlir::RewritePatternSet& /*patterns*/,
                                   mlir::MLIRContext* /*context*/) override {}

  bool hasTrait(TypeID trait) override {
    return (trait == TypeID::get<mlir::OpTrait::IsTerminator>() && spec_.kind == OpKind::kReturn) ||
           (trait == TypeID::get<mlir::OpTrait::ConstantLike>() &&
            spec_.kind == OpKind::kConstant) ||
           (trait == TypeID::get<mlir::OpTrait::HasRecursiveMemoryEffects>() &&
            spec_.region_count != 0);
  }

  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    return [this](mlir::OpAsmParser& parser, mlir::OperationState& state) {
      return ParseOp(spec_, parser, state);
    };
  }

  void printAssembly(Operation* op, mlir::OpAsmPrinter& printer,
                     llvm::StringRef default_dialect) override {
    if (spec_.syntax == nullptr) {
      printer.printGenericOp(op);
      return;
    }
    TableOp::printOpName(op, printer, default_dialect);
    PrintOp(spec_, printer, op);
  }

  LogicalResult verifyInvariants(Operation* op) override { return VerifyOp(op); }
  LogicalResult verifyRegionInvariants(Operation* /*op*/) override { return mlir::success(); }

  // Attributes are checked with the rest of the op, and have no stored defaults.
  LogicalResult verifyInherentAttrs(
      OperationName /*name*/, mlir::NamedAttrList& /*attributes*/,
      llvm::function_ref<mlir::InFlightDiagnostic()> /*emit_error*/) override {
    return mlir::success();
  }
  void populateDefaultAttrs(const OperationName& /*name*/,
                            mlir::NamedAttrList& /*attributes*/) override {}
  void populateDefaultProperties(OperationName /*name*/, OpaqueProperties /*storage*/) override {}

  std::optional<Attribute> getInherentAttr(Operation* op, llvm::StringRef name) override {
    const Attribute* slot = FindSlot(op->getPropertiesStorage(), name);
    return slot != nullptr ? std::optional(*slot) : std::nullopt;
  }

  void setInherentAttr(Operation* op, mlir::StringAttr name, Attribute value) override {
    if (Attribute* slot = FindSlot(op->getPropertiesStorage(), name)) {
      *slot = value;
    }
  }

  void populateInherentAttrs(Operation* op, mlir::NamedAttrList& attributes) override {
    const llvm::ArrayRef<Attribute> slots = Slots(op->getPropertiesStorage());
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i]) {
        attributes.append(getAttributeNames()[i], slots[i]);
      }
    }
  }

  int getOpPropertyByteSize() override {
    return static_cast<int>(spec_.attributes.size() * sizeof(Attribute));
  }

  void initProperties(OperationName /*name*/, OpaqueProperties storage,
                      OpaqueProperties init) override {
    std::uninitialized_fill_n(Slots(storage).begin(), spec_.attributes.size(), Attribute());
    if (init) {
      copyProperties(storage, init);
    }
  }

  void deleteProperties(OpaqueProperties /*storage*/) override {}

  LogicalResult setPropertiesFromAttr(
      OperationName /*name*/, OpaqueProperties storage, Attribute properties,
      llvm::function_ref<mlir::InFlightDiagnostic()> emit_error) override {
    auto dictionary = llvm::dyn_cast_or_null<mlir::DictionaryAttr>(properties);
    if (!dictionary) {
      return emit_error() << "expected a dictionary of properties";
    }
    for (const mlir::NamedAttribute entry : dictionary) {
      Attribute* slot = FindSlot(storage, entry.getName());
      if (slot == nullptr) {
        return emit_error() << "unknown property " << entry.getName();
      }
      *slot = entry.getValue();
    }
    return mlir::success();
  }

  Attribute getPropertiesAsAttr(Operation* op) override {
    mlir::NamedAttrList attributes;
    populateInherentAttrs(op, attributes);
    return attributes.empty() ? Attribute() : attributes.getDictionary(op->getContext());
  }

  void copyProperties(OpaqueProperties to, OpaqueProperties from) override {
    llvm::copy(Slots(from), Slots(to).begin());
  }

  bool compareProperties(OpaqueProperties storage, OpaqueProperties other) override {
    return Slots(storage) == Slots(other);
  }

  llvm::hash_code hashProperties(OpaqueProperties storage) override {
    return llvm::hash_combine_range(Slots(storage));
  }

 private:
  llvm::MutableArrayRef<Attribute> Slots(OpaqueProperties storage) const {
    return {storage.as<Attribute*>(), spec_.attributes.size()};
  }

  Attribute* FindSlot(OpaqueProperties storage, llvm::StringRef name) const {
    for (const AttributeSpec& attribute : spec_.attributes) {
      if (attribute.name == name) {
        return &Slots(storage)[&attribute - spec_.attributes.begin()];
      }
    }
    return nullptr;
  }

  const OpSpec& spec_;
};

struct InlinerInterface : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(mlir::Region* /*into*/, mlir::Region* /*from*/, bool /*cloned*/,
                       mlir::IRMapping& /*mapping*/) const final {
    return true;
  }
  bool isLegalToInline(Operation* /*op*/, mlir::Region* /*into*/, bool /*cloned*/,
                       mlir::IRMapping& /*mapping*/) const final {
    return true;
  }
};

// Keeps the constants of a reduction's or comparison's body inside it.
struct FoldInterface : mlir::DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(mlir::Region* region) const final {
    return !IsControlFlow(KindOf(region->getParentOp()));
  }
};

void RegisterOps(mlir::Dialect& dialect) {
  for (const OpSpec& spec : OpTable()) {
    if (spec.name.split('.').first != dialect.getNamespace()) {
      continue;
    }
    llvm::SmallVector<llvm::StringRef> names;
    for (const AttributeSpec& attribute : spec.attributes) {
      names.push_back(attribute.name);
    }
    mlir::RegisteredOperationName::insert(std::make_unique<OpModel>(spec, &dialect), names);
  }
  dialect.addInterfaces<InlinerInterface, FoldInterface>();
}

}  // namespace

StablehloDialect::StablehloDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, TypeID::get<StablehloDialect>()) {
  RegisterAttributesAndTypes();
  RegisterOps(*this);
}

Operation* StablehloDialect::materializeConstant(mlir::OpBuilder& builder, Attribute value,
                                                 mlir::Type type, mlir::Location location) {
  auto elements = llvm::dyn_cast<mlir::ElementsAttr>(value);
  if (!elements || elements.getType() != type) {
    return nullptr;
  }
  mlir::OperationState state(location, NameOf(OpKind::kConstant));
  state.addAttribute("value", value);
  state.addTypes(type);
  return builder.create(state);
}

ChloDialect::ChloDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, TypeID::get<ChloDialect>()) {
  context->loadDialect<StablehloDialect>();
  RegisterOps(*this);
}

CheckDialect::CheckDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, TypeID::get<CheckDialect>()) {
  context->loadDialect<StablehloDialect>();
  RegisterOps(*this);
}

ShardyDialect::ShardyDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, TypeID::get<ShardyDialect>()) {
  context->loadDialect<StablehloDialect>();
  addOperations<ManualComputationOp, ManualReturnOp>();
  RegisterOps(*this);
}

Attribute ShardyDialect::parseAttribute(mlir::DialectAsmParser& parser, mlir::Type /*type*/) const {
  mlir::Builder builder(getContext());
  return mlir::OpaqueAttr::get(builder.getStringAttr(getNamespace()), parser.getFullSymbolSpec(),
                               builder.getNoneType());
}

void RegisterDialects(mlir::DialectRegistry& registry) {
  registry.insert<StablehloDialect, ChloDialect, CheckDialect, ShardyDialect,
                  mlir::func::FuncDialect, mlir::quant::QuantDialect>();
}

}  // namespace weir::stablehlo
