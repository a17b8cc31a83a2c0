// Runs the `weir` program on each case of testdata/, and compares its answers with TensorFlow's.

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>

#include "compiler/formats/numpy/array_files.h"

namespace weir::cli {
namespace {

struct Case {
  std::string name;
  std::string model;
  std::string selection;
};

void PrintTo(const Case& tested, std::ostream* stream) { *stream << tested.name; }

class GoldenTest : public ::testing::TestWithParam<Case> {
 protected:
  static std::string InCase(const std::string& file) {
    return StrCat("testdata/", GetParam().name, "/", file);
  }

  static std::string Source() { return InCase(GetParam().model) + " " + GetParam().selection; }
  static formats::NamedArrays Expected() {
    return formats::ReadNpz(InCase("expected.npz")).value();
  }

  static void Weir(const std::string& arguments) {
    const std::string command =
        StrCat("tools/weir ", arguments, " --no-cache --inputs ", InCase("inputs.npz"));
    ASSERT_EQ(std::system(command.c_str()), 0) << command;
  }

  static void ExpectClose(const Tensor& got, const Tensor& expected) {
    if (!IsFloat(expected.dtype())) {
      EXPECT_TRUE(got.IdenticalTo(expected));
      return;
    }
    ASSERT_EQ(ToString(got), ToString(expected));
    const std::vector<double> values = got.ToDoubles();
    auto value = values.begin();
    for (const double wanted : expected.ToDoubles()) EXPECT_NEAR(*value++, wanted, 1e-5);
  }

  static void ExpectAnswers(const std::string& arguments) {
    const std::string output = ::testing::TempDir() + "out.npz";
    ASSERT_NO_FATAL_FAILURE(Weir(StrCat("run ", arguments, " --output ", output)));
    const formats::NamedArrays arrays = formats::ReadNpz(output).value();
    const std::map<std::string, Tensor> results(arrays.begin(), arrays.end());
    for (const auto& [name, expected] : Expected()) ExpectClose(results.at(name), expected);
  }
};

TEST_P(GoldenTest, ReferenceEngine) { ExpectAnswers(Source() + " --engine reference"); }

TEST_P(GoldenTest, CompiledEngine) { ExpectAnswers(Source() + " --engine compiled"); }

class RoundTripTest : public GoldenTest {};

TEST_P(RoundTripTest, ThroughGraphDef) {
  std::string fetches;
  for (const auto& [name, expected] : Expected()) fetches += " --fetch " + name;
  for (const char* file : {"frozen.pb", "frozen.pbtxt"}) {
    const std::string frozen = ::testing::TempDir() + file;
    ASSERT_NO_FATAL_FAILURE(Weir(StrCat("convert ", Source(), " --to graphdef -o ", frozen)));
    ExpectAnswers(StrCat(frozen, fetches, " --engine reference"));
  }
}

std::vector<Case> StatelessCases() {
  return {{"shapes_cnn", "model", ""}, {"frozen_mlp", "model.pb", ""}, {"v1_loop", "model", ""}};
}

std::vector<Case> StatefulCases() {
  return {{"counter", "model", "--signature add"},
          {"vocabulary", "model", ""},
          {"checkpoint", "model.meta", "--fetch vectors --fetch labels --fetch found"}};
}

// Their answers are LiteRT's.
std::vector<Case> LiteCases() {
  std::vector<Case> cases;
  for (const char* name : {"control", "detection", "dynamic", "int8", "recurrent", "sparse"}) {
    cases.push_back({StrCat("lite_", name), "model.tflite", ""});
  }
  return cases;
}

using ::testing::PrintToStringParamName;
using ::testing::ValuesIn;

INSTANTIATE_TEST_SUITE_P(Stateless, GoldenTest, ValuesIn(StatelessCases()),
                         PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Stateful, GoldenTest, ValuesIn(StatefulCases()), PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Lite, GoldenTest, ValuesIn(LiteCases()), PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Stateless, RoundTripTest, ValuesIn(StatelessCases()),
                         PrintToStringParamName());

}  // namespace
}  // namespace weir::cli
