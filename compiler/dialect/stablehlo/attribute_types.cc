#include "compiler/dialect/stablehlo/attribute_types.h"

#include <cstdint>
#include <optional>

#include "compiler/dialect/stablehlo/attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace weir::stablehlo {
namespace {

using mlir::AsmParser;
using mlir::AsmPrinter;
using mlir::Attribute;

template <typename T>
bool Is(Attribute attribute) {
  return llvm::isa<T>(attribute);
}

bool IsAnything(Attribute /*attribute*/) { return true; }

template <int kWidth>
bool IsInteger(Attribute attribute) {
  auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute);
  return integer && integer.getType().isSignlessInteger(kWidth);
}

bool IsU64(Attribute attribute) {
  auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute);
  return integer && integer.getType().isUnsignedInteger(64);
}

bool IsMatrix(Attribute attribute) {
  auto matrix = llvm::dyn_cast<mlir::DenseIntElementsAttr>(attribute);
  return matrix && matrix.getElementType().isSignlessInteger(64);
}

bool IsPrecisions(Attribute attribute) {
  auto list = llvm::dyn_cast<mlir::ArrayAttr>(attribute);
  return list && list.size() <= 2 && llvm::all_of(list, Is<PrecisionAttr>);
}

Attribute ParseAs(AsmParser& parser, mlir::Type type) {
  Attribute value;
  return mlir::succeeded(parser.parseAttribute(value, type)) ? value : Attribute();
}

Attribute ParseI64(AsmParser& parser) { return ParseAs(parser, parser.getBuilder().getI64Type()); }
Attribute ParseF64(AsmParser& parser) { return ParseAs(parser, parser.getBuilder().getF64Type()); }
Attribute ParseFlag(AsmParser& parser) { return ParseAs(parser, {}); }
Attribute ParseU64(AsmParser& parser) {
  return ParseAs(parser, parser.getBuilder().getIntegerType(64, /*isSigned=*/false));
}

void PrintBare(AsmPrinter& printer, Attribute value) { printer.printAttributeWithoutType(value); }

Attribute ParseIntegers(AsmParser& parser) {
  auto values = ParseDimensions(parser);
  return mlir::succeeded(values) ? parser.getBuilder().getDenseI64ArrayAttr(*values) : Attribute();
}

void PrintIntegers(AsmPrinter& printer, Attribute value) {
  PrintDimensions(printer, llvm::cast<mlir::DenseI64ArrayAttr>(value));
}

template <typename EnumAttr>
Attribute ParseEnum(AsmParser& parser) {
  return EnumAttr::parse(parser, {});
}

template <typename EnumAttr>
void PrintEnum(AsmPrinter& printer, Attribute value) {
  printer << stringifyEnum(llvm::cast<EnumAttr>(value).getValue());
}

template <typename EnumAttr>
constexpr AttributeType EnumType(const char* description) {
  return {description, Is<EnumAttr>, ParseEnum<EnumAttr>, PrintEnum<EnumAttr>};
}

Attribute ParsePrecisions(AsmParser& parser) {
  llvm::SmallVector<Attribute> precisions;
  auto parse_one = [&] {
    precisions.push_back(ParseEnum<PrecisionAttr>(parser));
    return mlir::success(precisions.back() != nullptr);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parse_one)) {
    return {};
  }
  return parser.getBuilder().getArrayAttr(precisions);
}

void PrintPrecisions(AsmPrinter& printer, Attribute value) {
  printer << "[";
  llvm::interleaveComma(llvm::cast<mlir::ArrayAttr>(value), printer,
                        [&](Attribute one) { PrintEnum<PrecisionAttr>(printer, one); });
  printer << "]";
}

Attribute ParseAlgorithm(AsmParser& parser) { return DotAlgorithmAttr::parse(parser, {}); }

void PrintAlgorithm(AsmPrinter& printer, Attribute value) {
  llvm::cast<DotAlgorithmAttr>(value).print(printer);
}

// One of a convolution's three layouts: where its two lettered dimensions and its spatial ones are.
struct Layout {
  int64_t first = -1;
  int64_t second = -1;
  llvm::SmallVector<int64_t> spatial;
};

std::optional<Layout> ParseLayout(AsmParser& parser, llvm::StringRef first,
                                  llvm::StringRef second) {
  Layout layout;
  llvm::SmallVector<std::pair<int64_t, int64_t>> spatial;  // Spatial number and position.
  int64_t position = -1;
  auto parse_one = [&]() -> mlir::ParseResult {
    ++position;
    if (layout.first < 0 && mlir::succeeded(parser.parseOptionalKeyword(first))) {
      layout.first = position;
      return mlir::success();
    }
    if (layout.second < 0 && mlir::succeeded(parser.parseOptionalKeyword(second))) {
      layout.second = position;
      return mlir::success();
    }
    return parser.parseInteger(spatial.emplace_back(0, position).first);
  };
  const llvm::SMLoc location = parser.getCurrentLocation();
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parse_one)) {
    return std::nullopt;
  }

  const auto count = static_cast<int64_t>(spatial.size());
  layout.spatial.assign(count, -1);
  for (auto [number, where] : spatial) {
    if (number >= 0 && number < count) {
      layout.spatial[number] = where;
    }
  }
  if (layout.first < 0 || layout.second < 0 || llvm::is_contained(layout.spatial, -1)) {
    parser.emitError(location) << "expected '" << first << "', '" << second
                               << "' and spatial dimensions counted from 0, once each";
    return std::nullopt;
  }
  return layout;
}

void PrintLayout(AsmPrinter& printer, llvm::StringRef letters, int64_t first, int64_t second,
                 llvm::ArrayRef<int64_t> spatial) {
  printer << "[";
  for (int64_t position = 0; position < static_cast<int64_t>(spatial.size()) + 2; ++position) {
    printer << (position > 0 ? ", " : "");
    if (position == first || position == second) {
      printer << letters[position == first ? 0 : 1];
    } else {
      printer << llvm::find(spatial, position) - spatial.begin();
    }
  }
  printer << "]";
}

}  // namespace

const AttributeType kI32 = {"an i32", IsInteger<32>};
const AttributeType kI64 = {"an i64", IsInteger<64>, ParseI64, PrintBare};
const AttributeType kU64 = {"a ui64", IsU64, ParseU64, PrintBare};
const AttributeType kReal = {"a float", Is<mlir::FloatAttr>, ParseF64, PrintBare};
const AttributeType kFlag = {"true or false", Is<mlir::BoolAttr>, ParseFlag, PrintBare};
const AttributeType kUnit = {"a unit attribute", Is<mlir::UnitAttr>};
const AttributeType kString = {"a string", Is<mlir::StringAttr>};
const AttributeType kSymbol = {"a symbol", Is<mlir::FlatSymbolRefAttr>};
const AttributeType kIntegers = {"an array<i64>", Is<mlir::DenseI64ArrayAttr>, ParseIntegers,
                                 PrintIntegers};
const AttributeType kFlags = {"an array<i1>", Is<mlir::DenseBoolArrayAttr>};
const AttributeType kMatrix = {"a dense tensor of i64", IsMatrix};
const AttributeType kElements = {"a tensor", Is<mlir::ElementsAttr>};
const AttributeType kList = {"a list", Is<mlir::ArrayAttr>};
const AttributeType kDictionary = {"a dictionary", Is<mlir::DictionaryAttr>};
const AttributeType kAnything = {"anything", IsAnything};
const AttributeType kDirection = EnumType<ComparisonDirectionAttr>("a comparison direction");
const AttributeType kCompareType = EnumType<ComparisonTypeAttr>("a comparison type");
const AttributeType kFftType = EnumType<FftTypeAttr>("an FFT type");
const AttributeType kRngAlgorithm = EnumType<RngAlgorithmAttr>("a random algorithm");
const AttributeType kRngDistribution = EnumType<RngDistributionAttr>("a random distribution");
const AttributeType kTransposeKind = EnumType<TransposeKindAttr>("a kind of transpose");
const AttributeType kPrecisions = {"a list of at most two precisions", IsPrecisions,
                                   ParsePrecisions, PrintPrecisions};
const AttributeType kDotAlgorithm = {"a #stablehlo.dot_algorithm", Is<DotAlgorithmAttr>,
                                     ParseAlgorithm, PrintAlgorithm};
const AttributeType kAccuracy = {"a #stablehlo.result_accuracy", Is<ResultAccuracyAttr>};
const AttributeType kChannel = {"a #stablehlo.channel_handle", Is<ChannelHandleAttr>};
const AttributeType kGatherNumbers = {"a #stablehlo.gather", Is<GatherDimensionNumbersAttr>};
const AttributeType kScatterNumbers = {"a #stablehlo.scatter", Is<ScatterDimensionNumbersAttr>};
const AttributeType kDotNumbers = {"a #stablehlo.dot", Is<DotDimensionNumbersAttr>};
const AttributeType kConvNumbers = {"a #stablehlo.conv", Is<ConvDimensionNumbersAttr>};
const AttributeType kShardy = {"an attribute of sdy", Is<mlir::OpaqueAttr>};

mlir::FailureOr<llvm::SmallVector<int64_t>> ParseDimensions(AsmParser& parser) {
  llvm::SmallVector<int64_t> dimensions;
  auto parse_one = [&] { return parser.parseInteger(dimensions.emplace_back()); };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parse_one)) {
    return mlir::failure();
  }
  return dimensions;
}

void PrintDimensions(AsmPrinter& printer, llvm::ArrayRef<int64_t> dimensions) {
  printer << "[";
  llvm::interleaveComma(dimensions, printer);
  printer << "]";
}

ConvDimensionNumbersAttr ParseConvLayouts(AsmParser& parser) {
  const std::optional<Layout> input = ParseLayout(parser, "b", "f");
  if (!input || parser.parseKeyword("x")) {
    return {};
  }
  const std::optional<Layout> kernel = ParseLayout(parser, "i", "o");
  if (!kernel || parser.parseArrow()) {
    return {};
  }
  const std::optional<Layout> output = ParseLayout(parser, "b", "f");
  if (!output) {
    return {};
  }
  return ConvDimensionNumbersAttr::get(
      parser.getContext(), input->first, input->second, input->spatial, kernel->first,
      kernel->second, kernel->spatial, output->first, output->second, output->spatial);
}

void PrintConvLayouts(AsmPrinter& printer, ConvDimensionNumbersAttr numbers) {
  PrintLayout(printer, "bf", numbers.getInputBatchDimension(), numbers.getInputFeatureDimension(),
              numbers.getInputSpatialDimensions());
  printer << "x";
  PrintLayout(printer, "io", numbers.getKernelInputFeatureDimension(),
              numbers.getKernelOutputFeatureDimension(), numbers.getKernelSpatialDimensions());
  printer << "->";
  PrintLayout(printer, "bf", numbers.getOutputBatchDimension(), numbers.getOutputFeatureDimension(),
              numbers.getOutputSpatialDimensions());
}

}  // namespace weir::stablehlo
