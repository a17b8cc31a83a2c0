#include "compiler/dialect/tfl/ops.h"

#include <string>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tfl/dialect.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace weir::tfl {
namespace {

using mlir::Operation;
using mlir::Value;

constexpr llvm::StringLiteral kInitFunction = "session_init_function";

std::string FullName(Kind kind) { return "tfl." + std::string(BuiltinOf(kind).name); }

void FillWithCall(mlir::Region& region, mlir::Location location, mlir::func::FuncOp callee) {
  mlir::Block& block = region.emplaceBlock();
  for (const mlir::Type type : callee.getArgumentTypes()) block.addArgument(type, location);
  auto builder = mlir::OpBuilder(callee.getContext());
  builder.setInsertionPointToEnd(&block);
  auto call = builder.create<mlir::func::CallOp>(location, callee, block.getArguments());
  Create(builder, location, Kind::kYield, {}, call.getResults());
}

mlir::StringAttr CalleeOf(mlir::Region& region) {
  if (!region.hasOneBlock() || !llvm::hasNItems(region.front(), 2)) return {};
  auto call = llvm::dyn_cast<mlir::func::CallOp>(region.front().front());
  const bool forwards = call && llvm::equal(call.getOperands(), region.getArguments()) &&
                        llvm::equal(call.getResults(), region.front().back().getOperands());
  return forwards ? call.getCalleeAttr().getAttr() : mlir::StringAttr();
}

}  // namespace

const Builtin* BuiltinOf(Operation* op) {
  auto* dialect = op != nullptr ? llvm::dyn_cast_if_present<TflDialect>(op->getDialect()) : nullptr;
  return dialect != nullptr ? dialect->Find(op->getName()) : nullptr;
}

Kind KindOf(Operation* op) {
  const Builtin* builtin = BuiltinOf(op);
  return builtin != nullptr ? builtin->kind : Kind::kOther;
}

Operation* DefinedBy(Value value, Kind kind) {
  Operation* op = value.getDefiningOp();
  return KindOf(op) == kind ? op : nullptr;
}

bool IsConstant(Operation* op) { return KindOf(op) == Kind::kConst || KindOf(op) == Kind::kQConst; }

Operation* Create(mlir::OpBuilder& builder, mlir::Location location, Kind kind,
                  mlir::TypeRange results, mlir::ValueRange operands,
                  llvm::ArrayRef<mlir::NamedAttribute> options) {
  return builder.create(mlir::OperationState(location, FullName(kind), operands, results, options));
}

Value CreateConstant(mlir::OpBuilder& builder, mlir::Location location, const Tensor& value,
                     mlir::Type element) {
  const mlir::ElementsAttr elements = tf::ToAttribute(value, builder.getContext());
  const mlir::NamedAttribute named = builder.getNamedAttr("value", elements);
  if (!llvm::isa_and_present<mlir::quant::QuantizedType>(element)) {
    return Create(builder, location, Kind::kConst, elements.getType(), {}, named)->getResult(0);
  }
  const mlir::Type type = elements.getShapedType().clone(element);
  const mlir::NamedAttribute qtype = builder.getNamedAttr("qtype", mlir::TypeAttr::get(type));
  return Create(builder, location, Kind::kQConst, type, {}, {qtype, named})->getResult(0);
}

Value CreateNoValue(mlir::OpBuilder& builder, mlir::Location location) {
  const mlir::NamedAttribute unit = builder.getNamedAttr("value", builder.getUnitAttr());
  return Create(builder, location, Kind::kNoValue, builder.getNoneType(), {}, unit)->getResult(0);
}

Operation* CreateControlFlow(mlir::OpBuilder& builder, mlir::Location location, Kind kind,
                             mlir::TypeRange results, mlir::ValueRange operands,
                             llvm::ArrayRef<mlir::func::FuncOp> subgraphs) {
  mlir::OperationState state(location, FullName(kind), operands, results);
  for (mlir::func::FuncOp subgraph : subgraphs) {
    if (kind == Kind::kCallOnce) {
      state.addAttribute(kInitFunction, subgraph.getSymNameAttr());
    } else {
      FillWithCall(*state.addRegion(), location, subgraph);
    }
  }
  return builder.create(state);
}

llvm::SmallVector<mlir::StringAttr, 2> Subgraphs(Operation* op) {
  if (KindOf(op) == Kind::kCallOnce) return {op->getAttrOfType<mlir::StringAttr>(kInitFunction)};
  return llvm::map_to_vector<2>(op->getRegions(), CalleeOf);
}

Value OptionalOperand(Operation* op, size_t index) {
  if (index >= op->getNumOperands()) return {};
  const Value operand = op->getOperand(index);
  return llvm::isa<mlir::NoneType>(operand.getType()) ? Value() : operand;
}

std::optional<Tensor> ConstantValue(Value value) {
  Operation* op = value ? value.getDefiningOp() : nullptr;
  if (!IsConstant(op)) return std::nullopt;
  Result<Tensor> tensor = tf::ToTensor(op->getAttr("value"));
  if (!tensor.ok()) return std::nullopt;
  return *tensor;
}

int64_t IntOption(Operation* op, llvm::StringRef name) {
  if (auto flag = op->getAttrOfType<mlir::BoolAttr>(name)) return flag.getValue() ? 1 : 0;
  if (auto number = op->getAttrOfType<mlir::IntegerAttr>(name)) {
    return number.getValue().getSExtValue();
  }
  const Option* option = BuiltinOf(op)->FindOption(name);
  return option != nullptr ? option->default_value : 0;
}

float FloatOption(Operation* op, llvm::StringRef name) {
  auto number = op->getAttrOfType<mlir::FloatAttr>(name);
  return number ? static_cast<float>(number.getValueAsDouble()) : 0;
}

llvm::StringRef StringOption(Operation* op, llvm::StringRef name) {
  if (auto text = op->getAttrOfType<mlir::StringAttr>(name)) return text.getValue();
  const Option* option = BuiltinOf(op)->FindOption(name);
  if (option == nullptr || option->names.empty()) return {};
  return option->names[option->default_value];
}

std::vector<int64_t> IntListOption(Operation* op, llvm::StringRef name) {
  std::vector<int64_t> values;
  if (auto list = op->getAttrOfType<mlir::ArrayAttr>(name)) {
    for (const llvm::APInt& value : list.getAsValueRange<mlir::IntegerAttr>()) {
      values.push_back(value.getSExtValue());
    }
  }
  return values;
}

}  // namespace weir::tfl
