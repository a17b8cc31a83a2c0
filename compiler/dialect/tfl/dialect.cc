#include "compiler/dialect/tfl/dialect.h"

#include <memory>
#include <string>
#include <utility>

#include "compiler/dialect/dictionary_op.h"
#include "compiler/dialect/tf_type/dialect.h"
#include "compiler/dialect/tfl/ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::tfl::TflDialect)

namespace weir::tfl {
namespace {

using mlir::Attribute;
using mlir::LogicalResult;
using mlir::Operation;

bool HasRegions(Kind kind) { return kind == Kind::kIf || kind == Kind::kWhile; }

template <typename Element>
bool IsListOf(Attribute value) {
  auto list = llvm::dyn_cast<mlir::ArrayAttr>(value);
  return list && llvm::all_of(list, llvm::IsaPred<Element>);
}

bool Fits(const Option& option, Attribute value) {
  switch (option.kind) {
    case OptionKind::kBool:
      return llvm::isa<mlir::BoolAttr>(value);
    case OptionKind::kInt:
    case OptionKind::kLong:
      return llvm::isa<mlir::IntegerAttr>(value);
    case OptionKind::kFloat:
      return llvm::isa<mlir::FloatAttr>(value);
    case OptionKind::kString:
      return llvm::isa<mlir::StringAttr>(value);
    case OptionKind::kIntList:
      return IsListOf<mlir::IntegerAttr>(value);
    case OptionKind::kFloatList:
      return IsListOf<mlir::FloatAttr>(value);
    case OptionKind::kEnum: {
      auto text = llvm::dyn_cast<mlir::StringAttr>(value);
      return text && llvm::is_contained(option.names, std::string_view(text.getValue()));
    }
    case OptionKind::kType:
      return llvm::isa<mlir::TypeAttr>(value);
    default:
      return true;
  }
}

// `%a, %b {options} : type`, or `(%a, %b) <{options}> : (types) -> type`, as TensorFlow prints
// its elementwise ops.
mlir::ParseResult ParseShortForm(mlir::OpAsmParser& parser, mlir::OperationState& state) {
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> operands;
  const bool bracketed = mlir::succeeded(parser.parseOptionalLParen());
  if (parser.parseOperandList(operands) || (bracketed && parser.parseRParen())) {
    return mlir::failure();
  }
  if (mlir::succeeded(parser.parseOptionalLess()) &&
      (parser.parseOptionalAttrDict(state.attributes) || parser.parseGreater())) {
    return mlir::failure();
  }
  mlir::Type type;
  if (parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(type)) {
    return mlir::failure();
  }
  if (auto function = llvm::dyn_cast<mlir::FunctionType>(type)) {
    state.addTypes(function.getResults());
    return parser.resolveOperands(operands, function.getInputs(), parser.getNameLoc(),
                                  state.operands);
  }
  state.addTypes(type);
  return parser.resolveOperands(operands, type, state.operands);
}

class BuiltinOp final : public DictionaryOp {
 public:
  BuiltinOp(TflDialect& dialect, const Builtin& builtin, mlir::TypeID id)
      : DictionaryOp("tfl." + std::string(builtin.name), dialect, id), builtin_(builtin) {}

  LogicalResult verifyInvariants(Operation* op) override {
    if (op->getNumRegions() != (HasRegions(builtin_.kind) ? 2 : 0)) {
      return op->emitOpError("has the wrong number of regions");
    }
    if (mlir::failed(VerifyValues(op))) return mlir::failure();
    for (const Option& option : builtin_.options.fields) {
      const Attribute value = option.name.empty() ? Attribute() : op->getAttr(option.name);
      if (value && !Fits(option, value)) {
        return op->emitOpError() << "cannot have " << value << " as its " << option.name;
      }
    }
    if (IsConstant(op) && !op->getAttrOfType<mlir::ElementsAttr>("value")) {
      return op->emitOpError("needs a tensor as its value");
    }
    return mlir::success();
  }

  bool hasTrait(mlir::TypeID trait) override {
    return builtin_.kind == Kind::kYield &&
           trait == mlir::TypeID::get<mlir::OpTrait::IsTerminator>();
  }

  OperationName::ParseAssemblyFn getParseAssemblyFn() override { return ParseShortForm; }

 private:
  LogicalResult VerifyValues(Operation* op) const {
    if (!builtin_.Takes(op->getNumOperands())) {
      return op->emitOpError() << "has " << op->getNumOperands() << " operands, but takes ("
                               << builtin_.roles << ")";
    }
    if (builtin_.results != kAnyNumber && builtin_.results != op->getNumResults()) {
      return op->emitOpError() << "has " << op->getNumResults() << " results, but gives "
                               << builtin_.results;
    }
    for (const auto [index, type] : llvm::enumerate(op->getOperandTypes())) {
      if (llvm::isa<mlir::TensorType>(type)) continue;
      if (llvm::isa<mlir::NoneType>(type) && builtin_.IsOptional(index)) continue;
      return op->emitOpError() << "needs a tensor as operand " << index;
    }
    if (builtin_.kind != Kind::kNoValue &&
        !llvm::all_of(op->getResultTypes(), llvm::IsaPred<mlir::TensorType>)) {
      return op->emitOpError("gives only tensors");
    }
    return mlir::success();
  }

  bool IsInherent(StringRef name) override {
    constexpr StringRef kOutsideOptions[] = {"custom_code", "custom_option",         "is_stateless",
                                             "qtype",       "session_init_function", "value"};
    return builtin_.FindOption(name) != nullptr || llvm::is_contained(kOutsideOptions, name);
  }

  const Builtin& builtin_;
};

struct SideEffects final : mlir::MemoryEffectOpInterface::FallbackModel<SideEffects> {
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
  void getEffects(Operation* op,
                  llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>& effects) const {
    if (!BuiltinOf(op)->HasEffects()) return;
    effects.emplace_back(mlir::MemoryEffects::Read::get());
    if (KindOf(op) != Kind::kReadVariable) effects.emplace_back(mlir::MemoryEffects::Write::get());
  }
};

}  // namespace

TflDialect::TflDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, mlir::TypeID::get<TflDialect>()) {
  context
      ->loadDialect<tf_type::TfTypeDialect, mlir::func::FuncDialect, mlir::quant::QuantDialect>();
  for (const Builtin& builtin : AllBuiltins()) {
    auto op = std::make_unique<BuiltinOp>(*this, builtin, ids_.allocate());
    op->getInterfaceMap().insertModels<SideEffects>();
    mlir::RegisteredOperationName::insert(std::move(op), /*attrNames=*/{});
    builtins_.try_emplace(mlir::OperationName("tfl." + std::string(builtin.name), context),
                          &builtin);
  }
}

Attribute TflDialect::parseAttribute(mlir::DialectAsmParser& parser, mlir::Type /*type*/) const {
  std::string text;
  if (mlir::succeeded(parser.parseOptionalKeyword("mirror_pad_attr"))) {
    if (parser.parseKeywordOrString(&text)) return {};
    return mlir::StringAttr::get(getContext(), text);
  }
  if (parser.parseKeyword("const_bytes") || parser.parseColon() || parser.parseString(&text)) {
    return {};
  }
  llvm::StringRef digits = text;
  std::string bytes;
  if (!digits.consume_front("0x") || !llvm::tryGetFromHex(digits, bytes)) {
    parser.emitError(parser.getNameLoc(), "expected hexadecimal bytes");
    return {};
  }
  return mlir::StringAttr::get(getContext(), bytes);
}

}  // namespace weir::tfl
