// Image files.

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/image/codecs.h"

namespace weir::ops {
namespace {

void InferImage(ShapeInference& op) {
  const int64_t channels = op.Attr<int64_t>("channels");
  op.SetOutput(0, {kUnknown, kUnknown, channels > 0 ? channels : kUnknown});
}

OpDef& AddDecoder(OpTable& table, const char* name, const char* output) {
  return table.Add(name)
      .In("contents: string")
      .Out(output)
      .Attr("channels: int = 0")
      .Shape(InferImage)
      .Kernel(WEIR_KERNEL(MakeDecodeImage));
}

}  // namespace

void RegisterImageCodecOps(OpTable& table) {
  constexpr char kJpegOptions[] =
      "ratio: int = 1, fancy_upscaling: bool = true, try_recover_truncated: bool = false, "
      "acceptable_fraction: float = 1, dct_method: {'', 'INTEGER_FAST', 'INTEGER_ACCURATE'} = ''";
  AddDecoder(table, "DecodeJpeg", "image: uint8").Attr(kJpegOptions);
  AddDecoder(table, "DecodeAndCropJpeg", "image: uint8")
      .In("crop_window: int32")
      .Attr(kJpegOptions);
  AddDecoder(table, "DecodePng", "image: dtype").Attr("dtype: {uint8, uint16} = uint8");
  AddDecoder(table, "DecodeBmp", "image: uint8");
  AddDecoder(table, "DecodeImage", "image: dtype")
      .Attr("dtype: {uint8, uint16, float} = uint8, expand_animations: bool = true");

  table.Add("ExtractJpegShape")
      .In("contents: string")
      .Out("image_shape: output_type")
      .Attr("output_type: index = int32")
      .Shape([](ShapeInference& op) { op.SetOutput(0, {3}); })
      .Kernel(WEIR_KERNEL(MakeExtractJpegShape));

  table.Add("EncodeJpeg")
      .In("image: uint8")
      .Out("contents: string")
      .Attr("format: {'', 'grayscale', 'rgb'} = '', quality: int = 95, progressive: bool = false")
      .Attr("optimize_size: bool = false, chroma_downsampling: bool = true")
      .Attr("density_unit: {'in', 'cm'} = 'in', x_density: int = 300, y_density: int = 300")
      .Attr("xmp_metadata: string = ''")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeEncodeJpeg));
  table.Add("EncodePng")
      .In("image: T")
      .Out("contents: string")
      .Attr("compression: int = -1, T: {uint8, uint16} = uint8")
      .Shape([](ShapeInference& op) { op.SetOutput(0, op.Input(0).First(-3)); })
      .Kernel(WEIR_KERNEL(MakeEncodePng));
}

}  // namespace weir::ops
