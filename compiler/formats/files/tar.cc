#include "compiler/formats/files/tar.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "compiler/formats/files/byte_cursor.h"

namespace weir::formats {
namespace {

constexpr size_t kBlockBytes = 512;
constexpr std::string_view kMagic = "ustar";

// A field of a member's header.
struct Field {
  std::string_view In(std::string_view header) const { return header.substr(offset, size); }

  size_t offset;
  size_t size;
};

constexpr Field kName = {0, 100};
constexpr Field kSize = {124, 12};
constexpr Field kChecksum = {148, 8};
constexpr Field kKind = {156, 1};
constexpr Field kFormat = {257, 6};
constexpr Field kFolder = {345, 155};

enum Kind : char { kOldFile = '\0', kFile = '0', kLongName = 'L', kExtendedHeader = 'x' };

// What a member says of the one after it, whose own fields are too narrow.
struct Overrides {
  std::optional<std::string_view> name;
  std::optional<uint64_t> size;
};

std::string_view UpToNul(std::string_view text) { return text.substr(0, text.find('\0')); }

uint64_t ParseNumber(std::string_view text, int base) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  uint64_t number = 0;
  const std::errc error = std::from_chars(text.data(), text.data() + text.size(), number, base).ec;
  Require(error == std::errc(), "it is damaged: a tar header holds a malformed number");
  return number;
}

// GNU's sizes from 8 GiB up are binary, and marked by their first bit.
uint64_t SizeIn(std::string_view header) {
  const std::string_view field = kSize.In(header);
  if (field[0] != '\x80') return ParseNumber(field, 8);
  return __builtin_bswap64(ByteCursor(field, field.size() - sizeof(uint64_t)).Fixed<uint64_t>());
}

std::string NameIn(std::string_view header) {
  const bool is_posix = UpToNul(kFormat.In(header)) == kMagic;
  const std::string_view folder = is_posix ? UpToNul(kFolder.In(header)) : "";
  return StrCat(folder, folder.empty() ? "" : "/", UpToNul(kName.In(header)));
}

// The sum counts its own field as spaces.
void RequireChecksum(std::string_view header) {
  uint64_t sum = ' ' * kChecksum.size;
  for (const uint8_t byte : header) sum += byte;
  for (const uint8_t byte : kChecksum.In(header)) sum -= byte;
  Require(sum == ParseNumber(kChecksum.In(header), 8), "it is damaged: a tar checksum is wrong");
}

// Each record is "LENGTH KEY=VALUE\n", and its length counts itself.
void ReadExtendedHeader(std::string_view records, Overrides& overrides) {
  for (ByteCursor cursor(records); !cursor.rest().empty();) {
    std::string_view record = cursor.Take(ParseNumber(cursor.rest(), 10));
    Require(record.ends_with('\n'), "it is damaged: an extended tar header is malformed");
    record.remove_suffix(1);
    record.remove_prefix(record.find(' ') + 1);
    const std::string_view value = record.substr(record.find('=') + 1);
    if (record.starts_with("path=")) overrides.name = value;
    if (record.starts_with("size=")) overrides.size = ParseNumber(value, 10);
  }
}

}  // namespace

bool LooksLikeTar(std::string_view bytes) {
  if (bytes.size() < kFormat.offset + kFormat.size + 2) return false;
  // The NUL tells it from text that has the word in that place.
  const std::string_view format = UpToNul(bytes.substr(kFormat.offset, kFormat.size + 2));
  return format == kMagic || format == "ustar  ";
}

std::vector<TarMember> ListTar(std::string_view archive) {
  std::vector<TarMember> members;
  Overrides next;
  for (ByteCursor cursor(archive);;) {
    const std::string_view header = cursor.Take(kBlockBytes);
    if (header.find_first_not_of('\0') == std::string_view::npos) return members;
    RequireChecksum(header);

    const Overrides overrides = std::exchange(next, {});
    const std::string_view contents = cursor.Take(overrides.size.value_or(SizeIn(header)));
    cursor.Take(-contents.size() % kBlockBytes);
    const char kind = kKind.In(header)[0];
    if (kind == kLongName) {
      next.name = UpToNul(contents);
    } else if (kind == kExtendedHeader) {
      ReadExtendedHeader(contents, next);
    } else if (kind == kFile || kind == kOldFile) {
      members.push_back({overrides.name ? std::string(*overrides.name) : NameIn(header), contents});
    }
  }
}

}  // namespace weir::formats
