// Sound files, and the features that speech models take.

#include <bit>
#include <cstdint>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/audio/spectrum.h"
#include "runtime/kernels/audio/wav.h"

namespace weir::ops {
namespace {

void InferSpectrogram(ShapeInference& op) {
  const int64_t window = op.Attr<int64_t>("window_size");
  const int64_t stride = op.Attr<int64_t>("stride");
  if (window < 1 || stride < 1) return;

  const int64_t samples = op.Input(0).dim(0);
  int64_t frames = samples == kUnknown ? kUnknown : 0;
  if (samples >= window) frames = 1 + (samples - window) / stride;
  op.SetOutput(0, {op.Input(0).dim(1), frames,
                   static_cast<int64_t>(std::bit_ceil<uint64_t>(window) / 2 + 1)});
}

}  // namespace

void RegisterAudioOps(OpTable& table) {
  table.Add("DecodeWav")
      .In("contents: string")
      .Out("audio: float, sample_rate: int32")
      .Attr("desired_channels: int >= -1 = -1, desired_samples: int >= -1 = -1")
      .Shape([](ShapeInference& op) {
        op.SetOutput(0,
                     {op.Attr<int64_t>("desired_samples"), op.Attr<int64_t>("desired_channels")});
        op.SetOutput(1, InferredShape::Scalar());
      })
      .Kernel(WEIR_KERNEL(MakeDecodeWav));
  table.Add("EncodeWav")
      .In("audio: float, sample_rate: int32")
      .Out("contents: string")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeEncodeWav));

  table.Add("AudioSpectrogram")
      .In("input: float")
      .Out("spectrogram: float")
      .Attr("window_size: int >= 2, stride: int >= 1, magnitude_squared: bool = false")
      .Shape(InferSpectrogram)
      .Kernel(WEIR_KERNEL(MakeAudioSpectrogram));
  table.Add("Mfcc")
      .In("spectrogram: float, sample_rate: int32")
      .Out("output: float")
      .Attr("upper_frequency_limit: float = 4000, lower_frequency_limit: float = 20")
      .Attr("filterbank_channel_count: int = 40, dct_coefficient_count: int = 13")
      .Shape([](ShapeInference& op) {
        op.SetOutput(
            0, {op.Input(0).dim(0), op.Input(0).dim(1), op.Attr<int64_t>("dct_coefficient_count")});
      })
      .Kernel(WEIR_KERNEL(MakeMfcc));
}

}  // namespace weir::ops
