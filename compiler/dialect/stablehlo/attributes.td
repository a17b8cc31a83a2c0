// The attributes, enumerations and types of StableHLO.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def StablehloDialect : Dialect {
  let name = "stablehlo";
  let cppNamespace = "::weir::stablehlo";
}

def TokenType : TypeDef<StablehloDialect, "Token"> {
  let summary = "An opaque value that orders side effects";
  let mnemonic = "token";
}

def FutureType : TypeDef<StablehloDialect, "Future"> {
  let summary = "The results of an op that async_start has begun";
  let mnemonic = "future";
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$types);
  let assemblyFormat = "`<` $types `>`";
}

class Enumeration<list<string> cases>
    : I32Enum<NAME, NAME, !foreach(i, !range(cases), I32EnumCase<cases[i], i>)> {
  let cppNamespace = StablehloDialect.cppNamespace;
}

def ComparisonDirection : Enumeration<["EQ", "NE", "GE", "GT", "LE", "LT"]>;
def ComparisonType : Enumeration<["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"]>;
def FftType : Enumeration<["FFT", "IFFT", "RFFT", "IRFFT"]>;
def Precision : Enumeration<["DEFAULT", "HIGH", "HIGHEST"]>;
def RngAlgorithm : Enumeration<["DEFAULT", "THREE_FRY", "PHILOX"]>;
def RngDistribution : Enumeration<["UNIFORM", "NORMAL"]>;
def TransposeKind : Enumeration<["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]>;
def ResultAccuracyMode : Enumeration<["DEFAULT", "HIGHEST", "TOLERANCE"]>;

def ComparisonDirectionAttr : EnumAttr<StablehloDialect, ComparisonDirection, "comparison_direction">;
def ComparisonTypeAttr : EnumAttr<StablehloDialect, ComparisonType, "comparison_type">;
def FftTypeAttr : EnumAttr<StablehloDialect, FftType, "fft_type">;
def PrecisionAttr : EnumAttr<StablehloDialect, Precision, "precision">;
def RngAlgorithmAttr : EnumAttr<StablehloDialect, RngAlgorithm, "rng_algorithm">;
def RngDistributionAttr : EnumAttr<StablehloDialect, RngDistribution, "rng_distribution">;
def TransposeKindAttr : EnumAttr<StablehloDialect, TransposeKind, "transpose">;
def ResultAccuracyModeAttr : EnumAttr<StablehloDialect, ResultAccuracyMode, "result_accuracy_mode"> {
  let assemblyFormat = "`<` $value `>`";
}

// An attribute written `<field = value, ...>`, where a field left out is empty or zero.
class Record<string name, string keyword> : AttrDef<StablehloDialect, name> {
  let mnemonic = keyword;
  let assemblyFormat = "`<` struct(params) `>`";
}

class DimensionList : ArrayRefParameter<"int64_t"> {
  let parser = "ParseDimensions($_parser)";
  let printer = "PrintDimensions($_printer, $_self)";
}

def RequiredDimensions : DimensionList;

def Dimensions : DimensionList {
  let defaultValue = "::llvm::SmallVector<int64_t>()";
  let comparator = "$_lhs.equals($_rhs)";
}

def Dimension : DefaultValuedParameter<"int64_t", "0">;

def GatherDimensionNumbers : Record<"GatherDimensionNumbers", "gather"> {
  let parameters = (ins
    Dimensions:$offset_dims,
    Dimensions:$collapsed_slice_dims,
    Dimensions:$operand_batching_dims,
    Dimensions:$start_indices_batching_dims,
    Dimensions:$start_index_map,
    Dimension:$index_vector_dim);
}

def ScatterDimensionNumbers : Record<"ScatterDimensionNumbers", "scatter"> {
  let parameters = (ins
    Dimensions:$update_window_dims,
    Dimensions:$inserted_window_dims,
    Dimensions:$input_batching_dims,
    Dimensions:$scatter_indices_batching_dims,
    Dimensions:$scatter_dims_to_operand_dims,
    Dimension:$index_vector_dim);
}

def DotDimensionNumbers : Record<"DotDimensionNumbers", "dot"> {
  let parameters = (ins
    Dimensions:$lhs_batching_dimensions,
    Dimensions:$rhs_batching_dimensions,
    Dimensions:$lhs_contracting_dimensions,
    Dimensions:$rhs_contracting_dimensions);
}

def DotAlgorithm : Record<"DotAlgorithm", "dot_algorithm"> {
  let parameters = (ins
    "::mlir::Type":$lhs_precision_type,
    "::mlir::Type":$rhs_precision_type,
    "::mlir::Type":$accumulation_type,
    "int64_t":$lhs_component_count,
    "int64_t":$rhs_component_count,
    "int64_t":$num_primitive_operations,
    "bool":$allow_imprecise_accumulation);
}

def ChannelHandle : Record<"ChannelHandle", "channel_handle"> {
  let parameters = (ins "int64_t":$handle, "int64_t":$type);
}

def OutputOperandAlias : Record<"OutputOperandAlias", "output_operand_alias"> {
  let parameters = (ins
    RequiredDimensions:$output_tuple_indices,
    "int64_t":$operand_index,
    RequiredDimensions:$operand_tuple_indices);
}

def ConvDimensionNumbers : AttrDef<StablehloDialect, "ConvDimensionNumbers"> {
  let summary = "The layouts of a convolution, written `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`";
  let mnemonic = "conv";
  let parameters = (ins
    "int64_t":$input_batch_dimension,
    "int64_t":$input_feature_dimension,
    Dimensions:$input_spatial_dimensions,
    "int64_t":$kernel_input_feature_dimension,
    "int64_t":$kernel_output_feature_dimension,
    Dimensions:$kernel_spatial_dimensions,
    "int64_t":$output_batch_dimension,
    "int64_t":$output_feature_dimension,
    Dimensions:$output_spatial_dimensions);
  let hasCustomAssemblyFormat = 1;
}

// A tolerance is held as the bits of a double, which can be hashed.
def Tolerance : DefaultValuedParameter<"uint64_t", "0"> {
  let parser = "ParseTolerance($_parser)";
  let printer = "$_printer.printFloat(::llvm::APFloat(::llvm::bit_cast<double>($_self)))";
}

def ResultAccuracy : Record<"ResultAccuracy", "result_accuracy"> {
  let summary = "How accurate a transcendental function is asked to be";
  let parameters = (ins
    Tolerance:$atol,
    Tolerance:$rtol,
    DefaultValuedParameter<"int64_t", "0">:$ulps,
    "::mlir::Attribute":$mode);
}
