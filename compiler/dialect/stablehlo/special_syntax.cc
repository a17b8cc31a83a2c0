// The pretty forms that are more than operands and keywords, apart from those with regions.

#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "compiler/dialect/stablehlo/attribute_types.h"
#include "compiler/dialect/stablehlo/syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {
namespace {

using mlir::failure;
using mlir::ParseResult;
using mlir::succeeded;
using mlir::success;
using Delimiter = mlir::AsmParser::Delimiter;

constexpr int kRadix = 10;

void PrintAttributeDictionary(OpPrinter& op) {
  op.out.printOptionalAttrDict(op->getAttrDictionary().getValue(), op.printed);
}

// Newer versions of MLIR write a large tensor of i1 in hexadecimal with a byte for each element,
// where ours expects a bit. Whether such a tensor is next.
bool AtBytePerBoolean(mlir::AsmParser& parser) {
  constexpr llvm::StringLiteral kOpening = "dense<\"0x";
  constexpr llvm::StringLiteral kClosing = "\"> : tensor<";
  const char* text = parser.getCurrentLocation().getPointer();
  if (std::strncmp(text, kOpening.data(), kOpening.size()) != 0) {
    return false;
  }
  const size_t digits = std::strspn(text + kOpening.size(), "01");
  text += kOpening.size() + digits;
  if (std::strncmp(text, kClosing.data(), kClosing.size()) != 0) {
    return false;
  }
  text += kClosing.size();
  llvm::StringRef type(text, std::strcspn(text, ">"));
  size_t count = 1;
  for (size_t size = 0; !type.consumeInteger(kRadix, size) && type.consume_front("x");) {
    count *= size;
  }
  return type == "i1" && digits == 2 * count;
}

ParseResult ParseElements(mlir::AsmParser& parser, mlir::ElementsAttr& value) {
  if (!AtBytePerBoolean(parser)) {
    return parser.parseAttribute(value);
  }
  std::string hex;
  mlir::RankedTensorType type;
  if (parser.parseKeyword("dense") || parser.parseLess() || parser.parseString(&hex) ||
      parser.parseGreater() || parser.parseColonType(type)) {
    return failure();
  }
  llvm::SmallVector<bool> flags;
  for (size_t digit = std::strlen("0x0"); digit < hex.size(); digit += 2) {
    flags.push_back(hex[digit] == '1');
  }
  if (std::cmp_not_equal(type.getNumElements(), flags.size())) {
    return parser.emitError(parser.getNameLoc(), "the data does not fit its type");
  }
  value = mlir::DenseElementsAttr::get(type, flags);
  return success();
}

// stablehlo.constant dense<1.0> : tensor<f32>
// A quantized constant's type is not its value's, and is written as in the generic form.
ParseResult ParseConstant(OpParser& op) {
  if (succeeded(op.parser.parseOptionalLParen())) {
    return failure(
        op.parser.parseRParen() ||
        (succeeded(op.parser.parseOptionalLess()) &&
         (op.parser.parseOptionalAttrDict(op.state.attributes) || op.parser.parseGreater())) ||
        op.Tail(TypeSyntax::kFunction));
  }
  mlir::ElementsAttr value;
  if (op.parser.parseOptionalAttrDict(op.state.attributes) || ParseElements(op.parser, value)) {
    return failure();
  }
  op.state.addAttribute("value", value);
  op.state.addTypes(value.getType());
  return success();
}

void PrintConstant(OpPrinter& op) {
  auto value = op.Take<mlir::ElementsAttr>("value");
  if (value.getType() != op.result().getType()) {
    op.out << "() <{value = " << value << "}>";
    op.Tail(TypeSyntax::kFunction);
    return;
  }
  PrintAttributeDictionary(op);
  op.out << " " << value;
}

// stablehlo.compare LT, %a, %b, FLOAT
ParseResult ParseCompare(OpParser& op) {
  return failure(
      op.Value("comparison_direction", kDirection) || op.parser.parseComma() || op.Operand() ||
      op.parser.parseComma() || op.Operand() ||
      (succeeded(op.parser.parseOptionalComma()) && op.Value("compare_type", kCompareType)));
}

void PrintCompare(OpPrinter& op) {
  op.out << " ";
  kDirection.print(op.out, op.Take("comparison_direction"));
  op.out << ", " << op->getOperands();
  if (const mlir::Attribute type = op.Take("compare_type")) {
    op.out << ", ";
    kCompareType.print(op.out, type);
  }
}

// stablehlo.composite "my.op" %a, %b
ParseResult ParseComposite(OpParser& op) {
  mlir::StringAttr name;
  return failure(op.parser.parseAttribute(name, "name", op.state.attributes) ||
                 op.OperandsAndKeywords());
}

void PrintComposite(OpPrinter& op) {
  op.out << " " << op.Take("name") << (op->getNumOperands() > 0 ? " " : "") << op->getOperands();
}

// stablehlo.custom_call @target(%a, %b)
ParseResult ParseCustomCall(OpParser& op) {
  mlir::StringAttr target;
  return failure(op.parser.parseSymbolName(target, "call_target_name", op.state.attributes) ||
                 op.parser.parseOperandList(op.operands, Delimiter::Paren));
}

void PrintCustomCall(OpPrinter& op) {
  op.out << " ";
  op.out.printSymbolName(op.Take<mlir::StringAttr>("call_target_name"));
  op.out << "(" << op->getOperands() << ")";
}

// [[0, 1], [2, 3]]
ParseResult ParsePadding(OpParser& op) {
  llvm::SmallVector<int64_t> values;
  auto parse_pair = [&] {
    return failure(op.parser.parseLSquare() || op.parser.parseInteger(values.emplace_back()) ||
                   op.parser.parseComma() || op.parser.parseInteger(values.emplace_back()) ||
                   op.parser.parseRSquare());
  };
  if (op.parser.parseCommaSeparatedList(Delimiter::Square, parse_pair)) {
    return failure();
  }
  auto type = mlir::RankedTensorType::get({static_cast<int64_t>(values.size() / 2), 2},
                                          op.parser.getBuilder().getI64Type());
  op.state.addAttribute("padding", mlir::DenseIntElementsAttr::get(type, values));
  return success();
}

// [true, false], or [1, 0]
ParseResult ParseReversal(OpParser& op) {
  llvm::SmallVector<bool> flags;
  auto parse_flag = [&] {
    int flag = 0;
    const ParseResult result = op.parser.parseInteger(flag);
    flags.push_back(flag != 0);
    return result;
  };
  if (op.parser.parseCommaSeparatedList(Delimiter::Square, parse_flag)) {
    return failure();
  }
  op.state.addAttribute("window_reversal", op.parser.getBuilder().getDenseBoolArrayAttr(flags));
  return success();
}

ParseResult ParseWindowEntry(OpParser& op) {
  const llvm::SMLoc location = op.parser.getCurrentLocation();
  llvm::StringRef keyword;
  if (op.parser.parseKeyword(&keyword) || op.parser.parseEqual()) {
    return failure();
  }
  if (keyword == "stride") {
    return op.Value("window_strides", kIntegers);
  }
  if (keyword == "lhs_dilate") {
    return op.Value("lhs_dilation", kIntegers);
  }
  if (keyword == "rhs_dilate") {
    return op.Value("rhs_dilation", kIntegers);
  }
  if (keyword == "pad") {
    return ParsePadding(op);
  }
  if (keyword == "reverse") {
    return ParseReversal(op);
  }
  return op.parser.emitError(location) << "unknown keyword '" << keyword << "' in a window";
}

// stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {...}
ParseResult ParseConvolution(OpParser& op) {
  if (op.parser.parseOperandList(op.operands, Delimiter::Paren) ||
      op.parser.parseKeyword("dim_numbers") || op.parser.parseEqual()) {
    return failure();
  }
  const ConvDimensionNumbersAttr numbers = ParseConvLayouts(op.parser);
  if (!numbers) {
    return failure();
  }
  op.state.addAttribute("dimension_numbers", numbers);
  return failure(
      op.parser.parseComma() || op.parser.parseKeyword("window") || op.parser.parseEqual() ||
      op.parser.parseCommaSeparatedList(Delimiter::Braces, [&] { return ParseWindowEntry(op); }));
}

void PrintConvolution(OpPrinter& op) {
  op.out << "(" << op->getOperands() << ") dim_numbers = ";
  PrintConvLayouts(op.out, op.Take<ConvDimensionNumbersAttr>("dimension_numbers"));

  const Window window = WindowOf(op);
  llvm::StringRef separator;
  auto entry = [&](llvm::StringRef name, llvm::StringRef keyword,
                   llvm::function_ref<void(const WindowDimension&)> print) {
    if (op.Take(name)) {
      op.out << std::exchange(separator, ", ") << keyword << " = [";
      llvm::interleaveComma(window, op.out, print);
      op.out << "]";
    }
  };
  op.out << ", window = {";
  entry("window_strides", "stride", [&](const auto& axis) { op.out << axis.stride; });
  entry("padding", "pad",
        [&](const auto& axis) { PrintDimensions(op.out, {axis.padding_low, axis.padding_high}); });
  entry("lhs_dilation", "lhs_dilate", [&](const auto& axis) { op.out << axis.base_dilation; });
  entry("rhs_dilation", "rhs_dilate", [&](const auto& axis) { op.out << axis.window_dilation; });
  entry("window_reversal", "reverse", [&](const auto& axis) { op.out << axis.reversed; });
  op.out << "}";
}

// = [0] x [1]
ParseResult ParseDimensionPair(mlir::AsmParser& parser, llvm::SmallVector<int64_t>& lhs,
                               llvm::SmallVector<int64_t>& rhs) {
  auto parse_list = [&](llvm::SmallVector<int64_t>& list) {
    return parser.parseCommaSeparatedList(Delimiter::Square,
                                          [&] { return parser.parseInteger(list.emplace_back()); });
  };
  return failure(parser.parseEqual() || parse_list(lhs) || parser.parseKeyword("x") ||
                 parse_list(rhs));
}

// stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [2] x [1]
ParseResult ParseDotGeneral(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  llvm::SmallVector<int64_t> lhs_batch;
  llvm::SmallVector<int64_t> rhs_batch;
  llvm::SmallVector<int64_t> lhs_contracting;
  llvm::SmallVector<int64_t> rhs_contracting;
  if (op.Operand() || parser.parseComma() || op.Operand() || parser.parseComma() ||
      (succeeded(parser.parseOptionalKeyword("batching_dims")) &&
       (ParseDimensionPair(parser, lhs_batch, rhs_batch) || parser.parseComma())) ||
      parser.parseKeyword("contracting_dims") ||
      ParseDimensionPair(parser, lhs_contracting, rhs_contracting)) {
    return failure();
  }
  op.state.addAttribute("dot_dimension_numbers",
                        DotDimensionNumbersAttr::get(parser.getContext(), lhs_batch, rhs_batch,
                                                     lhs_contracting, rhs_contracting));
  return op.OptionalKeywords();
}

void PrintDotGeneral(OpPrinter& op) {
  auto print_pair = [&](llvm::StringRef keyword, llvm::ArrayRef<int64_t> lhs,
                        llvm::ArrayRef<int64_t> rhs) {
    op.out << ", " << keyword << " = ";
    PrintDimensions(op.out, lhs);
    op.out << " x ";
    PrintDimensions(op.out, rhs);
  };
  const auto numbers = op.Take<DotDimensionNumbersAttr>("dot_dimension_numbers");
  op.out << " " << op->getOperands();
  if (!numbers.getLhsBatchingDimensions().empty()) {
    print_pair("batching_dims", numbers.getLhsBatchingDimensions(),
               numbers.getRhsBatchingDimensions());
  }
  print_pair("contracting_dims", numbers.getLhsContractingDimensions(),
             numbers.getRhsContractingDimensions());
  op.Keywords();
}

// check.expect_eq_const %a, dense<1> : tensor<i32>
ParseResult ParseExpectConstant(OpParser& op) {
  mlir::ElementsAttr value;
  return failure(op.Operand() || op.parser.parseComma() ||
                 op.parser.parseAttribute(value, "value", op.state.attributes) ||
                 op.OptionalKeywords() || op.parser.parseOptionalAttrDict(op.state.attributes) ||
                 op.parser.resolveOperand(op.operands[0], value.getType(), op.state.operands));
}

void PrintExpectConstant(OpPrinter& op) {
  op.out << " " << op.operand() << ", " << op.Take("value");
  op.Keywords();
  PrintAttributeDictionary(op);
}

// stablehlo.get_tuple_element %a[0]
ParseResult ParseGetTupleElement(OpParser& op) {
  mlir::IntegerAttr index;
  return failure(op.Operand() || op.parser.parseLSquare() ||
                 op.parser.parseAttribute(index, op.parser.getBuilder().getI32Type(), "index",
                                          op.state.attributes) ||
                 op.parser.parseRSquare());
}

void PrintGetTupleElement(OpPrinter& op) {
  op.out << " " << op.operand() << "[" << op.Take<mlir::IntegerAttr>("index").getInt() << "]";
}

// stablehlo.optimization_barrier %a, %b : T, U; or with `()` for no operands.
ParseResult ParseOptimizationBarrier(OpParser& op) {
  if (op.parser.parseOptionalAttrDict(op.state.attributes) || op.OperandsAndKeywords()) {
    return failure();
  }
  return op.operands.empty() ? failure(op.parser.parseLParen() || op.parser.parseRParen())
                             : op.Tail(TypeSyntax::kPairwise);
}

void PrintOptimizationBarrier(OpPrinter& op) {
  PrintAttributeDictionary(op);
  if (op->getNumOperands() == 0) {
    op.out << "()";
    return;
  }
  for (const mlir::NamedAttribute attribute : op->getAttrs()) {
    op.printed.push_back(attribute.getName());
  }
  op.out << " " << op->getOperands();
  op.Tail(TypeSyntax::kPairwise);
}

// stablehlo.return %a, %b : T, U; or nothing more for no operands.
ParseResult ParseReturn(OpParser& op) {
  if (op.OperandsAndKeywords()) {
    return failure();
  }
  return op.operands.empty() ? op.parser.parseOptionalAttrDict(op.state.attributes)
                             : op.Tail(TypeSyntax::kOperands);
}

void PrintReturn(OpPrinter& op) {
  if (op->getNumOperands() == 0) {
    PrintAttributeDictionary(op);
    return;
  }
  op.out << " " << op->getOperands();
  op.Tail(TypeSyntax::kOperands);
}

// stablehlo.reduce_precision %a, format = e5m10
ParseResult ParseReducePrecision(OpParser& op) {
  llvm::StringRef format;
  if (op.Operand() || op.parser.parseComma() || op.parser.parseKeyword("format") ||
      op.parser.parseEqual() || op.parser.parseKeyword(&format)) {
    return failure();
  }
  int32_t exponent = 0;
  int32_t mantissa = 0;
  if (!format.consume_front("e") || format.consumeInteger(kRadix, exponent) ||
      !format.consume_front("m") || format.getAsInteger(kRadix, mantissa)) {
    return op.parser.emitError(op.parser.getNameLoc(), "expected a format such as e5m10");
  }
  op.state.addAttribute("exponent_bits", op.parser.getBuilder().getI32IntegerAttr(exponent));
  op.state.addAttribute("mantissa_bits", op.parser.getBuilder().getI32IntegerAttr(mantissa));
  return success();
}

void PrintReducePrecision(OpPrinter& op) {
  op.out << " " << op.operand() << ", format = e"
         << op.Take<mlir::IntegerAttr>("exponent_bits").getInt() << "m"
         << op.Take<mlir::IntegerAttr>("mantissa_bits").getInt();
}

// stablehlo.slice %a [0:4, 1:9:2]
ParseResult ParseSlice(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  llvm::SmallVector<int64_t> starts;
  llvm::SmallVector<int64_t> limits;
  llvm::SmallVector<int64_t> strides;
  auto parse_range = [&] {
    strides.push_back(1);
    return failure(parser.parseInteger(starts.emplace_back()) || parser.parseColon() ||
                   parser.parseInteger(limits.emplace_back()) ||
                   (succeeded(parser.parseOptionalColon()) && parser.parseInteger(strides.back())));
  };
  if (op.Operand() || parser.parseCommaSeparatedList(Delimiter::Square, parse_range)) {
    return failure();
  }
  op.state.addAttribute("start_indices", parser.getBuilder().getDenseI64ArrayAttr(starts));
  op.state.addAttribute("limit_indices", parser.getBuilder().getDenseI64ArrayAttr(limits));
  op.state.addAttribute("strides", parser.getBuilder().getDenseI64ArrayAttr(strides));
  return success();
}

void PrintSlice(OpPrinter& op) {
  const llvm::ArrayRef<int64_t> starts = op.Take<mlir::DenseI64ArrayAttr>("start_indices");
  const llvm::ArrayRef<int64_t> limits = op.Take<mlir::DenseI64ArrayAttr>("limit_indices");
  const llvm::ArrayRef<int64_t> strides = op.Take<mlir::DenseI64ArrayAttr>("strides");
  op.out << " " << op.operand() << " [";
  for (size_t axis = 0; axis < starts.size(); ++axis) {
    op.out << (axis > 0 ? ", " : "") << starts[axis] << ":" << limits[axis];
    if (strides[axis] != 1) {
      op.out << ":" << strides[axis];
    }
  }
  op.out << "]";
}

// chlo.top_k(%a, k = 2)
ParseResult ParseTopK(OpParser& op) {
  return failure(op.parser.parseLParen() || op.OperandsAndKeywords() || op.parser.parseRParen());
}

void PrintTopK(OpPrinter& op) {
  op.out << "(" << op.operand();
  op.Keywords();
  op.out << ")";
}

}  // namespace

const Syntax syntax::kCompare = {ParseCompare, PrintCompare, TypeSyntax::kFunction};
const Syntax syntax::kComposite = {ParseComposite, PrintComposite, TypeSyntax::kFunction};
const Syntax syntax::kConstant = {ParseConstant, PrintConstant, TypeSyntax::kInHead};
const Syntax syntax::kConvolution = {ParseConvolution, PrintConvolution, TypeSyntax::kFunction};
const Syntax syntax::kCustomCall = {ParseCustomCall, PrintCustomCall, TypeSyntax::kFunction};
const Syntax syntax::kDotGeneral = {ParseDotGeneral, PrintDotGeneral, TypeSyntax::kFunction};
const Syntax syntax::kExpectConstant = {ParseExpectConstant, PrintExpectConstant,
                                        TypeSyntax::kInHead};
const Syntax syntax::kGetTupleElement = {ParseGetTupleElement, PrintGetTupleElement,
                                         TypeSyntax::kFunction};
const Syntax syntax::kOptimizationBarrier = {ParseOptimizationBarrier, PrintOptimizationBarrier,
                                             TypeSyntax::kInHead};
const Syntax syntax::kReducePrecision = {ParseReducePrecision, PrintReducePrecision,
                                         TypeSyntax::kSame};
const Syntax syntax::kReturn = {ParseReturn, PrintReturn, TypeSyntax::kInHead};
const Syntax syntax::kSlice = {ParseSlice, PrintSlice, TypeSyntax::kFunction};
const Syntax syntax::kTopK = {ParseTopK, PrintTopK, TypeSyntax::kArrow};

}  // namespace weir::stablehlo
