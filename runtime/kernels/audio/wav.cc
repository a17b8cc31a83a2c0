#include "runtime/kernels/audio/wav.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "runtime/kernels/little_endian.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

constexpr size_t kFileHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;
constexpr uint32_t kFormatBytes = 16;
constexpr uint32_t kPcm = 1;
constexpr uint32_t kSampleBytes = 2;
constexpr float kFullScale = 32768;

// The body of the first chunk of this name.
std::string_view FindChunk(std::string_view file, std::string_view name) {
  Require(
      file.size() >= kFileHeaderBytes && file.starts_with("RIFF") && file.substr(8, 4) == "WAVE",
      "the input is not a WAV file");
  for (size_t offset = kFileHeaderBytes; offset < file.size();) {
    const size_t size = ReadLittleEndian(file, offset + 4, 4);
    const size_t body = offset + kChunkHeaderBytes;
    Require(body + size <= file.size(), "the WAV file is cut short");
    if (file.substr(offset, 4) == name) return file.substr(body, size);
    offset = body + size + size % 2;
  }
  Fail("the WAV file has no '", name, "' chunk");
}

struct Sound {
  int64_t channels;
  int32_t sample_rate;
  std::string_view samples;
};

Sound Parse(std::string_view file) {
  const std::string_view format = FindChunk(file, "fmt ");
  const uint32_t encoding = ReadLittleEndian(format, 0, 2);
  const uint32_t channels = ReadLittleEndian(format, 2, 2);
  const uint32_t bits = ReadLittleEndian(format, 14, 2);
  Require(encoding == kPcm && bits == 8 * kSampleBytes,
          "the WAV file must hold 16-bit PCM, but has format ", encoding, " with ", bits, " bits");
  Require(channels > 0 && ReadLittleEndian(format, 12, 2) == channels * kSampleBytes,
          "the WAV file's frame size does not fit its ", channels, " channels");
  return {channels, static_cast<int32_t>(ReadLittleEndian(format, 4, 4)), FindChunk(file, "data")};
}

std::string Header(uint32_t channels, uint32_t sample_rate, uint32_t data_bytes) {
  std::string file = "RIFF";
  AppendLittleEndian(file, 4 + 2 * kChunkHeaderBytes + kFormatBytes + data_bytes, 4);
  file += "WAVEfmt ";
  AppendLittleEndian(file, kFormatBytes, 4);
  AppendLittleEndian(file, kPcm, 2);
  AppendLittleEndian(file, channels, 2);
  AppendLittleEndian(file, sample_rate, 4);
  AppendLittleEndian(file, sample_rate * channels * kSampleBytes, 4);
  AppendLittleEndian(file, channels * kSampleBytes, 2);
  AppendLittleEndian(file, 8 * kSampleBytes, 2);
  file += "data";
  AppendLittleEndian(file, data_bytes, 4);
  return file;
}

}  // namespace

// Missing samples are silence, and missing channels repeat the last.
Kernel MakeDecodeWav(const KernelNode& node) {
  const int64_t wanted_channels = node.attributes.Get<int64_t>("desired_channels");
  const int64_t wanted_frames = node.attributes.Get<int64_t>("desired_samples");
  return [=](KernelContext& context) {
    const Sound sound = Parse(ScalarString(context.input(0), "contents"));
    const int64_t frames = std::ssize(sound.samples) / kSampleBytes / sound.channels;
    const int64_t channels = wanted_channels == -1 ? sound.channels : wanted_channels;
    Tensor audio(DType::kFloat32, {wanted_frames == -1 ? frames : wanted_frames, channels});

    float* next = audio.mutable_values<float>().data();
    for (int64_t frame = 0; frame < std::min(frames, audio.dim(0)); ++frame) {
      for (int64_t channel = 0; channel < channels; ++channel) {
        const int64_t index = frame * sound.channels + std::min(channel, sound.channels - 1);
        *next++ = static_cast<int16_t>(
                      ReadLittleEndian(sound.samples, index * kSampleBytes, kSampleBytes)) /
                  kFullScale;
      }
    }
    context.SetOutput(0, audio);
    context.SetOutput(1, Tensor::Scalar(sound.sample_rate));
  };
}

Kernel MakeEncodeWav(const KernelNode& /*node*/) {
  return [](KernelContext& context) {
    const Tensor& audio = RequireRank(context.input(0), 2, "audio");
    const int64_t sample_rate = ScalarInteger(context.input(1), "sample_rate");
    Require(sample_rate > 0, "'sample_rate' must be positive, but is ", sample_rate);
    Require(audio.dim(1) > 0 && audio.dim(1) <= std::numeric_limits<int16_t>::max() &&
                audio.size() <= std::numeric_limits<int32_t>::max() / kSampleBytes,
            "a WAV file cannot hold ", audio);

    std::string file = Header(audio.dim(1), sample_rate, audio.size() * kSampleBytes);
    for (const float sample : audio.values<float>()) {
      const float level =
          std::fmin(std::fmax(std::round(sample * kFullScale), -kFullScale), kFullScale - 1);
      AppendLittleEndian(file, static_cast<int32_t>(level), kSampleBytes);
    }
    context.SetOutput(0, Tensor::Scalar(std::move(file)));
  };
}

}  // namespace weir::kernels
