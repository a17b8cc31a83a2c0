#include "compiler/dialect/tf_device/ops.h"

#include <array>
#include <cstddef>
#include <cstdint>

#include "compiler/dialect/tf_type/dialect.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

// The generated definitions.
#include "compiler/dialect/tf_device/dialect.cc.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_device/ops.cc.inc"

namespace weir::tf_device {
namespace {

using llvm::SmallVector;
using mlir::failure;
using mlir::LogicalResult;
using mlir::OpAsmParser;
using mlir::Operation;
using mlir::ParseResult;
using mlir::success;
using mlir::Type;

struct InlinerInterface final : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation*, mlir::Region*, bool, mlir::IRMapping&) const override {
    return true;
  }

  bool isLegalToInline(mlir::Region*, mlir::Region* source, bool, mlir::IRMapping&) const override {
    return source->hasOneBlock();
  }
};

LogicalResult VerifyTypes(Operation* op, llvm::StringRef what, mlir::TypeRange actual,
                          mlir::TypeRange expected) {
  if (actual.size() != expected.size()) {
    return op->emitOpError("expects ")
           << expected.size() << ' ' << what << "s, but has " << actual.size();
  }
  for (auto [i, have, want] : llvm::enumerate(actual, expected)) {
    if (!tf_type::AreCompatible(have, want)) {
      return op->emitOpError(what)
             << " #" << i << " has type " << have << ", which is incompatible with " << want;
    }
  }
  return success();
}

// Checks that the results are what the regions return, one after another.
LogicalResult VerifyResults(Operation* group) {
  SmallVector<Type> returned;
  for (mlir::Region& region : group->getRegions()) {
    llvm::append_range(returned, region.front().back().getOperandTypes());
  }
  return VerifyTypes(group, "result", group->getResultTypes(), returned);
}

LogicalResult VerifyCallee(Operation* op, mlir::FlatSymbolRefAttr name,
                           mlir::SymbolTableCollection& symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<mlir::FunctionOpInterface>(op, name);
  if (!callee) {
    return op->emitOpError("refers to an undefined function: ") << name;
  }
  return failure(
      mlir::failed(VerifyTypes(op, "operand", op->getOperandTypes(), callee.getArgumentTypes())) ||
      mlir::failed(VerifyTypes(op, "result", op->getResultTypes(), callee.getResultTypes())));
}

SmallVector<Type> RepeatEach(mlir::TypeRange types, size_t times) {
  SmallVector<Type> repeated;
  for (const Type type : types) repeated.append(times, type);
  return repeated;
}

// `[%a, %b] as %x: type` if it is replicated, `%a as %x: type` if packed.
struct ReplicateInput {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  OpAsmParser::Argument argument;
  bool packed = false;
};

ParseResult ParseReplicateInput(OpAsmParser& parser, ReplicateInput& input) {
  if (parser.parseOperandList(input.operands, OpAsmParser::Delimiter::OptionalSquare)) {
    return failure();
  }
  input.packed = input.operands.empty();
  if (input.packed && parser.parseOperand(input.operands.emplace_back())) {
    return failure();
  }
  return failure(parser.parseKeyword("as") ||
                 parser.parseArgument(input.argument, /*allowType=*/true));
}

// Adds the inputs of one kind to the operands, and their arguments to the list.
ParseResult ResolveReplicateInputs(OpAsmParser& parser, llvm::ArrayRef<ReplicateInput> inputs,
                                   bool packed, size_t replicas, mlir::OperationState& state,
                                   SmallVector<OpAsmParser::Argument>& arguments) {
  for (const ReplicateInput& input : inputs) {
    if (input.packed != packed) continue;
    if (!packed && input.operands.size() != replicas) {
      return parser.emitError(input.argument.ssaName.location)
             << "expects number of operands for a replicated input to be 'n' (" << replicas
             << "), got " << input.operands.size();
    }
    if (parser.resolveOperands(input.operands, input.argument.type, state.operands)) {
      return failure();
    }
    arguments.push_back(input.argument);
  }
  return success();
}

}  // namespace

void TfDeviceDialect::initialize() {
  getContext()->loadDialect<tf_type::TfTypeDialect>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialect/tf_device/ops.cc.inc"
      >();
  addInterfaces<InlinerInterface>();
}

LogicalResult LaunchOp::verifyRegions() { return VerifyResults(*this); }
LogicalResult ClusterOp::verifyRegions() { return VerifyResults(*this); }

LogicalResult ParallelExecuteOp::verifyRegions() {
  if (getBranches().empty()) return emitOpError("must have at least one region");
  return VerifyResults(*this);
}

LogicalResult LaunchFuncOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  return VerifyCallee(*this, getFuncAttr(), symbols);
}

LogicalResult ClusterFuncOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  return VerifyCallee(*this, getFuncAttr(), symbols);
}

LogicalResult ReplicateOp::verifyRegions() {
  const size_t replicas = getN();
  for (const mlir::NamedAttribute alias :
       getDevices().value_or(mlir::DictionaryAttr::get(getContext()))) {
    auto names = llvm::dyn_cast<mlir::ArrayAttr>(alias.getValue());
    if (!names || names.size() != replicas ||
        !llvm::all_of(names, llvm::IsaPred<mlir::StringAttr>)) {
      return emitOpError("expects 'n' (") << replicas << ") device names for " << alias.getName();
    }
  }

  const mlir::TypeRange arguments = getBody()->getArgumentTypes();
  const size_t packed = getPackedInputs().size();
  const mlir::TypeRange returned = getBody()->back().getOperandTypes();
  if (arguments.size() < packed ||
      (arguments.size() - packed) * replicas != getReplicatedInputs().size()) {
    return emitOpError("expects one block argument for each 'n' (")
           << replicas << ") replicated inputs and for each packed input";
  }
  if (returned.size() * replicas != getNumResults()) {
    return emitOpError("expects 'n' (") << replicas << ") results for each value returned";
  }

  SmallVector<Type> inputs = RepeatEach(arguments.drop_back(packed), replicas);
  llvm::append_range(inputs, arguments.take_back(packed));
  return failure(
      mlir::failed(VerifyTypes(*this, "operand", getOperandTypes(), inputs)) ||
      mlir::failed(VerifyTypes(*this, "result", getResultTypes(), RepeatEach(returned, replicas))));
}

ParseResult ReplicateOp::parse(OpAsmParser& parser, mlir::OperationState& state) {
  constexpr int64_t kMaxReplicas = 1 << 16;

  SmallVector<ReplicateInput> inputs;
  if (parser.parseCommaSeparatedList(
          OpAsmParser::Delimiter::OptionalParen,
          [&] { return ParseReplicateInput(parser, inputs.emplace_back()); }) ||
      parser.parseOptionalAttrDict(state.attributes)) {
    return failure();
  }
  auto n =
      llvm::dyn_cast_if_present<mlir::IntegerAttr>(state.attributes.get(getNAttrName(state.name)));
  const int64_t replicas = n ? n.getValue().trySExtValue().value_or(0) : 0;
  if (replicas < 2 || replicas > kMaxReplicas) {
    return parser.emitError(parser.getNameLoc(), "expects 'n' to be from 2 to ") << kMaxReplicas;
  }

  SmallVector<OpAsmParser::Argument> arguments;
  std::array<int32_t, 2> segments = {};
  for (const bool packed : {false, true}) {
    const size_t before = state.operands.size();
    if (ResolveReplicateInputs(parser, inputs, packed, replicas, state, arguments)) {
      return failure();
    }
    segments[packed ? 1 : 0] = static_cast<int32_t>(state.operands.size() - before);
  }
  state.attributes.set(getOperandSegmentSizeAttr(),
                       parser.getBuilder().getDenseI32ArrayAttr(segments));

  mlir::Region& body = *state.addRegion();
  if (parser.parseRegion(body, arguments)) return failure();
  ensureTerminator(body, parser.getBuilder(), state.location);
  state.addTypes(RepeatEach(body.back().back().getOperandTypes(), replicas));
  return success();
}

void ReplicateOp::print(mlir::OpAsmPrinter& printer) {
  mlir::OperandRange rest = getOperands();
  const size_t replicated = getReplicatedInputs().size() / getN();
  const auto print_input = [&](mlir::BlockArgument argument) {
    if (argument.getArgNumber() < replicated) {
      printer << '[' << rest.take_front(getN()) << ']';
      rest = rest.drop_front(getN());
    } else {
      printer << rest.front();
      rest = rest.drop_front();
    }
    printer << " as " << argument << ": " << argument.getType();
  };
  if (!rest.empty()) {
    printer << '(';
    llvm::interleaveComma(getBody()->getArguments(), printer, print_input);
    printer << ')';
  }
  printer.printOptionalAttrDict((*this)->getAttrs(), {getOperandSegmentSizeAttr()});
  printer << ' ';
  printer.printRegion(getBodyRegion(), /*printEntryBlockArgs=*/false);
}

}  // namespace weir::tf_device
