// A short, seeded run of each fuzz target, which needs neither libFuzzer nor a sanitizer.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "tools/fuzz/targets.h"

namespace weir::fuzz {
namespace {

constexpr int kMutations = 120;

std::string Damage(std::string input, Random& random) {
  if (input.empty()) return input;
  if (Below(4, random) == 0) return input.substr(0, Below(input.size(), random));
  input[Below(input.size(), random)] = static_cast<char>(random());
  return input;
}

class ReaderTest : public ::testing::TestWithParam<Target> {};

INSTANTIATE_TEST_SUITE_P(Targets, ReaderTest, ::testing::ValuesIn(AllTargets()),
                         [](const auto& info) { return std::string(info.param.name); });

TEST_P(ReaderTest, ReadsSamplesAndSurvivesTheirMutations) {
  const Target& target = GetParam();
  const Scratch scratch;
  const Inputs seeds = CollectSeeds(target, "testdata");
  const auto is_read = [&](const std::string& seed) { return Try(target, seed, scratch).ok(); };
  ASSERT_TRUE(std::ranges::any_of(seeds, is_read));

  LimitTensorSize();
  Random random(1);
  int refused = 0;
  for (int round = 0; round < kMutations; ++round) {
    const std::string& seed = seeds[round % seeds.size()];
    const bool keeps_form = target.mutate != nullptr && Below(4, random) != 0;
    const Status status =
        Try(target, keeps_form ? target.mutate(seed, random) : Damage(seed, random), scratch);
    EXPECT_NE(status.code(), StatusCode::kInternal)
        << "round " << round << ": " << status.message();
    refused += status.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

TEST_P(ReaderTest, SurvivesWhatFuzzersHaveFound) {
  const Target& target = GetParam();
  const Scratch scratch;
  LimitTensorSize();
  std::error_code none_found;
  for (const auto& file : std::filesystem::directory_iterator(
           StrCat("tools/fuzz/findings/", target.name), none_found)) {
    const Status status = Try(target, ContentsOf(file.path()), scratch);
    EXPECT_NE(status.code(), StatusCode::kInternal) << file.path() << ": " << status.message();
  }
}

}  // namespace
}  // namespace weir::fuzz
