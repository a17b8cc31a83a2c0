#include "compiler/formats/tflite/reader.h"

#include <gmock/gmock.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "compiler/dialect/registration.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/lite/raise/raise.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::tflite {
namespace {

using testing::HasSubstr;

class ReaderTest : public testing::Test {
 protected:
  ReaderTest() { LoadTensorFlowDialects(context_, ops::BuiltinOps()); }

  static std::string Contents(const std::string& name) {
    return std::string(formats::MappedFile::Open("testdata/" + name + "/model.tflite")->contents());
  }

  Status ReadAndRaise(const std::string& contents) {
    return Capture([&] {
      const auto bytes = std::make_shared<std::string>(contents);
      const File file(*bytes, bytes);
      ThrowIfError(lite::RaiseToTensorFlow(*Read(file, file.Entries(), context_)));
    });
  }

  // Overwrites the first of the first operator's inputs.
  static std::string WithFirstOperand(int32_t tensor) {
    std::string contents = Contents("lite_int8");
    const schema::Subgraph& graph = *schema::GetModel(contents.data())->subgraphs()->Get(0);
    const_cast<flatbuffers::Vector<int32_t>*>(graph.operators()->Get(0)->inputs())
        ->Mutate(0, tensor);
    return contents;
  }

  // A model that returns its one tensor: an input, or else a sparse vector that stores nothing.
  static std::string WithOneTensor(const std::vector<int32_t>& shape, bool is_sparse = false) {
    flatbuffers::FlatBufferBuilder file;
    const std::vector<int32_t> first = {0};
    flatbuffers::Offset<schema::Sparsity> sparsity;
    if (is_sparse) {
      const std::vector levels = {schema::CreateSparseDimension(file)};
      sparsity = schema::CreateSparsityDirect(file, &first, nullptr, &levels);
    }
    const std::vector tensors = {schema::CreateTensorDirect(
        file, &shape, schema::TensorType::FLOAT32, 0, "x", {}, false, sparsity)};
    const std::vector subgraphs = {
        schema::CreateSubgraphDirect(file, &tensors, is_sparse ? nullptr : &first, &first)};
    schema::FinishModelBuffer(file,
                              schema::CreateModelDirect(file, /*version=*/3, nullptr, &subgraphs));
    return {reinterpret_cast<const char*>(file.GetBufferPointer()), file.GetSize()};
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
};

TEST_F(ReaderTest, RefusesAFileThatIsCutShort) {
  const std::string whole = Contents("lite_int8");
  EXPECT_EQ(ReadAndRaise(whole).message(), "");
  EXPECT_THAT(ReadAndRaise(whole.substr(0, whole.size() / 2)).message(), HasSubstr("cut short"));
}

TEST_F(ReaderTest, RefusesAnIndexOutOfRange) {
  EXPECT_THAT(ReadAndRaise(WithFirstOperand(9999)).message(), HasSubstr("refers to tensor 9999"));
  EXPECT_THAT(ReadAndRaise(WithFirstOperand(-2)).message(), HasSubstr("refers to tensor -2"));
}

TEST_F(ReaderTest, RefusesATensorThatIsReadTooEarly) {
  const std::string contents = Contents("lite_int8");
  const int32_t output = schema::GetModel(contents.data())->subgraphs()->Get(0)->outputs()->Get(0);
  EXPECT_THAT(ReadAndRaise(WithFirstOperand(output)).message(),
              HasSubstr("is read before any operator computes it"));
}

TEST_F(ReaderTest, RefusesShapesBeyondTheLimits) {
  EXPECT_THAT(ReadAndRaise(WithOneTensor(std::vector<int32_t>(255, 1))).message(),
              HasSubstr("more than 254 dimensions"));
  EXPECT_THAT(ReadAndRaise(WithOneTensor({1 << 30, 1 << 30, 1 << 30})).message(),
              HasSubstr("too many elements"));
}

TEST_F(ReaderTest, RefusesASparseLayoutBeforeListingWhatItLacks) {
  EXPECT_THAT(ReadAndRaise(WithOneTensor({1 << 28}, /*is_sparse=*/true)).message(),
              HasSubstr("more elements than it stores"));
}

TEST_F(ReaderTest, SurvivesDamage) {
  constexpr int kTrials = 150;
  constexpr int kBytesPerTrial = 3;
  std::mt19937 random(1);
  for (const char* name :
       {"lite_control", "lite_detection", "lite_int8", "lite_recurrent", "lite_sparse"}) {
    const std::string whole = Contents(name);
    int refusals = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::string damaged = whole;
      for (int i = 0; i < kBytesPerTrial; ++i)
        damaged[random() % whole.size()] = static_cast<char>(random());
      refusals += ReadAndRaise(damaged).ok() ? 0 : 1;
    }
    EXPECT_GT(refusals, 0) << name;
  }
}

}  // namespace
}  // namespace weir::tflite
