#include "runtime/kernels/text/example.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/example_columns.h"

namespace weir::kernels {
namespace {

using Strings = std::vector<std::string>;

// The attributes' names start with `prefix`, but for that of the dense dtypes.
ColumnSpecs SpecsOf(const Attributes& attributes, const std::string& prefix,
                    std::string_view dense_dtypes) {
  const auto dtypes = [&](std::string_view name) {
    return attributes.Has(name) ? attributes.Get<std::vector<DType>>(name) : std::vector<DType>();
  };
  return {.sparse_dtypes = dtypes(prefix + "sparse_types"),
          .dense_dtypes = dtypes(dense_dtypes),
          .dense_shapes = attributes.Get<std::vector<PartialShape>>(prefix + "dense_shapes"),
          .ragged_dtypes = dtypes(prefix + "ragged_value_types"),
          .ragged_split_dtypes = dtypes(prefix + "ragged_split_types")};
}

Strings KeysOf(const Attributes& attributes, const std::string& prefix) {
  Strings keys = attributes.Get<Strings>(prefix + "sparse_keys");
  const auto& dense = attributes.Get<Strings>(prefix + "dense_keys");
  keys.insert(keys.end(), dense.begin(), dense.end());
  return keys;
}

ColumnKeys KeysOf(std::span<const Tensor> tensors) {
  ColumnKeys keys;
  for (const Tensor& tensor : tensors) {
    const std::span<const std::string> strings = tensor.values<std::string>();
    keys.insert(keys.end(), strings.begin(), strings.end());
  }
  return keys;
}

ColumnKeys Views(const Strings& keys) { return {keys.begin(), keys.end()}; }

void SetOutputs(KernelContext& context, std::vector<Tensor>& outputs) {
  Require(outputs.size() == context.num_outputs(), "the counts and the lists of types disagree");
  for (size_t i = 0; i < outputs.size(); ++i) context.SetOutput(i, std::move(outputs[i]));
}

struct SequenceSpecs {
  explicit SequenceSpecs(const Attributes& attributes)
      : context(SpecsOf(attributes, "context_", "Tcontext_dense")),
        lists(SpecsOf(attributes, "feature_list_", "feature_list_dense_types")) {}

  // For each dense feature list, whether `optional` names it.
  std::vector<bool> MayBeMissing(const ColumnKeys& list_keys,
                                 std::span<const std::string> optional) const {
    std::vector<bool> found;
    for (size_t i = lists.sparse_dtypes.size(); i < list_keys.size(); ++i) {
      found.push_back(std::find(optional.begin(), optional.end(), list_keys[i]) != optional.end());
    }
    return found;
  }

  ColumnSpecs context;
  ColumnSpecs lists;
};

size_t KeyCount(const ColumnSpecs& specs) {
  return specs.sparse_dtypes.size() + specs.dense_dtypes.size();
}

// In each op with keys for inputs, they follow the records and one other input.
constexpr size_t kFirstKey = 2;

}  // namespace

Kernel MakeParseExample(const KernelNode& node) {
  ColumnSpecs specs = SpecsOf(node.attributes, "", "Tdense");
  const size_t key_inputs = node.op == "ParseExampleV2" ? 3 : KeyCount(specs);
  return [specs = std::move(specs), key_inputs](KernelContext& context) {
    std::vector<Tensor> outputs;
    ReadFeatures(context.input(0), specs, KeysOf(context.inputs(kFirstKey, key_inputs)),
                 context.inputs(kFirstKey + key_inputs, specs.dense_dtypes.size()), outputs);
    SetOutputs(context, outputs);
  };
}

Kernel MakeParseSingleExample(const KernelNode& node) {
  return [specs = SpecsOf(node.attributes, "", "Tdense"),
          keys = KeysOf(node.attributes, "")](KernelContext& context) {
    std::vector<Tensor> outputs;
    ReadFeatures(RequireRank(context.input(0), 0, "serialized"), specs, Views(keys),
                 context.inputs(1, specs.dense_dtypes.size()), outputs);
    SetOutputs(context, outputs);
  };
}

Kernel MakeParseSequenceExample(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  return [specs = SequenceSpecs(attributes), context_keys = KeysOf(attributes, "context_"),
          list_keys = KeysOf(attributes, "feature_list_"),
          optional = attributes.Get<Strings>("feature_list_dense_missing_assumed_empty")](
             KernelContext& context) {
    const Tensor& records = RequireRank(context.input(0), 1, "serialized");
    std::vector<Tensor> outputs;
    ReadFeatures(records, specs.context, Views(context_keys),
                 context.inputs(2, specs.context.dense_dtypes.size()), outputs);
    ReadFeatureLists(records, specs.lists, Views(list_keys),
                     specs.MayBeMissing(Views(list_keys), optional), outputs);
    SetOutputs(context, outputs);
  };
}

Kernel MakeParseSequenceExampleV2(const KernelNode& node) {
  return [specs = SequenceSpecs(node.attributes)](KernelContext& context) {
    constexpr size_t kKinds = 3;
    constexpr size_t kOptionalInput = kFirstKey + 2 * kKinds;
    const std::span<const bool> optional = context.input(kOptionalInput).values<bool>();
    std::vector<Tensor> outputs;
    ReadFeatures(context.input(0), specs.context, KeysOf(context.inputs(kFirstKey, kKinds)),
                 context.inputs(kOptionalInput + 1, specs.context.dense_dtypes.size()), outputs);
    ReadFeatureLists(context.input(0), specs.lists,
                     KeysOf(context.inputs(kFirstKey + kKinds, kKinds)),
                     {optional.begin(), optional.end()}, outputs);
    SetOutputs(context, outputs);
  };
}

Kernel MakeParseSingleSequenceExample(const KernelNode& node) {
  return [specs = SequenceSpecs(node.attributes)](KernelContext& context) {
    const Tensor& record = RequireRank(context.input(0), 0, "serialized");
    const size_t first_list_key = kFirstKey + KeyCount(specs.context);
    const ColumnKeys list_keys = KeysOf(context.inputs(first_list_key, KeyCount(specs.lists)));
    std::vector<Tensor> outputs;
    ReadFeatures(
        record, specs.context, KeysOf(context.inputs(kFirstKey, KeyCount(specs.context))),
        context.inputs(first_list_key + KeyCount(specs.lists), specs.context.dense_dtypes.size()),
        outputs);
    ReadFeatureLists(record, specs.lists, list_keys,
                     specs.MayBeMissing(list_keys, context.input(1).values<std::string>()),
                     outputs);
    // This op does not give the lengths of the dense lists.
    outputs.resize(outputs.size() - specs.lists.dense_dtypes.size());
    SetOutputs(context, outputs);
  };
}

}  // namespace weir::kernels
