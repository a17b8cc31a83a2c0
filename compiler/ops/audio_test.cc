#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

TEST(Wav, ClipsThenRepeatsChannelsAndPadsWithSilence) {
  const Tensor rate = Int32s({}, {8000});
  const Tensor file = RunOp("EncodeWav", {Floats({2, 1}, {0.5, -3}), rate}).results.at(0);
  EXPECT_THAT(RunOp("DecodeWav", {file},
                    {{"desired_channels", int64_t{2}}, {"desired_samples", int64_t{3}}}),
              GivesAll({Floats({3, 2}, {0.5, 0.5, -1, -1, 0, 0}), rate}));
  EXPECT_THAT(RunOp("DecodeWav", {Strings({}, {file.scalar<std::string>().substr(0, 45)})}),
              FailsWith("cut short"));
}

// The window is [0, 0.5, 1, 0.5].
TEST(AudioSpectrogram, TransformsEachWindowedFrame) {
  EXPECT_THAT(
      RunOp("AudioSpectrogram", {Floats({6, 1}, {1, 2, 3, 4, 5, 6})},
            {{"window_size", int64_t{4}}, {"stride", int64_t{2}}, {"magnitude_squared", true}}),
      Gives(Floats({1, 2, 3}, {36, 10, 0, 100, 26, 0})));
}

TEST(Mfcc, FloorsTheEnergyOfSilence) {
  const Attributes attributes = {{"filterbank_channel_count", int64_t{2}},
                                 {"dct_coefficient_count", int64_t{2}}};
  const Tensor silence = Floats({1, 1, 3}, {0, 0, 0});
  EXPECT_THAT(RunOp("Mfcc", {silence, Int32s({}, {16000})}, attributes),
              Gives(Floats({1, 1, 2}, {-55.262042, 0})));
  EXPECT_THAT(RunOp("Mfcc", {silence, Int32s({}, {100})}, attributes),
              FailsWith("upper_frequency_limit"));
}

}  // namespace
}  // namespace weir::ops
