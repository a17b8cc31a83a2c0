// Ragged tensors, which travel as nested row splits and the innermost values.

#include "runtime/kernels/sparse/ragged.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/sparse/cross.h"

namespace weir::ops {
namespace {

constexpr std::string_view kSplitsType = "Tsplits: index = int64";

// The outputs are row splits, and last the values.
void SetRaggedOutputs(ShapeInference& op, const InferredShape& values) {
  op.SetAllOutputs({kUnknown});
  op.SetOutput(op.num_outputs() - 1, values);
}

void InferDense(ShapeInference& op) {
  const auto& kinds = op.Attr<std::vector<std::string>>("row_partition_types");
  const int64_t ragged_rank =
      std::ssize(kinds) - std::count(kinds.begin(), kinds.end(), "FIRST_DIM_SIZE");
  const InferredShape bounding = Join(InferredShape::OfRank(ragged_rank + 1), op.Input(1).From(1));
  op.SetOutput(0, op.Input(0).rank() == 1
                      ? Intersect(bounding, op.InputAsShape(0)).value_or(bounding)
                      : bounding);
}

void InferSparse(ShapeInference& op) {
  op.SetAllOutputs({kUnknown});
  op.SetOutput(0, {kUnknown, kUnknown});
}

void InferEncoded(ShapeInference& op) {
  op.SetOutput(0, InferredShape::OfRank(op.Attr<bool>("batched_input") ? 1 : 0));
}

}  // namespace

void RegisterRaggedOps(OpTable& table) {
  table.Add("RaggedTensorToTensor")
      .In("shape: Tshape, values: T, default_value: T, row_partition_tensors: "
          "num_row_partition_tensors * Tindex")
      .Out("result: T")
      .Attr("T: type, Tindex: index, Tshape: index, num_row_partition_tensors: int >= 1")
      .Attr("row_partition_types: list(string)")
      .Shape(InferDense)
      .Kernel(WEIR_KERNEL(MakeRaggedTensorToTensor));
  table.Add("RaggedTensorToSparse")
      .In("rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: T")
      .Out("sparse_indices: int64, sparse_values: T, sparse_dense_shape: int64")
      .Attr("RAGGED_RANK: int >= 1, T: type")
      .Attr(kSplitsType)
      .Shape(InferSparse)
      .Kernel(WEIR_KERNEL(MakeRaggedTensorToSparse));
  table.Add("RaggedGather")
      .In("params_nested_splits: PARAMS_RAGGED_RANK * Tsplits, params_dense_values: Tvalues, "
          "indices: Tindices")
      .Out("output_nested_splits: OUTPUT_RAGGED_RANK * Tsplits, output_dense_values: Tvalues")
      .Attr(
          "Tvalues: type, Tindices: index, PARAMS_RAGGED_RANK: int >= 1, OUTPUT_RAGGED_RANK: int "
          ">= 0")
      .Attr(kSplitsType)
      .Shape(
          [](ShapeInference& op) { SetRaggedOutputs(op, Join({kUnknown}, op.Input(1).From(1))); })
      .Kernel(WEIR_KERNEL(MakeRaggedGather));
  table.Add("RaggedRange")
      .In("starts: T, limits: T, deltas: T")
      .Out("rt_nested_splits: Tsplits, rt_dense_values: T")
      .Attr("T: {bfloat16, float, double, int32, int64} = int32")
      .Attr(kSplitsType)
      .Shape(OutputsOfRank(1))
      .Kernel(WEIR_KERNEL(MakeRaggedRange));
  table.Add("RaggedCross")
      .In("ragged_values: ragged_values_types, ragged_row_splits: ragged_splits_types")
      .In("sparse_indices: Nsparse * int64, sparse_values: sparse_values_types, sparse_shape: "
          "Nsparse * int64")
      .In("dense_inputs: dense_types")
      .Out("output_values: out_values_type, output_row_splits: out_row_splits_type")
      .Attr(
          "Nsparse: int >= 0, input_order: string, hashed_output: bool, num_buckets: int >= 0, "
          "hash_key: int")
      .Attr("ragged_values_types: list({int64, string}), ragged_splits_types: list({int32, int64})")
      .Attr("sparse_values_types: list({int64, string}), dense_types: list({int64, string})")
      .Attr("out_values_type: {int64, string}, out_row_splits_type: index")
      .Shape(OutputsOfRank(1))
      .Kernel(WEIR_KERNEL(MakeRaggedCross));

  table.Add("RaggedTensorToVariant")
      .In("rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: Tvalues")
      .Out("encoded_ragged: variant")
      .Attr("RAGGED_RANK: int >= 0, Tvalues: type, batched_input: bool")
      .Attr(kSplitsType)
      .Shape(InferEncoded)
      .Kernel(WEIR_KERNEL(MakeRaggedTensorToVariant));
  table.Add("RaggedTensorFromVariant")
      .In("encoded_ragged: variant")
      .Out("output_nested_splits: output_ragged_rank * Tsplits, output_dense_values: Tvalues")
      .Attr("input_ragged_rank: int >= -1, output_ragged_rank: int >= 0, Tvalues: type")
      .Attr(kSplitsType)
      .Shape([](ShapeInference& op) { SetRaggedOutputs(op, InferredShape()); })
      .Kernel(WEIR_KERNEL(MakeRaggedTensorFromVariant));
}

}  // namespace weir::ops
