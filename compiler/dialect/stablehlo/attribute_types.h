// The types of the attributes that ops have.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTE_TYPES_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTE_TYPES_H_

#include <cstdint>

#include "compiler/dialect/stablehlo/attributes.h"
#include "compiler/dialect/stablehlo/op_table.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {

extern const AttributeType kI32, kI64, kU64, kReal, kFlag, kUnit, kString, kSymbol;
extern const AttributeType kIntegers, kFlags, kMatrix, kElements, kList, kDictionary, kAnything;
extern const AttributeType kDirection, kCompareType, kFftType, kRngAlgorithm, kRngDistribution;
extern const AttributeType kTransposeKind, kPrecisions, kDotAlgorithm, kAccuracy, kChannel;
extern const AttributeType kGatherNumbers, kScatterNumbers, kDotNumbers, kConvNumbers, kShardy;

// `[1, 2, 3]`
mlir::FailureOr<llvm::SmallVector<int64_t>> ParseDimensions(mlir::AsmParser& parser);
void PrintDimensions(mlir::AsmPrinter& printer, llvm::ArrayRef<int64_t> dimensions);

// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`. The parser returns null on failure.
ConvDimensionNumbersAttr ParseConvLayouts(mlir::AsmParser& parser);
void PrintConvLayouts(mlir::AsmPrinter& printer, ConvDimensionNumbersAttr numbers);

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTE_TYPES_H_
