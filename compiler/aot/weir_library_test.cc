// Uses two static libraries in one program, as their headers tell.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <thread>
#include <vector>

#include "compiler/aot/counter.h"
#include "compiler/aot/vocabulary.h"

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

float Add(const counter_session& session, float times) {
  const auto outputs = session.Run({{"times", WEIR_FLOAT32, 0, nullptr, &times}});
  EXPECT_TRUE(outputs.ok()) << outputs.message();
  return outputs.ok() ? *outputs.data<float>(COUNTER_OUTPUT_TOTAL) : 0;
}

TEST(WeirLibraryTest, EachInstanceHasItsOwnStateThoughTheyShareWeights) {
  auto first = std::make_unique<counter_session>();
  const counter_session second({.share_weights_with = first->get()});
  EXPECT_EQ(Add(*first, 1), 12);
  EXPECT_EQ(Add(*first, 1), 14);
  first.reset();
  EXPECT_EQ(Add(second, 3), 16);
}

TEST(WeirLibraryTest, ManyThreadsRunOneInstance) {
  const counter_session session({.threads = 2});
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      for (int run = 0; run < 100; ++run) Add(session, 0.5);
    });
  }
  threads.clear();
  EXPECT_EQ(Add(session, 0), 410);
}

TEST(WeirLibraryTest, SecondSignatureGoesByItsName) {
  const int32_t exponent = 5;
  const auto outputs =
      counter_session().Run({{nullptr, WEIR_INT32, 0, nullptr, &exponent}}, {.signature = "power"});
  ASSERT_TRUE(outputs.ok()) << outputs.message();
  EXPECT_EQ(*static_cast<const float*>(outputs.Find("power")->data), 32);
}

TEST(WeirLibraryTest, CancelledRunFails) {
  const int32_t exponent = 5;
  const bool cancelled = true;
  const weir_run_options options = {.signature = "power", .cancelled = &cancelled};
  EXPECT_EQ(
      counter_session().Run({{"exponent", WEIR_INT32, 0, nullptr, &exponent}}, options).code(),
      WEIR_CANCELLED);
}

TEST(WeirLibraryTest, VocabularyIsInsideTheLibrary) {
  const weir_string words[] = {{"mill", 4}, {"weirs", 4}, {nullptr, 0}};
  const int64_t shape[] = {3};
  const auto outputs = vocabulary_session().Run({{"words", WEIR_STRING, 1, shape, words}});
  ASSERT_TRUE(outputs.ok()) << outputs.message();
  EXPECT_THAT(std::vector(outputs.data<int64_t>(0), outputs.data<int64_t>(0) + 3),
              ElementsAre(2, 1, -1));
}

TEST(WeirLibraryTest, MistakesComeBackAsValues) {
  const counter_session session;
  const auto message = [&](weir_tensor input, const char* signature = nullptr) {
    return std::string(session.Run({input}, {.signature = signature}).message());
  };
  const double value = 1;
  EXPECT_EQ(message({"times", WEIR_FLOAT64, 0, nullptr, &value}),
            "got float64[], but the library takes 'times' (float32[])");
  EXPECT_THAT(message({"time", WEIR_FLOAT32, 0, nullptr, &value}), HasSubstr("no input 'time'"));
  EXPECT_THAT(message({"times", WEIR_FLOAT32, 0, nullptr, nullptr}), HasSubstr("no data"));
  EXPECT_THAT(message({"times", WEIR_FLOAT32, 2, nullptr, &value}), HasSubstr("no shape"));
  EXPECT_THAT(message({"times", 99, 0, nullptr, &value}), HasSubstr("no weir_dtype"));
  EXPECT_THAT(message({}, "sum"), HasSubstr("no signature 'sum'; the library has 'add' 'power'"));
  EXPECT_THAT(counter_session({.cpu = "z80"}).message(), HasSubstr("x86-64-v4 x86-64-v3 x86-64"));
  EXPECT_EQ(counter_create(nullptr, nullptr, nullptr), WEIR_INVALID_ARGUMENT);
}

}  // namespace
