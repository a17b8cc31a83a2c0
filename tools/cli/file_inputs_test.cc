// Images, sounds and JSON as inputs.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/kernels/image/jpeg.h"
#include "runtime/kernels/image/png.h"
#include "runtime/kernels/little_endian.h"
#include "tools/cli/image_input.h"
#include "tools/cli/json_input.h"
#include "tools/cli/sound_input.h"

namespace weir::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string Show(const Tensor& tensor) {
  return StrCat(tensor, " ", StrJoin(tensor.ToDoubles(), " "));
}

std::string Png(Dims shape, const std::vector<uint8_t>& pixels) {
  return kernels::EncodePng(Tensor::Of(std::move(shape), pixels), -1);
}

std::string Fit(const std::string& image, DType dtype, Dims shape, PixelRange range = {}) {
  return Show(TensorFromImage(image, {"x", dtype, shape}, range));
}

TEST(ImageInput, TakesTheLayoutThatTheInputDeclares) {
  const std::string image = Png({1, 2, 3}, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(Fit(image, DType::kUInt8, {-1, -1, -1, 3}), "uint8[1,1,2,3] 1 2 3 4 5 6");
  EXPECT_EQ(Fit(image, DType::kUInt8, {1, 3, 1, 2}), "uint8[1,3,1,2] 1 4 2 5 3 6");
  EXPECT_EQ(Fit(image, DType::kInt32, {-1, -1, 3}), "int32[1,2,3] 1 2 3 4 5 6");
  EXPECT_EQ(Fit(image, DType::kUInt8, {-1, 6}), "uint8[1,6] 1 2 3 4 5 6");
}

TEST(ImageInput, SpansTheDtypesRange) {
  const std::string image = Png({1, 2, 1}, {0, 255});
  EXPECT_EQ(Fit(image, DType::kFloat32, {-1, 1, 2}), "float32[1,1,2] 0 1");
  EXPECT_EQ(Fit(image, DType::kFloat32, {1, 1, 2, 1}, {-1, 1}), "float32[1,1,2,1] -1 1");
  EXPECT_EQ(Fit(image, DType::kInt8, {1, 1, 2, 1}), "int8[1,1,2,1] -128 127");
}

TEST(ImageInput, IsResizedWithEveryPixelCounting) {
  EXPECT_EQ(Fit(Png({1, 2, 1}, {0, 100}), DType::kUInt8, {1, 1, 4, 1}),
            "uint8[1,1,4,1] 0 25 75 100");
  EXPECT_EQ(Fit(Png({4, 1, 1}, {240, 0, 0, 0}), DType::kUInt8, {1, 1, 1, 1}), "uint8[1,1,1,1] 50");
}

TEST(ImageInput, GetsTheChannelsThatTheInputDeclares) {
  const std::string grey = kernels::EncodeJpeg(Tensor::Of<uint8_t>({1, 1, 1}, {128}), {});
  EXPECT_EQ(Fit(grey, DType::kUInt8, {1, 1, 1, 3}), "uint8[1,1,1,3] 128 128 128");
  EXPECT_THAT([&] { Fit(grey, DType::kUInt8, {1, 8, 8, 5}); },
              ThrowsMessage<Failure>(HasSubstr("does not have 5 channels")));
}

// Two frames of two channels: (0.5, 0) and (-1, 0).
std::string StereoWav() {
  std::string file = "RIFF....WAVEfmt ";
  for (const uint32_t word : {16, 0x20001, 8000, 32000, 0x100004}) {
    kernels::AppendLittleEndian(file, word, 4);
  }
  file += "data";
  for (const uint32_t word : {8, 0x4000, 0x8000}) kernels::AppendLittleEndian(file, word, 4);
  return file;
}

TEST(SoundInput, IsMixedAndPaddedToFit) {
  const auto fit = [](DType dtype, Dims shape) {
    return Show(TensorFromSound(StereoWav(), {"x", dtype, shape}));
  };
  EXPECT_EQ(fit(DType::kFloat32, {-1, 2}), "float32[2,2] 0.5 0 -1 0");
  EXPECT_EQ(fit(DType::kFloat32, {-1, -1}), "float32[1,2] 0.25 -0.5");
  EXPECT_EQ(fit(DType::kInt16, {3, 1}), "int16[3,1] 8192 -16384 0");
}

TEST(JsonInput, HasTheShapeOfItsNesting) {
  EXPECT_EQ(Show(TensorFromJson("[[1, 2], [3, 4]]", DType::kInt32)), "int32[2,2] 1 2 3 4");
  EXPECT_EQ(Show(TensorFromJson("2.5", DType::kFloat64)), "float64[] 2.5");
  EXPECT_EQ(ToString(TensorFromJson("[[], []]", DType::kBool)), "bool[2,0]");
  EXPECT_EQ(TensorFromJson(R"(["[\"["])", DType::kString).scalar<std::string>(), "[\"[");
}

TEST(JsonInput, IsRefusedWithItsFault) {
  const auto fault = [](const std::string& text) {
    return Capture([&] { TensorFromJson(text, DType::kInt8); }).message();
  };
  EXPECT_THAT(fault("[[1], [2, 3]]"), HasSubstr("depth 1 should all have 1 elements"));
  EXPECT_THAT(fault("[1, [2]]"), HasSubstr("expected an integer, not [2]"));
  EXPECT_THAT(fault("[1.5]"), HasSubstr("expected an integer, not 1.5"));
  EXPECT_THAT(fault("[300]"), HasSubstr("does not fit"));
  EXPECT_THAT(fault("[1,"), HasSubstr("malformed JSON"));
  EXPECT_THAT(fault(std::string(1'000'000, '[')), HasSubstr("nests more than"));
}

}  // namespace
}  // namespace weir::cli
