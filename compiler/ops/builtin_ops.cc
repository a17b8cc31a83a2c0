#include "compiler/ops/builtin_ops.h"

#include <string_view>

#include "compiler/ops/op_table.h"

namespace weir::ops {

// Each is defined in the file of its name.
void RegisterActivationOps(OpTable& table);
void RegisterArithmeticOps(OpTable& table);
void RegisterAudioOps(OpTable& table);
void RegisterBinningOps(OpTable& table);
void RegisterBitwiseOps(OpTable& table);
void RegisterBlockOps(OpTable& table);
void RegisterCheckpointOps(OpTable& table);
void RegisterCollectiveOps(OpTable& table);
void RegisterComparisonOps(OpTable& table);
void RegisterConcatenationOps(OpTable& table);
void RegisterContainerOps(OpTable& table);
void RegisterControlFlowOps(OpTable& table);
void RegisterConversionOps(OpTable& table);
void RegisterConvolutionOps(OpTable& table);
void RegisterDiagnosticOps(OpTable& table);
void RegisterDiagonalOps(OpTable& table);
void RegisterFourierOps(OpTable& table);
void RegisterGeneratorOps(OpTable& table);
void RegisterHostForms(OpTable& table);
void RegisterIdentityOps(OpTable& table);
void RegisterImageCodecOps(OpTable& table);
void RegisterImageColorOps(OpTable& table);
void RegisterImageResizeOps(OpTable& table);
void RegisterIndexArithmeticOps(OpTable& table);
void RegisterIndexingOps(OpTable& table);
void RegisterLayoutOps(OpTable& table);
void RegisterLinearAlgebraOps(OpTable& table);
void RegisterLiteQuantizationOps(OpTable& table);
void RegisterLiteRecurrenceOps(OpTable& table);
void RegisterLookupOps(OpTable& table);
void RegisterMatrixProductOps(OpTable& table);
void RegisterNormalizationOps(OpTable& table);
void RegisterPaddingOps(OpTable& table);
void RegisterParsingOps(OpTable& table);
void RegisterPoolingOps(OpTable& table);
void RegisterRaggedOps(OpTable& table);
void RegisterRandomOps(OpTable& table);
void RegisterRangeQuantizationOps(OpTable& table);
void RegisterRankingOps(OpTable& table);
void RegisterRecurrentCellOps(OpTable& table);
void RegisterReductionOps(OpTable& table);
void RegisterReplicationOps(OpTable& table);
void RegisterSelectionOps(OpTable& table);
void RegisterShapeOps(OpTable& table);
void RegisterSlicingOps(OpTable& table);
void RegisterSoftmaxOps(OpTable& table);
void RegisterSparseOps(OpTable& table);
void RegisterStringOps(OpTable& table);
void RegisterTensorListOps(OpTable& table);
void RegisterTpuOps(OpTable& table);
void RegisterTranscendentalOps(OpTable& table);
void RegisterUniformQuantizationOps(OpTable& table);
void RegisterValidationOps(OpTable& table);
void RegisterVariableOps(OpTable& table);

OpTable MakeBuiltinOps() {
  OpTable table;
  const auto add = [&](std::string_view family, void (*register_ops)(OpTable&)) {
    table.BeginFamily(family);
    register_ops(table);
  };

  // A family that extends an op comes after the one that defines it.
  add("Constants and identities", RegisterIdentityOps);
  add("Shapes", RegisterShapeOps);
  add("Arithmetic", RegisterArithmeticOps);
  add("Transcendental functions", RegisterTranscendentalOps);
  add("Activations", RegisterActivationOps);
  add("Checkpoints", RegisterCheckpointOps);
  add("Comparisons and logic", RegisterComparisonOps);
  add("Bitwise operations", RegisterBitwiseOps);
  add("Conversions", RegisterConversionOps);
  add("Reductions and scans", RegisterReductionOps);
  add("Ranking and searching", RegisterRankingOps);
  add("Segments and bins", RegisterBinningOps);
  add("Generators", RegisterGeneratorOps);
  add("Layout", RegisterLayoutOps);
  add("Joining and splitting", RegisterConcatenationOps);
  add("Slices", RegisterSlicingOps);
  add("Padding", RegisterPaddingOps);
  add("Gathers and scatters", RegisterIndexingOps);
  add("Blocks and patches", RegisterBlockOps);
  add("Diagonals", RegisterDiagonalOps);
  add("Index arithmetic", RegisterIndexArithmeticOps);
  add("Validation", RegisterValidationOps);
  add("Matrix products", RegisterMatrixProductOps);
  add("Convolutions", RegisterConvolutionOps);
  add("Pooling", RegisterPoolingOps);
  add("Biases and normalisation", RegisterNormalizationOps);
  add("Softmax and losses", RegisterSoftmaxOps);
  add("Recurrent cells", RegisterRecurrentCellOps);
  add("Linear algebra", RegisterLinearAlgebraOps);
  add("Fourier transforms", RegisterFourierOps);
  add("Image geometry", RegisterImageResizeOps);
  add("Image colour", RegisterImageColorOps);
  add("Image files", RegisterImageCodecOps);
  add("Audio", RegisterAudioOps);
  add("Random numbers", RegisterRandomOps);
  add("Quantisation by range", RegisterRangeQuantizationOps);
  add("Quantisation by scale", RegisterUniformQuantizationOps);
  add("Quantised arithmetic of TensorFlow Lite", RegisterLiteQuantizationOps);
  add("Recurrent layers of TensorFlow Lite", RegisterLiteRecurrenceOps);
  add("Control flow", RegisterControlFlowOps);
  add("Shardings and collectives", RegisterReplicationOps);
  add("Tensor lists", RegisterTensorListOps);
  add("Filters, sorted segments and boxes", RegisterSelectionOps);
  add("Sparse tensors", RegisterSparseOps);
  add("Ragged tensors", RegisterRaggedOps);
  add("Strings", RegisterStringOps);
  add("Records", RegisterParsingOps);
  add("Variables", RegisterVariableOps);
  add("Collectives", RegisterCollectiveOps);
  add("Lookup tables", RegisterLookupOps);
  add("Arrays, stacks and optionals", RegisterContainerOps);
  add("Assertions and printing", RegisterDiagnosticOps);
  add("The TPU bridge", RegisterTpuOps);
  RegisterHostForms(table);
  return table;
}

const OpTable& BuiltinOps() {
  static const OpTable* const table = new OpTable(MakeBuiltinOps());
  return *table;
}

}  // namespace weir::ops
