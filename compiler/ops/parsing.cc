// Ops that parse records: tf.Example, tf.SequenceExample, TensorProto and CSV.

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/text.h"
#include "runtime/kernels/text/conversion.h"
#include "runtime/kernels/text/example.h"
#include "runtime/kernels/text/tensor_proto.h"

namespace weir::ops {
namespace {

// States the shapes of the outputs in their order.
class OutputShapes {
 public:
  explicit OutputShapes(ShapeInference& op) : op_(op), batch_(op.Input(0)) {}

  // `steps` is the number of axes between the batch and a feature: one in a feature list.
  void SparseAndDense(const std::string& prefix, int64_t steps) {
    const int64_t rank = batch_.is_ranked() ? batch_.rank() + steps + 1 : kUnknown;
    const int64_t count = ListSize(prefix + "sparse_types");
    Repeat(count, {kUnknown, rank});
    Repeat(count, {kUnknown});
    Repeat(count, {rank});
    for (const PartialShape& shape : op_.Attr<std::vector<PartialShape>>(prefix + "dense_shapes")) {
      Repeat(1, Join(Join(batch_, InferredShape::OfRank(steps)), shape));
    }
  }

  void Lengths() { Repeat(ListSize("feature_list_dense_types"), batch_); }

  // Each has its values, and row splits for the batch and each axis of steps.
  void Ragged(const std::string& prefix, int64_t steps) {
    Repeat(ListSize(prefix + "ragged_value_types") * (steps + 2), {kUnknown});
  }

 private:
  int64_t ListSize(std::string_view name) const {
    return op_.attributes().Has(name) ? std::ssize(op_.Attr<std::vector<DType>>(name)) : 0;
  }

  void Repeat(int64_t count, const InferredShape& shape) {
    for (int64_t i = 0; i < count && next_ < op_.num_outputs(); ++i) op_.SetOutput(next_++, shape);
  }

  ShapeInference& op_;
  InferredShape batch_;
  int64_t next_ = 0;
};

void InferExample(ShapeInference& op) {
  OutputShapes outputs(op);
  outputs.SparseAndDense("", 0);
  outputs.Ragged("", 0);
}

void InferSequenceExample(ShapeInference& op) {
  OutputShapes outputs(op);
  outputs.SparseAndDense("context_", 0);
  outputs.Ragged("context_", 0);
  outputs.SparseAndDense("feature_list_", 1);
  outputs.Lengths();
  outputs.Ragged("feature_list_", 1);
}

constexpr std::string_view kFeatureTypes = ": list({float, int64, string})";

// The outputs and attributes of sparse features. `count` names the attribute that counts them.
void AddSparse(OpDef& def, std::string_view prefix, std::string_view count,
               std::string_view fallback) {
  def.Out(StrCat(prefix, "sparse_indices: ", count, " * int64"))
      .Out(StrCat(prefix, "sparse_values: ", prefix, "sparse_types"))
      .Out(StrCat(prefix, "sparse_shapes: ", count, " * int64"))
      .Attr(StrCat(count, ": int >= 0", fallback.empty() ? "" : " = 0"))
      .Attr(StrCat(prefix, "sparse_types", kFeatureTypes, fallback));
}

void AddDense(OpDef& def, std::string_view prefix, std::string_view dtypes,
              std::string_view fallback) {
  def.Out(StrCat(prefix, "dense_values: ", dtypes))
      .Attr(StrCat(dtypes, kFeatureTypes, fallback))
      .Attr(StrCat(prefix, "dense_shapes: list(shape)", fallback));
}

void AddRagged(OpDef& def, std::string_view prefix, std::string_view splits,
               std::string_view fallback) {
  def.Out(StrCat(prefix, "ragged_values: ", prefix, "ragged_value_types"))
      .Out(StrCat(prefix, splits, ": ", prefix, "ragged_split_types"))
      .Attr(StrCat(prefix, "ragged_value_types", kFeatureTypes, fallback))
      .Attr(StrCat(prefix, "ragged_split_types: list({int32, int64})", fallback));
}

OpDef& AddExampleOp(OpTable& table, std::string_view name, std::string_view sparse_count) {
  OpDef& def = table.Add(name).In("serialized: string").Shape(InferExample);
  AddSparse(def, "", sparse_count, "");
  AddDense(def, "", "Tdense", "");
  return def;
}

void RegisterExamples(OpTable& table) {
  AddExampleOp(table, "ParseExample", "Nsparse")
      .In("names: string, sparse_keys: Nsparse * string, dense_keys: Ndense * string, "
          "dense_defaults: Tdense")
      .Attr("Ndense: int >= 0")
      .Kernel(WEIR_KERNEL(MakeParseExample));
  AddExampleOp(table, "ParseSingleExample", "num_sparse")
      .In("dense_defaults: Tdense")
      .Attr("sparse_keys: list(string), dense_keys: list(string)")
      .Kernel(WEIR_KERNEL(MakeParseSingleExample));
  OpDef& with_ragged = AddExampleOp(table, "ParseExampleV2", "num_sparse")
                           .In("names: string, sparse_keys: string, dense_keys: string, "
                               "ragged_keys: string, dense_defaults: Tdense")
                           .Kernel(WEIR_KERNEL(MakeParseExample));
  AddRagged(with_ragged, "", "ragged_row_splits", "");
}

OpDef& AddSequenceOp(OpTable& table, std::string_view name) {
  constexpr std::string_view kEmpty = " = []";
  const bool has_ragged = name.ends_with("V2");
  OpDef& def = table.Add(name)
                   .In("serialized: string")
                   .Attr("Nfeature_list_dense: int >= 0 = 0")
                   .Shape(InferSequenceExample);
  AddSparse(def, "context_", "Ncontext_sparse", kEmpty);
  AddDense(def, "context_", "Tcontext_dense", kEmpty);
  if (has_ragged) AddRagged(def, "context_", "ragged_row_splits", kEmpty);
  AddSparse(def, "feature_list_", "Nfeature_list_sparse", kEmpty);
  AddDense(def, "feature_list_", "feature_list_dense_types", kEmpty);
  if (name != "ParseSingleSequenceExample")
    def.Out("feature_list_dense_lengths: Nfeature_list_dense * int64");
  if (!has_ragged) return def.Attr("Ncontext_dense: int >= 0 = 0");
  AddRagged(def, "feature_list_", "ragged_outer_splits", kEmpty);
  return def.Out("feature_list_ragged_inner_splits: feature_list_ragged_split_types");
}

void RegisterSequenceExamples(OpTable& table) {
  AddSequenceOp(table, "ParseSequenceExample")
      .In("debug_name: string, context_dense_defaults: Tcontext_dense")
      .Attr("feature_list_dense_missing_assumed_empty: list(string)")
      .Attr("context_sparse_keys: list(string), context_dense_keys: list(string)")
      .Attr("feature_list_sparse_keys: list(string), feature_list_dense_keys: list(string)")
      .Kernel(WEIR_KERNEL(MakeParseSequenceExample));
  AddSequenceOp(table, "ParseSequenceExampleV2")
      .In("debug_name: string")
      .In("context_sparse_keys: string, context_dense_keys: string, context_ragged_keys: string")
      .In("feature_list_sparse_keys: string, feature_list_dense_keys: string")
      .In("feature_list_ragged_keys: string, feature_list_dense_missing_assumed_empty: bool")
      .In("context_dense_defaults: Tcontext_dense")
      .Kernel(WEIR_KERNEL(MakeParseSequenceExampleV2));
  AddSequenceOp(table, "ParseSingleSequenceExample")
      .In("feature_list_dense_missing_assumed_empty: string")
      .In("context_sparse_keys: Ncontext_sparse * string, context_dense_keys: Ncontext_dense * "
          "string")
      .In("feature_list_sparse_keys: Nfeature_list_sparse * string")
      .In("feature_list_dense_keys: Nfeature_list_dense * string")
      .In("context_dense_defaults: Tcontext_dense, debug_name: string")
      .Kernel(WEIR_KERNEL(MakeParseSingleSequenceExample));
}

}  // namespace

void RegisterParsingOps(OpTable& table) {
  RegisterExamples(table);
  RegisterSequenceExamples(table);
  table.Add("ParseTensor")
      .In("serialized: string")
      .Out("output: out_type")
      .Attr("out_type: type")
      .Kernel(WEIR_KERNEL(MakeParseTensor));
  table.Add("SerializeTensor")
      .In("tensor: T")
      .Out("serialized: string")
      .Attr("T: type")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeSerializeTensor));
  table.Add("DecodeCSV")
      .In("records: string, record_defaults: OUT_TYPE")
      .Out("output: OUT_TYPE")
      .Attr("OUT_TYPE: list({float, double, int32, int64, string}) >= 1, field_delim: string = ','")
      .Attr("use_quote_delim: bool = true, na_value: string = '', select_cols: list(int) = []")
      .Shape(SameAsInput)
      .Kernel(WEIR_KERNEL(MakeDecodeCsv));
}

}  // namespace weir::ops
