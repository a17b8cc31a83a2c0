#include "compiler/formats/checkpoint/sorted_table.h"

#include <cstdint>
#include <utility>

#include "compiler/formats/checkpoint/crc32c.h"
#include "compiler/formats/files/byte_cursor.h"

namespace weir::formats {
namespace {

constexpr std::string_view kMagic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
constexpr size_t kFooterSize = 48;
constexpr size_t kLongestKey = 1 << 16;
// TensorFlow spells out every 16th key in full.
constexpr size_t kMostKeyExpansion = 64;

enum class Compression : uint8_t { kNone, kSnappy };

// TensorFlow 1.0 and older compressed the index with Snappy.
std::string Unsnappy(std::string_view compressed) {
  enum Tag : uint8_t { kLiteral, kNearCopy, kCopy, kFarCopy };
  constexpr uint64_t kLongestInlineLength = 60;

  ByteCursor input(compressed);
  const uint64_t size = input.Varint();
  std::string output;
  while (!input.rest().empty()) {
    const auto tag = input.Fixed<uint8_t>();
    uint64_t length = (tag >> 2) + 1;
    uint64_t distance = 0;
    switch (tag & 3) {
      case kLiteral:
        if (length > kLongestInlineLength) {
          const std::string_view digits = input.Take(length - kLongestInlineLength);
          length = 0;
          std::memcpy(&length, digits.data(), digits.size());
          ++length;
        }
        output += input.Take(length);
        continue;
      case kNearCopy:
        length = ((tag >> 2) & 7) + 4;
        distance = ((tag >> 5) << 8) | input.Fixed<uint8_t>();
        break;
      case kCopy:
        distance = input.Fixed<uint16_t>();
        break;
      default:
        distance = input.Fixed<uint32_t>();
    }
    Require(distance > 0 && distance <= output.size(), "its compressed data is damaged");
    // The source may overlap what is being written.
    for (; length > 0; --length) output += output[output.size() - distance];
  }
  Require(output.size() == size, "its compressed data is damaged");
  return output;
}

// Reads the block whose offset and size are next in `handle`, which may not start before
// `position`, and moves `position` past it.
std::string ReadBlock(std::string_view file, ByteCursor handle, uint64_t& position) {
  const uint64_t offset = handle.Varint();
  Require(offset >= position, "it is damaged: its blocks overlap");
  ByteCursor block(file, offset);
  const std::string_view contents = block.Take(handle.Varint());
  const std::string_view compression = block.Take(1);
  Require(block.Fixed<uint32_t>() == MaskCrc(Crc32c(compression, Crc32c(contents))),
          "it is damaged: a checksum is wrong");
  position = file.size() - block.rest().size();

  switch (static_cast<Compression>(compression[0])) {
    case Compression::kNone:
      return std::string(contents);
    case Compression::kSnappy:
      return Unsnappy(contents);
  }
  Fail("it uses an unknown kind of compression");
}

// A block is records whose keys share prefixes, then offsets to search by, then their number.
SortedTable ReadRecords(std::string_view block) {
  const uint64_t offsets = ByteCursor(block, block.size() - sizeof(uint32_t)).Fixed<uint32_t>();
  ByteCursor cursor(ByteCursor(block).Take(block.size() - (offsets + 1) * sizeof(uint32_t)));

  SortedTable records;
  std::string key;
  // Shared prefixes would let a small block spell gigabytes of keys.
  uint64_t key_bytes_left = kLongestKey + kMostKeyExpansion * block.size();
  while (!cursor.rest().empty()) {
    const uint64_t shared = cursor.Varint();
    const uint64_t unshared = cursor.Varint();
    const uint64_t value_size = cursor.Varint();
    Require(shared <= key.size() && shared <= key_bytes_left, "it is damaged: a key is malformed");
    key_bytes_left -= shared;
    key.resize(shared);
    key += cursor.Take(unshared);
    records.emplace_hint(records.end(), key, cursor.Take(value_size));
  }
  return records;
}

void AppendVarint(uint64_t value, std::string& bytes) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

void AppendFixed(uint32_t value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

// No key shares a prefix with another, so a search may start at any record. Returns the handle.
std::string AppendBlock(const SortedTable& records, std::string& file) {
  std::string block;
  std::string offsets;
  for (const auto& [key, value] : records) {
    AppendFixed(block.size(), offsets);
    for (const size_t size : {size_t{0}, key.size(), value.size()}) AppendVarint(size, block);
    block += key + value;
  }
  if (records.empty()) AppendFixed(0, offsets);
  block += offsets;
  AppendFixed(offsets.size() / sizeof(uint32_t), block);
  Require(std::in_range<uint32_t>(block.size()), "the checkpoint's index is too large");

  std::string handle;
  AppendVarint(file.size(), handle);
  AppendVarint(block.size(), handle);
  block += static_cast<char>(Compression::kNone);
  AppendFixed(MaskCrc(Crc32c(block)), block);
  file += block;
  return handle;
}

}  // namespace

bool LooksLikeSortedTable(std::string_view file) {
  return file.size() >= kFooterSize && file.ends_with(kMagic);
}

SortedTable ReadSortedTable(std::string_view file) {
  Require(LooksLikeSortedTable(file), "it is cut short, or is no checkpoint index");
  ByteCursor footer(file, file.size() - kFooterSize);
  footer.Varint();  // The offset and the size of a block that checkpoints leave empty.
  footer.Varint();

  uint64_t position = 0;
  const SortedTable blocks = ReadRecords(ReadBlock(file, footer, position));
  position = 0;
  SortedTable table;
  for (const auto& [last_key, handle] : blocks) {
    table.merge(ReadRecords(ReadBlock(file, ByteCursor(handle), position)));
  }
  return table;
}

std::string EncodeSortedTable(const SortedTable& table) {
  std::string file;
  SortedTable blocks;
  if (!table.empty()) blocks.emplace(table.rbegin()->first, AppendBlock(table, file));
  std::string footer = AppendBlock({}, file);
  footer += AppendBlock(blocks, file);
  footer.resize(kFooterSize - kMagic.size());
  return StrCat(file, footer, kMagic);
}

}  // namespace weir::formats
