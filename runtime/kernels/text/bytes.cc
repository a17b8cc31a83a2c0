#include "runtime/kernels/text/bytes.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/each_string.h"

namespace weir::kernels {
namespace {

constexpr std::string_view kAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr int kDigitBits = 6;
constexpr int kByteBits = 8;
constexpr size_t kDigitsPerGroup = 4;

// The value of each byte as a digit, or -1.
constexpr auto kDigitValues = [] {
  std::array<int8_t, 1 << kByteBits> values = {};
  values.fill(-1);
  for (size_t i = 0; i < kAlphabet.size(); ++i) values[kAlphabet[i]] = static_cast<int8_t>(i);
  return values;
}();

std::string EncodeBase64(std::string_view bytes, bool pad) {
  std::string text;
  uint32_t pending = 0;
  int bits = 0;
  for (const char byte : bytes) {
    pending = pending << kByteBits | static_cast<uint8_t>(byte);
    for (bits += kByteBits; bits >= kDigitBits; bits -= kDigitBits) {
      text += kAlphabet[(pending >> (bits - kDigitBits)) % kAlphabet.size()];
    }
  }
  if (bits > 0) text += kAlphabet[(pending << (kDigitBits - bits)) % kAlphabet.size()];
  while (pad && text.size() % kDigitsPerGroup != 0) text += '=';
  return text;
}

std::string DecodeBase64(std::string_view text) {
  if (text.size() % kDigitsPerGroup == 0 && text.ends_with('=')) {
    text.remove_suffix(text.ends_with("==") ? 2 : 1);
  }
  Require(text.size() % kDigitsPerGroup != 1, "base64 text cannot have ", text.size(), " digits");
  std::string bytes;
  uint32_t pending = 0;
  int bits = 0;
  for (const char digit : text) {
    const int8_t value = kDigitValues[static_cast<uint8_t>(digit)];
    Require(value >= 0, "'", digit, "' is not a digit of URL-safe base64");
    pending = pending << kDigitBits | value;
    bits += kDigitBits;
    if (bits < kByteBits) continue;
    bits -= kByteBits;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

void DecodeRaw(KernelContext& context, DType dtype, bool little_endian) {
  const std::span<const std::string> records = context.input(0).values<std::string>();
  const bool pads = context.num_inputs() > 1;
  const int64_t first_size = records.empty() ? 0 : std::ssize(records[0]);
  const int64_t size = pads ? ScalarInteger(context.input(1), "fixed_length") : first_size;
  Require(!pads || size > 0, "'fixed_length' must be positive, but is ", size);
  Require(size % SizeOf(dtype) == 0, size, " bytes are not a whole number of ", dtype);

  Tensor result(dtype, Joined(context.input(0).shape(), {size / SizeOf(dtype)}));
  char* const bytes = reinterpret_cast<char*>(result.mutable_data());
  for (int64_t i = 0; i < std::ssize(records); ++i) {
    Require(pads || std::ssize(records[i]) == size, "string ", i, " has ", records[i].size(),
            " bytes, but the first has ", size);
    records[i].copy(bytes + i * size, size);
  }
  const int64_t word = SizeOf(ComponentType(dtype));
  for (int64_t at = 0; !little_endian && at < result.byte_size(); at += word)
    std::reverse(bytes + at, bytes + at + word);
  if (dtype == DType::kBool) {
    std::transform(bytes, bytes + result.size(), bytes, [](char byte) { return byte != 0; });
  }
  context.SetOutput(0, std::move(result));
}

}  // namespace

Kernel MakeEncodeBase64(const KernelNode& node) {
  return EachString([pad = node.attributes.Get<bool>("pad")](const std::string& bytes) {
    return EncodeBase64(bytes, pad);
  });
}

Kernel MakeDecodeBase64(const KernelNode& /*node*/) { return EachString(&DecodeBase64); }

Kernel MakeDecodeRaw(const KernelNode& node) {
  const DType dtype = node.attributes.Get<DType>("out_type");
  Require(IsPlainData(dtype), "cannot decode bytes as ", dtype);
  return [dtype, little_endian = node.attributes.Get<bool>("little_endian")](
             KernelContext& context) { DecodeRaw(context, dtype, little_endian); };
}

}  // namespace weir::kernels
