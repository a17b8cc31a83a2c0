#include "tools/fuzz/example_target.h"

#include <string>
#include <vector>

#include "runtime/kernels/kernel.h"
#include "runtime/kernels/text/example.h"

namespace weir::fuzz {
namespace {

// `contents` must be shorter than 128 bytes.
std::string Field(int number, const std::string& contents) {
  return StrCat(static_cast<char>(number << 3 | 2), static_cast<char>(contents.size()), contents);
}

std::string Entry(const std::string& key, const std::string& value) {
  return Field(1, Field(1, key) + Field(2, value));
}

// No sample file is needed: one record has each kind of feature.
Inputs Seeds(const std::string& /*path*/) {
  const std::string text = Field(1, Field(1, "ab") + Field(1, "c"));
  const std::string reals = Field(2, Field(1, "abcdefgh"));
  const std::string integers = Field(3, Field(1, "\1\xac\2"));
  const std::string features = Entry("s", text) + Entry("f", reals) + Entry("i", integers);
  const std::string lists = Entry("s", Field(1, text) + Field(1, "")) +
                            Entry("f", Field(1, reals)) + Entry("i", Field(1, integers));
  return {Field(1, features), Field(1, features) + Field(2, lists)};
}

Status Call(KernelFactory factory, std::string_view op, const Attributes& attributes,
            std::vector<Tensor> inputs, size_t output_count) {
  return Capture([&] {
    std::vector<Tensor> outputs(output_count);
    const KernelEnvironment environment;
    const RunContext run;
    KernelContext context(inputs, outputs, environment, run);
    factory({.name = "parse", .op = op, .attributes = attributes})(context);
  });
}

Tensor Key(const char* key) { return Tensor::Scalar<std::string>(key); }

// Reads each feature as sparse, as dense and as ragged.
Status ParseExample(const std::string& record) {
  const std::vector<DType> dtypes = {DType::kString, DType::kFloat32, DType::kInt64};
  const Tensor keys = Tensor::Vector<std::string>({"s", "f", "i"});
  const std::vector<PartialShape> shapes = {{Dims{-1}}, {Dims{-1, 2}}, {Dims{2}}};
  return Call(kernels::MakeParseExample, "ParseExampleV2",
              {{"sparse_types", dtypes},
               {"Tdense", dtypes},
               {"dense_shapes", shapes},
               {"ragged_value_types", dtypes},
               {"ragged_split_types", std::vector<DType>(dtypes.size(), DType::kInt32)}},
              {Tensor::Vector<std::string>({record, ""}), Tensor(DType::kString, {0}), keys, keys,
               keys, Key(""), Tensor::Scalar(0.F), Tensor(DType::kInt64, {2})},
              /*output_count=*/18);
}

Status ParseSequenceExample(const std::string& record) {
  const std::vector<DType> none;
  return Call(kernels::MakeParseSingleSequenceExample, "ParseSingleSequenceExample",
              {{"context_sparse_types", std::vector{DType::kInt64}},
               {"Tcontext_dense", none},
               {"context_dense_shapes", none},
               {"feature_list_sparse_types", std::vector{DType::kString, DType::kInt64}},
               {"feature_list_dense_types", std::vector{DType::kFloat32}},
               {"feature_list_dense_shapes", std::vector{PartialShape{Dims{2}}}}},
              {Tensor::Scalar(record), Tensor::Vector<std::string>({"f"}), Key("i"), Key("s"),
               Key("i"), Key("f"), Key("")},
              /*output_count=*/10);
}

void Read(std::string_view input, const Scratch& /*scratch*/) {
  const std::string record(input);
  const Status sequence = ParseSequenceExample(record);
  ThrowIfError(ParseExample(record));
  ThrowIfError(sequence);
}

}  // namespace

Target ExampleTarget() { return {"example", Seeds, Read}; }

}  // namespace weir::fuzz
