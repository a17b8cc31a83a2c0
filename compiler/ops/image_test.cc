#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

Tensor Row(const std::vector<double>& values) {
  return Floats({1, 1, std::ssize(values), 1}, values);
}

Outcome Resize(const char* op, const std::vector<double>& row, int width,
               const Attributes& attributes = {}) {
  return RunOp(op, {Row(row), Int32s({2}, {1, static_cast<double>(width)})}, attributes);
}

TEST(ResizeBilinear, PlacesSamplesAsItsModeSays) {
  EXPECT_THAT(Resize("ResizeBilinear", {0, 12}, 4), Gives(Row({0, 6, 12, 12})));
  EXPECT_THAT(Resize("ResizeBilinear", {0, 12}, 4, {{"align_corners", true}}),
              Gives(Row({0, 4, 8, 12})));
  EXPECT_THAT(Resize("ResizeBilinear", {0, 12}, 4, {{"half_pixel_centers", true}}),
              Gives(Row({0, 3, 9, 12})));
  EXPECT_THAT(Resize("ResizeBilinear", {0, 12}, 0), FailsWith("positive"));
}

TEST(ResizeNearestNeighbor, RepeatsPixels) {
  EXPECT_THAT(Resize("ResizeNearestNeighbor", {1, 2}, 4), Gives(Row({1, 1, 2, 2})));
  EXPECT_THAT(Resize("ResizeNearestNeighbor", {1, 2}, 3), Gives(Row({1, 1, 2})));
}

TEST(ResizeArea, WeighsByOverlap) {
  EXPECT_THAT(Resize("ResizeArea", {3, 6, 12}, 2), Gives(Row({4, 10})));
}

TEST(CropAndResize, ExtrapolatesOutsideAndChecksTheBatch) {
  const auto crop = [](double image) {
    return RunOp(
        "CropAndResize",
        {Row({0, 8}), Floats({1, 4}, {0, 0.5, 0, 1.5}), Int32s({1}, {image}), Int32s({2}, {1, 3})},
        {{"extrapolation_value", -1.0F}});
  };
  EXPECT_THAT(crop(0), Gives(Row({4, 8, -1})));
  EXPECT_THAT(crop(1), FailsWith("box_ind"));
}

TEST(Color, ConvertsBothWays) {
  const Tensor rgb = Floats({2, 3}, {0, 0.5, 0.5, 0.2, 0.2, 0.2});
  const Tensor hsv = Floats({2, 3}, {0.5, 1, 0.5, 0, 0, 0.2});
  EXPECT_THAT(RunOp("RGBToHSV", {rgb}), Gives(hsv));
  EXPECT_THAT(RunOp("HSVToRGB", {hsv}), Gives(rgb));
}

Tensor Halved(const Tensor& file) {
  const std::string& bytes = file.scalar<std::string>();
  return Strings({}, {bytes.substr(0, bytes.size() / 2)});
}

TEST(Png, KeepsSixteenBitsAndConvertsChannels) {
  const Tensor image = Values(DType::kUInt16, {1, 2, 1}, {0x0102, 0xff00});
  const Tensor file = RunOp("EncodePng", {image}).results.at(0);
  EXPECT_THAT(RunOp("DecodePng", {file}, {{"dtype", DType::kUInt16}}), Gives(image));
  EXPECT_THAT(RunOp("DecodeImage", {file}, {{"channels", int64_t{4}}}),
              Gives(Values(DType::kUInt8, {1, 2, 4}, {1, 1, 1, 255, 255, 255, 255, 255})));
  EXPECT_THAT(RunOp("DecodePng", {Halved(file)}), FailsWith("cut short"));
}

TEST(Jpeg, KeepsAFlatImageAndRefusesHalfAFile) {
  const Tensor image = Values(DType::kUInt8, {1, 2, 1}, {80, 80});
  const Tensor file = RunOp("EncodeJpeg", {image}).results.at(0);
  EXPECT_THAT(RunOp("DecodeJpeg", {file}), Gives(image));
  EXPECT_THAT(RunOp("DecodeJpeg", {Halved(file)}), FailsWith("JPEG data"));
}

TEST(Bmp, RefusesSizesBeyondTheFile) {
  const std::string header = "BM" + std::string(26, '\x7f') + std::string("\x18\0", 2);
  EXPECT_THAT(RunOp("DecodeBmp", {Strings({}, {header})}), FailsWith("too short"));
}

}  // namespace
}  // namespace weir::ops
