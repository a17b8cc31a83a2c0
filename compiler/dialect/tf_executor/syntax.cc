// The textual forms of the `tf_executor` ops. Most nodes end in either a whole
// function type or, when the rest follows from it, just the type of their data.

#include <cstdint>
#include <string>

#include "compiler/dialect/tf_executor/ops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::tf_executor {
namespace {

using llvm::SmallVector;
using mlir::failure;
using mlir::OpAsmParser;
using mlir::OpAsmPrinter;
using mlir::Operation;
using mlir::OperationState;
using mlir::ParseResult;
using mlir::Type;
using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;

constexpr int64_t kDefaultParallelIterations = 10;
constexpr int64_t kMaxSwitchOutputs = 1 << 16;

// A node's types, control edges aside.
struct DataTypes {
  SmallVector<Type> inputs;
  SmallVector<Type> outputs;
};

// What a node's short form means, given the one type that it spells.
using ShortForm = llvm::function_ref<DataTypes(Type)>;

Type Scalar(Type sibling, unsigned width) {
  return mlir::RankedTensorType::get({}, mlir::IntegerType::get(sibling.getContext(), width));
}

DataTypes ForwardingTypes(Type data) { return {{data}, {data}}; }

DataTypes SwitchTypes(Type data) { return {{data, Scalar(data, 1)}, {data, data}}; }

DataTypes MergeTypes(Type data) { return {{data, data}, {data, Scalar(data, 32)}}; }

// Parses `: type attributes`.
ParseResult ParseTypes(OpAsmParser& parser, const Operands& operands, ShortForm short_form,
                       OperationState& state) {
  Type type;
  if (parser.parseColonType(type)) return failure();

  const Type control = ControlType::get(parser.getContext());
  SmallVector<Type> inputs;
  if (auto whole = llvm::dyn_cast<mlir::FunctionType>(type)) {
    llvm::append_range(inputs, whole.getInputs());
    state.addTypes(whole.getResults());
  } else {
    const DataTypes types = short_form(type);
    inputs = types.inputs;
    state.addTypes(types.outputs);
    state.addTypes(control);
  }
  if (inputs.size() < operands.size()) inputs.resize(operands.size(), control);

  return failure(parser.resolveOperands(operands, inputs, parser.getNameLoc(), state.operands) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void PrintTypes(OpAsmPrinter& printer, Operation* node, ShortForm short_form,
                llvm::ArrayRef<llvm::StringRef> elided = {}) {
  DataTypes actual;
  for (const mlir::Value operand : node->getOperands()) {
    if (!IsControl(operand)) actual.inputs.push_back(operand.getType());
  }
  llvm::append_range(actual.outputs, node->getResults().drop_back().getTypes());

  const Type data = actual.outputs.front();
  const DataTypes implied = short_form(data);
  printer << " : ";
  if (actual.inputs == implied.inputs && actual.outputs == implied.outputs) {
    printer << data;
  } else {
    printer.printFunctionalType(node);
  }
  printer.printOptionalAttrDict(node->getAttrs(), elided);
}

ParseResult ParseNode(OpAsmParser& parser, ShortForm short_form, OperationState& state) {
  Operands operands;
  return failure(parser.parseOperandList(operands) ||
                 ParseTypes(parser, operands, short_form, state));
}

void PrintNode(OpAsmPrinter& printer, Operation* node, ShortForm short_form) {
  printer << ' ' << node->getOperands();
  PrintTypes(printer, node, short_form);
}

// Parses a block, whose terminator's data operands give the op's result types.
template <typename Op>
ParseResult ParseBody(OpAsmParser& parser, OperationState& state) {
  mlir::Region& body = *state.addRegion();
  if (parser.parseRegion(body)) return failure();
  Op::ensureTerminator(body, parser.getBuilder(), state.location);
  for (const mlir::Value value : body.back().back().getOperands()) {
    if (!IsControl(value)) state.addTypes(value.getType());
  }
  return parser.parseOptionalAttrDict(state.attributes);
}

void PrintBody(OpAsmPrinter& printer, Operation* op) {
  printer << ' ';
  printer.printRegion(op->getRegion(0));
  printer.printOptionalAttrDict(op->getAttrs());
}

ParseResult ParseWrappedOp(OpAsmParser& parser, OperationState& state) {
  mlir::Block& body = state.addRegion()->emplaceBlock();
  Operation* op = parser.parseGenericOperation(&body, body.begin());
  if (op == nullptr) return failure();
  mlir::OpBuilder builder(parser.getContext());
  builder.setInsertionPointToEnd(&body);
  builder.create<YieldOp>(op->getLoc(), op->getResults());
  state.location = op->getLoc();
  state.addTypes(op->getResultTypes());
  return parser.parseOptionalAttrDict(state.attributes);
}

}  // namespace

ParseResult GraphOp::parse(OpAsmParser& parser, OperationState& state) {
  return ParseBody<GraphOp>(parser, state);
}

void GraphOp::print(OpAsmPrinter& printer) { PrintBody(printer, *this); }

ParseResult IslandOp::parse(OpAsmParser& parser, OperationState& state) {
  const Type control = ControlType::get(parser.getContext());
  Operands controls;
  if (parser.parseOperandList(controls, OpAsmParser::Delimiter::OptionalParen) ||
      parser.resolveOperands(controls, control, state.operands)) {
    return failure();
  }
  const bool wraps = mlir::succeeded(parser.parseOptionalKeyword("wraps"));
  if (wraps ? ParseWrappedOp(parser, state) : ParseBody<IslandOp>(parser, state)) {
    return failure();
  }
  state.addTypes(control);
  return mlir::success();
}

void IslandOp::print(OpAsmPrinter& printer) {
  if (!getControlInputs().empty()) printer << '(' << getControlInputs() << ')';

  // The short form has room for only one location.
  Operation* op = getWrappedOp();
  if (op == nullptr || !(*this)->getAttrs().empty() || op->getLoc() != getLoc() ||
      getYield().getLoc() != getLoc()) {
    PrintBody(printer, *this);
    return;
  }
  printer << " wraps ";
  printer.printGenericOp(op);
}

ParseResult SwitchOp::parse(OpAsmParser& parser, OperationState& state) {
  return ParseNode(parser, SwitchTypes, state);
}

void SwitchOp::print(OpAsmPrinter& printer) { PrintNode(printer, *this, SwitchTypes); }

ParseResult SwitchNOp::parse(OpAsmParser& parser, OperationState& state) {
  Operands operands;
  int64_t count = 0;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(count) ||
      parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalParen)) {
    return failure();
  }
  if (count <= 0 || count > kMaxSwitchOutputs) {
    return parser.emitError(parser.getNameLoc(), "expects from 1 to ")
           << kMaxSwitchOutputs << " outputs";
  }
  state.addAttribute(getNumOutsAttrName(state.name), parser.getBuilder().getI64IntegerAttr(count));
  const auto types = [&](Type data) {
    return DataTypes{{data, Scalar(data, 32)}, SmallVector<Type>(count, data)};
  };
  return ParseTypes(parser, operands, types, state);
}

void SwitchNOp::print(OpAsmPrinter& printer) {
  printer << ' ' << getData() << ", " << getIndex() << " of " << getNumOuts();
  if (!getControlInputs().empty()) printer << " (" << getControlInputs() << ')';
  const auto types = [&](Type data) {
    return DataTypes{{data, Scalar(data, 32)}, SmallVector<Type>(getNumOuts(), data)};
  };
  PrintTypes(printer, *this, types, {getNumOutsAttrName()});
}

ParseResult MergeOp::parse(OpAsmParser& parser, OperationState& state) {
  return ParseNode(parser, MergeTypes, state);
}

void MergeOp::print(OpAsmPrinter& printer) { PrintNode(printer, *this, MergeTypes); }

ParseResult EnterOp::parse(OpAsmParser& parser, OperationState& state) {
  Operands operands;
  std::string frame;
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseString(&frame)) {
    return failure();
  }
  int64_t iterations = kDefaultParallelIterations;
  if (mlir::succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
      parser.parseInteger(iterations)) {
    return failure();
  }
  const bool constant = mlir::succeeded(parser.parseOptionalKeyword("constant"));

  mlir::Builder& builder = parser.getBuilder();
  state.addAttribute(getFrameNameAttrName(state.name), builder.getStringAttr(frame));
  state.addAttribute(getParallelIterationsAttrName(state.name),
                     builder.getI64IntegerAttr(iterations));
  state.addAttribute(getIsConstantAttrName(state.name), builder.getBoolAttr(constant));
  return ParseTypes(parser, operands, ForwardingTypes, state);
}

void EnterOp::print(OpAsmPrinter& printer) {
  printer << ' ' << getOperands() << " frame ";
  printer.printString(getFrameName());
  if (getParallelIterations() != kDefaultParallelIterations) {
    printer << " parallel_iterations " << getParallelIterations();
  }
  if (getIsConstant()) printer << " constant";
  PrintTypes(printer, *this, ForwardingTypes, getAttributeNames());
}

ParseResult ExitOp::parse(OpAsmParser& parser, OperationState& state) {
  return ParseNode(parser, ForwardingTypes, state);
}

// TensorFlow reads only the short form of an Exit, so one that needs more is
// best made with equal input and output types.
void ExitOp::print(OpAsmPrinter& printer) { PrintNode(printer, *this, ForwardingTypes); }

ParseResult LoopCondOp::parse(OpAsmParser& parser, OperationState& state) {
  return ParseNode(parser, ForwardingTypes, state);
}

void LoopCondOp::print(OpAsmPrinter& printer) { PrintNode(printer, *this, ForwardingTypes); }

}  // namespace weir::tf_executor
