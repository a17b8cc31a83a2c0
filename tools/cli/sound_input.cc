#include "tools/cli/sound_input.h"

#include <array>
#include <string>
#include <vector>

#include "runtime/kernels/audio/wav.h"

namespace weir::cli {
namespace {

constexpr double kFullScale = 32768;
constexpr int64_t kMostChannels = 8;

// Gives [frames, channels]. `frames` is -1 for all that the file has.
Tensor Decode(std::string_view file, int64_t frames) {
  Attributes attributes;
  attributes.Set("desired_channels", int64_t{-1});
  attributes.Set("desired_samples", frames);
  std::array inputs = {Tensor::Scalar(std::string(file))};
  std::array<Tensor, 2> outputs;
  const KernelEnvironment environment;
  const RunContext run;
  KernelContext call(inputs, outputs, environment, run);
  kernels::MakeDecodeWav({.attributes = attributes})(call);
  return outputs[0];
}

// A letter for each dimension: N for the batch, T for time, C for channels.
std::string_view LayoutOf(const Dims& shape) {
  switch (shape.size()) {
    case 1:
      return "T";
    case 2:
      return shape[0] > 1 || (shape[1] > 0 && shape[1] <= kMostChannels) ? "TC" : "NT";
    case 3:
      return "NTC";
    default:
      Fail("a sound does not fit the shape ", shape);
  }
}

std::vector<double> Mix(const Tensor& sound) {
  const std::vector<double> samples = sound.ToDoubles();
  const int64_t channels = sound.dim(1);
  std::vector<double> mixed(sound.dim(0));
  for (size_t at = 0; at < samples.size(); ++at) {
    mixed[at / channels] += samples[at] / static_cast<double>(channels);
  }
  return mixed;
}

}  // namespace

bool IsSound(std::string_view file) { return file.starts_with("RIFF"); }

Tensor TensorFromSound(std::string_view file, const TensorDescription& input) {
  Require(IsFloat(input.dtype) || (IsSignedInteger(input.dtype) && SizeOf(input.dtype) > 1),
          "a sound does not fit the dtype ", input.dtype);
  Dims shape = input.shape.value_or(Dims{-1});
  const std::string_view layout = LayoutOf(shape);
  int64_t& frames = shape[layout.find('T')];
  const Tensor sound = Decode(file, frames);
  frames = sound.dim(0);
  if (layout.starts_with('N')) shape.front() = 1;
  if (layout.ends_with('C') && shape.back() < 0) shape.back() = sound.dim(1);

  const int64_t channels = layout.ends_with('C') ? shape.back() : 1;
  Require(channels == 1 || channels == sound.dim(1), "expected ", channels,
          " channels, but the file has ", sound.dim(1));
  std::vector<double> samples = channels == 1 ? Mix(sound) : sound.ToDoubles();
  if (!IsFloat(input.dtype)) {
    for (double& sample : samples) sample *= kFullScale;
  }
  return Tensor::FromDoubles(input.dtype, std::move(shape), samples);
}

}  // namespace weir::cli
