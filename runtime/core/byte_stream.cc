#include "runtime/core/byte_stream.h"

#include <algorithm>

#include "runtime/core/memory.h"

namespace weir {
namespace {

constexpr int kDeepestExtent = 64;
constexpr int64_t kMostSymbols = 1 << 16;

void RequireIntact(bool condition) {
  if (!condition) FailWith(StatusCode::kDataLoss, "the stored program is damaged");
}

int64_t PaddingAt(int64_t position) { return -position & (kCacheLineBytes - 1); }

}  // namespace

void ByteWriter::WriteRaw(std::string_view bytes) {
  sink_(bytes);
  position_ += std::ssize(bytes);
}

// Zigzag, then seven bits to a byte.
void ByteWriter::WriteInteger(int64_t value) {
  uint64_t bits = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  std::string bytes;
  for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
  WriteRaw(bytes + static_cast<char>(bits));
}

void ByteWriter::WriteString(std::string_view text) {
  WriteInteger(std::ssize(text));
  WriteRaw(text);
}

void ByteWriter::WriteExtent(const Extent& extent) {
  WriteInteger(extent.constant());
  WriteInteger(std::ssize(extent.terms()));
  for (const Extent::Term& term : extent.terms()) {
    WriteInteger(term.coefficient);
    WriteInteger(std::ssize(term.factors));
    for (const Extent::Factor& factor : term.factors) {
      WriteInteger(factor.symbol);
      if (factor.symbol >= 0) continue;
      WriteExtent(factor.numerator);
      WriteExtent(factor.denominator);
    }
  }
}

void ByteWriter::WriteTensor(const Tensor& tensor) {
  WriteInteger(static_cast<int64_t>(tensor.dtype()));
  if (!tensor.valid()) return;
  WriteInteger(tensor.rank());
  for (int64_t dim : tensor.shape()) WriteInteger(dim);
  if (IsPlainData(tensor.dtype())) {
    WriteRaw(std::string(PaddingAt(position_), '\0'));
    WriteRaw(
        {reinterpret_cast<const char*>(tensor.data()), static_cast<size_t>(tensor.byte_size())});
  } else {
    for (const std::string& text : tensor.values<std::string>()) WriteString(text);
  }
}

std::string_view ByteReader::ReadRaw(uint64_t count) {
  RequireIntact(count <= bytes_.size() - position_);
  position_ += count;
  return bytes_.substr(position_ - count, count);
}

int64_t ByteReader::ReadInteger() {
  uint64_t bits = 0;
  for (int shift = 0;; shift += 7) {
    RequireIntact(shift < 64);
    const auto byte = static_cast<uint8_t>(ReadRaw(1)[0]);
    bits |= static_cast<uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80) return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
  }
}

int64_t ByteReader::ReadCount() {
  const int64_t count = ReadInteger();
  RequireIntact(static_cast<uint64_t>(count) <= bytes_.size() - position_);
  return count;
}

std::string_view ByteReader::ReadString() { return ReadRaw(ReadCount()); }

Extent ByteReader::ReadExtent() { return ReadExtent(0); }

Extent ByteReader::ReadExtent(int depth) {
  RequireIntact(depth < kDeepestExtent);
  Extent sum = ReadInteger();
  for (int64_t terms = ReadCount(); terms > 0; --terms) {
    Extent product = ReadInteger();
    for (int64_t factors = ReadCount(); factors > 0; --factors) {
      const int64_t symbol = ReadInteger();
      RequireIntact(symbol < kMostSymbols);
      if (symbol >= 0) {
        product *= Extent::Symbol(static_cast<int>(symbol));
      } else {
        const Extent numerator = ReadExtent(depth + 1);
        product *= FloorDiv(numerator, ReadExtent(depth + 1));
      }
    }
    sum += product;
  }
  return sum;
}

Tensor ByteReader::ReadTensor() {
  const int64_t number = ReadInteger();
  if (number == 0) return {};
  const DType dtype = DTypeFromNumber(number).value_or(DType::kInvalid);
  Dims shape(ReadCount());
  for (int64_t& dim : shape) dim = ReadInteger();
  const int64_t count = ElementCount(shape);
  if (IsPlainData(dtype)) {
    ReadRaw(PaddingAt(static_cast<int64_t>(position_)));
    const std::string_view bytes = ReadRaw(count * SizeOf(dtype));
    RequireIntact(dtype != DType::kBool ||
                  std::ranges::all_of(bytes, [](uint8_t x) { return x <= 1; }));
    return Tensor::View(dtype, std::move(shape), bytes.data(), owner_);
  }
  RequireIntact(dtype == DType::kString && count <= std::ssize(bytes_));
  Tensor strings(dtype, std::move(shape));
  for (std::string& text : strings.mutable_values<std::string>()) text = ReadString();
  return strings;
}

}  // namespace weir
