// Sparse tensors, which travel as indices, values and a dense shape.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/sparse/cross.h"
#include "runtime/kernels/sparse/ctc.h"
#include "runtime/kernels/sparse/sets.h"
#include "runtime/kernels/sparse/sparse_layout.h"
#include "runtime/kernels/sparse/sparse_math.h"

namespace weir::ops {
namespace {

constexpr std::string_view kInput = "input_indices: int64, input_values: T, input_shape: int64";
constexpr std::string_view kPlainInput = "indices: int64, values: T, shape: int64";
constexpr std::string_view kOutput = "output_indices: int64, output_values: T, output_shape: int64";
constexpr std::string_view kPair =
    "a_indices: int64, a_values: T, a_shape: int64, b_indices: int64, b_values: T, b_shape: int64";

// The first outputs are `count` sparse tensors of this rank: their indices, values and shapes.
void SetSparseOutputs(ShapeInference& op, int64_t rank, int64_t count = 1) {
  for (int64_t i = 0; i < count; ++i) {
    op.SetOutput(i, {kUnknown, rank});
    op.SetOutput(count + i, {kUnknown});
    if (2 * count + i < op.num_outputs()) op.SetOutput(2 * count + i, {rank});
  }
}

void SparseOfAnyRank(ShapeInference& op) {
  SetSparseOutputs(op, kUnknown, std::max<int64_t>(op.num_outputs() / 3, 1));
}
void SparseLikeInput(ShapeInference& op) { SetSparseOutputs(op, op.Input(0).dim(1)); }
void SparseMatrix(ShapeInference& op) { SetSparseOutputs(op, 2); }
void SameAsValues(ShapeInference& op) { op.SetOutput(0, op.Input(1)); }

void InferFill(ShapeInference& op) {
  op.SetAllOutputs({kUnknown});
  op.SetOutput(0, Join({kUnknown}, op.Input(0).From(1)));
  op.SetOutput(3, op.Input(1));
}

void RegisterLayout(OpTable& table) {
  table.Add("SparseToDense")
      .In("sparse_indices: Tindices, output_shape: Tindices, sparse_values: T, default_value: T")
      .Out("dense: T")
      .Attr("validate_indices: bool = true, T: type, Tindices: index")
      .Shape(ShapeFromInput(1))
      .Kernel(WEIR_KERNEL(MakeSparseToDense));
  table.Add("SparseFillEmptyRows")
      .In("indices: int64, values: T, dense_shape: int64, default_value: T")
      .Out(
          "output_indices: int64, output_values: T, empty_row_indicator: bool, reverse_index_map: "
          "int64")
      .Attr("T: type")
      .Shape(InferFill)
      .Kernel(WEIR_KERNEL(MakeFillEmptyRows));
  table.Add("RaggedFillEmptyRows")
      .In("value_rowids: int64, values: T, nrows: int64, default_value: T")
      .Out(
          "output_value_rowids: int64, output_values: T, empty_row_indicator: bool, "
          "reverse_index_map: int64")
      .Attr("T: type")
      .Shape(InferFill)
      .Kernel(WEIR_KERNEL(MakeFillEmptyRows));
  table.Add("SparseReshape")
      .In("input_indices: int64, input_shape: int64, new_shape: int64")
      .Out("output_indices: int64, output_shape: int64")
      .Shape([](ShapeInference& op) {
        op.SetOutput(0, {op.Input(0).dim(0), op.Input(2).dim(0)});
        op.SetOutput(1, {op.Input(2).dim(0)});
      })
      .Kernel(WEIR_KERNEL(MakeSparseReshape));
  table.Add("SparseReorder")
      .In(kInput)
      .Out("output_indices: int64, output_values: T")
      .Attr("T: type")
      .Shape(SparseLikeInput)
      .Kernel(WEIR_KERNEL(MakeSparseReorder));
  table.Add("SparseConcat")
      .In("indices: N * int64, values: N * T, shapes: N * int64")
      .Out(kOutput)
      .Attr("concat_dim: int, N: int >= 2, T: type")
      .Shape(SparseOfAnyRank)
      .Kernel(WEIR_KERNEL(MakeSparseConcat));
  table.Add("SparseSlice")
      .In(kPlainInput)
      .In("start: int64, size: int64")
      .Out(kOutput)
      .Attr("T: type")
      .Shape(SparseLikeInput)
      .Kernel(WEIR_KERNEL(MakeSparseSlice));
  table.Add("SparseSplit")
      .In("split_dim: int64")
      .In(kPlainInput)
      .Out(
          "output_indices: num_split * int64, output_values: num_split * T, output_shape: "
          "num_split * int64")
      .Attr("num_split: int >= 1, T: type")
      .Shape(SparseOfAnyRank)
      .Kernel(WEIR_KERNEL(MakeSparseSplit));
}

void InferMatMul(ShapeInference& op) {
  op.SetOutput(0, {op.InputAsShape(2).dim(op.Attr<bool>("adjoint_a") ? 1 : 0),
                   op.Input(3).dim(op.Attr<bool>("adjoint_b") ? 0 : 1)});
}

void RegisterArithmetic(OpTable& table) {
  table.Add("SparseTensorDenseMatMul")
      .In("a_indices: Tindices, a_values: T, a_shape: int64, b: T")
      .Out("product: T")
      .Attr("T: type, Tindices: index = int64, adjoint_a: bool = false, adjoint_b: bool = false")
      .Shape(InferMatMul)
      .Kernel(WEIR_KERNEL(MakeSparseTensorDenseMatMul));
  table.Add("SparseTensorDenseAdd")
      .In("a_indices: Tindices, a_values: T, a_shape: Tindices, b: T")
      .Out("output: T")
      .Attr("T: numeric, Tindices: index")
      .Shape([](ShapeInference& op) { op.SetOutput(0, op.Input(3)); })
      .Kernel(WEIR_KERNEL(MakeSparseTensorDenseAdd));
  for (const std::string_view name :
       {"SparseDenseCwiseAdd", "SparseDenseCwiseMul", "SparseDenseCwiseDiv"}) {
    table.Add(name)
        .In("sp_indices: int64, sp_values: T, sp_shape: int64, dense: T")
        .Out("output: T")
        .Attr("T: numeric")
        .Shape(SameAsValues)
        .Kernel(WEIR_KERNEL(MakeSparseDenseCwise));
  }
  table.Add("SparseAdd")
      .In(kPair)
      .In("thresh: Treal")
      .Out("sum_indices: int64, sum_values: T, sum_shape: int64")
      .Attr("T: numeric, Treal: real")
      .Shape(SparseLikeInput)
      .Kernel(WEIR_KERNEL(MakeSparseAdd));
  for (const std::string_view name : {"SparseSparseMaximum", "SparseSparseMinimum"}) {
    table.Add(name)
        .In(kPair)
        .Out("output_indices: int64, output_values: T")
        .Attr("T: real")
        .Shape(SparseLikeInput)
        .Kernel(WEIR_KERNEL(MakeSparseSparseExtremum));
  }
  table.Add("SparseSoftmax")
      .In("sp_indices: int64, sp_values: T, sp_shape: int64")
      .Out("output: T")
      .Attr("T: floating")
      .Shape(SameAsValues)
      .Kernel(WEIR_KERNEL(MakeSparseSoftmax));
}

void RegisterReductions(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view dtypes) -> OpDef& {
    return table.Add(name)
        .In(kInput)
        .In("reduction_axes: int32")
        .Attr("keep_dims: bool = false")
        .Attr(dtypes)
        .Kernel(WEIR_KERNEL(MakeSparseReduce));
  };
  add("SparseReduceSum", "T: numeric").Out("output: T");
  add("SparseReduceMax", "T: real").Out("output: T");
  add("SparseReduceSumSparse", "T: numeric").Out(kOutput).Shape(SparseOfAnyRank);
  add("SparseReduceMaxSparse", "T: real").Out(kOutput).Shape(SparseOfAnyRank);

  const auto add_bincount = [&](std::string_view name, std::string_view inputs) -> OpDef& {
    return table.Add(name)
        .In(inputs)
        .In("size: Tidx, weights: T")
        .Out("output: T")
        .Attr("Tidx: index, T: {int32, int64, float, double}, binary_output: bool = false")
        .Kernel(WEIR_KERNEL(MakeRowBincount));
  };
  add_bincount("SparseBincount", "indices: int64, values: Tidx, dense_shape: int64");
  add_bincount("RaggedBincount", "splits: int64, values: Tidx").Shape(OutputsOfRank(2));
}

void RegisterCrosses(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view values) -> OpDef& {
    return table.Add(name)
        .In("indices: N * int64, values: sparse_types, shapes: N * int64, dense_inputs: "
            "dense_types")
        .Out("output_indices: int64")
        .Out(values)
        .Out("output_shape: int64")
        .Attr(
            "N: int >= 0, sparse_types: list({int64, string}), dense_types: list({int64, string})")
        .Shape(SparseMatrix)
        .Kernel(WEIR_KERNEL(MakeSparseCross));
  };
  add("SparseCross", "output_values: out_type")
      .Attr("hashed_output: bool, num_buckets: int >= 0, hash_key: int")
      .Attr("out_type: {int64, string}, internal_type: {int64, string}");
  add("SparseCrossV2", "output_values: string").In("sep: string");
  add("SparseCrossHashed", "output_values: int64")
      .In("num_buckets: int64, strong_hash: bool, salt: int64");
}

void RegisterSets(OpTable& table) {
  constexpr std::string_view kSetAttributes = "validate_indices: bool = true, T: {integer, string}";
  constexpr std::string_view kSparseSecond =
      "set2_indices: int64, set2_values: T, set2_shape: int64";
  const auto add = [&](std::string_view name, std::string_view first, std::string_view second) {
    table.Add(name)
        .In(first)
        .In(second)
        .Out("result_indices: int64, result_values: T, result_shape: int64")
        .Attr("set_operation: string")
        .Attr(kSetAttributes)
        .Shape(SparseOfAnyRank)
        .Kernel(WEIR_KERNEL(MakeSetOperation));
  };
  add("DenseToDenseSetOperation", "set1: T", "set2: T");
  add("DenseToSparseSetOperation", "set1: T", kSparseSecond);
  add("SparseToSparseSetOperation", "set1_indices: int64, set1_values: T, set1_shape: int64",
      kSparseSecond);
  table.Add("SetSize")
      .In("set_indices: int64, set_values: T, set_shape: int64")
      .Out("size: int32")
      .Attr(kSetAttributes)
      .Kernel(WEIR_KERNEL(MakeSetSize));
}

// The paths are followed by their log probabilities.
void InferDecoded(ShapeInference& op) {
  const int64_t paths = op.num_outputs() / 3;
  SetSparseOutputs(op, 2, paths);
  op.SetOutput(3 * paths, {op.Input(0).dim(1), paths});
}

void RegisterSequences(OpTable& table) {
  table.Add("EditDistance")
      .In("hypothesis_indices: int64, hypothesis_values: T, hypothesis_shape: int64")
      .In("truth_indices: int64, truth_values: T, truth_shape: int64")
      .Out("output: float")
      .Attr("normalize: bool = true, T: type")
      .Kernel(WEIR_KERNEL(MakeEditDistance));
  table.Add("CTCGreedyDecoder")
      .In("inputs: T, sequence_length: int32")
      .Out(
          "decoded_indices: int64, decoded_values: int64, decoded_shape: int64, log_probability: T")
      .Attr("merge_repeated: bool = false, blank_index: int = -1, T: {float, double} = float")
      .Shape(InferDecoded)
      .Kernel(WEIR_KERNEL(MakeCtcGreedyDecoder));
  table.Add("CTCBeamSearchDecoder")
      .In("inputs: T, sequence_length: int32")
      .Out("decoded_indices: top_paths * int64, decoded_values: top_paths * int64")
      .Out("decoded_shape: top_paths * int64, log_probability: T")
      .Attr(
          "beam_width: int >= 1, top_paths: int >= 1, merge_repeated: bool = true, T: {float, "
          "double} = float")
      .Shape(InferDecoded)
      .Kernel(WEIR_KERNEL(MakeCtcBeamSearchDecoder));
}

}  // namespace

void RegisterSparseOps(OpTable& table) {
  RegisterLayout(table);
  RegisterArithmetic(table);
  RegisterReductions(table);
  RegisterCrosses(table);
  RegisterSets(table);
  RegisterSequences(table);
}

}  // namespace weir::ops
