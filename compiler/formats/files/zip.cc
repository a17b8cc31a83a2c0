#include "compiler/formats/files/zip.h"

#include <zlib.h>

#include <algorithm>
#include <limits>

#include "compiler/formats/files/byte_cursor.h"
#include "runtime/core/memory.h"

namespace weir::formats {
namespace {

constexpr std::string_view kLocalHeader = "PK\3\4";
constexpr std::string_view kDirectoryEntry = "PK\1\2";
constexpr std::string_view kDirectoryEnd = "PK\5\6";
constexpr std::string_view kDirectoryEnd64 = "PK\6\6";
constexpr std::string_view kLocator64 = "PK\6\7";
constexpr size_t kDirectoryEndSize = 22;
constexpr size_t kLocator64Size = 20;

// A 32-bit field with this value has its real one in the ZIP64 extension.
constexpr uint32_t kSee64 = 0xffffffff;
constexpr uint16_t kExtension64 = 1;
constexpr uint16_t kVersion64 = 45;
constexpr uint16_t kEncrypted = 1;
constexpr uint16_t kUtf8Name = 1 << 11;
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr uint16_t kEarliestDate = 0x21;

// Deflate cannot do better, so a member that claims more is refused before anything is allocated.
constexpr uint64_t kBestCompression = 1032;

uint32_t Crc32(uint32_t crc, std::string_view bytes) {
  if (bytes.empty()) return crc;
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// A cursor just past the record's signature.
ByteCursor OpenRecord(std::string_view archive, uint64_t offset, std::string_view signature) {
  ByteCursor record(archive, offset);
  Require(record.Take(signature.size()) == signature, "its ZIP records are damaged");
  return record;
}

std::string_view FindDirectory(std::string_view archive) {
  const size_t last = archive.size() - std::min(archive.size(), kDirectoryEndSize);
  const size_t end = archive.rfind(kDirectoryEnd, last);
  Require(end != std::string_view::npos, "it is cut short: its ZIP directory is missing");

  if (end >= kLocator64Size && archive.substr(end - kLocator64Size).starts_with(kLocator64)) {
    ByteCursor locator = OpenRecord(archive, end - kLocator64Size, kLocator64);
    locator.Take(4);  // A disk number.
    ByteCursor record = OpenRecord(archive, locator.Fixed<uint64_t>(), kDirectoryEnd64);
    record.Take(36);  // Its own size, versions, disk numbers and counts of members.
    const auto size = record.Fixed<uint64_t>();
    return ByteCursor(archive, record.Fixed<uint64_t>()).Take(size);
  }
  ByteCursor record = OpenRecord(archive, end, kDirectoryEnd);
  record.Take(8);  // Disk numbers and counts of members.
  const auto size = record.Fixed<uint32_t>();
  return ByteCursor(archive, record.Fixed<uint32_t>()).Take(size);
}

std::string_view FindExtension64(std::string_view extensions) {
  for (ByteCursor cursor(extensions); cursor.rest().size() >= 4;) {
    const auto kind = cursor.Fixed<uint16_t>();
    const std::string_view body = cursor.Take(cursor.Fixed<uint16_t>());
    if (kind == kExtension64) return body;
  }
  return {};
}

std::string_view StoredBytes(std::string_view archive, uint64_t offset, uint64_t size) {
  ByteCursor header = OpenRecord(archive, offset, kLocalHeader);
  header.Take(22);  // What the directory says too.
  const auto name_size = header.Fixed<uint16_t>();
  const auto extensions_size = header.Fixed<uint16_t>();
  header.Take(name_size + extensions_size);
  return header.Take(size);
}

ZipMember ReadEntry(std::string_view archive, ByteCursor& directory) {
  ZipMember member;
  directory = OpenRecord(directory.rest(), 0, kDirectoryEntry);
  directory.Take(4);  // Versions.
  const auto flags = directory.Fixed<uint16_t>();
  const auto method = directory.Fixed<uint16_t>();
  directory.Take(4);  // Time and date.
  member.crc = directory.Fixed<uint32_t>();
  uint64_t stored_size = directory.Fixed<uint32_t>();
  member.size = directory.Fixed<uint32_t>();
  const auto name_size = directory.Fixed<uint16_t>();
  const auto extensions_size = directory.Fixed<uint16_t>();
  const auto comment_size = directory.Fixed<uint16_t>();
  directory.Take(8);  // A disk number and file attributes.
  uint64_t offset = directory.Fixed<uint32_t>();
  member.name = directory.Take(name_size);
  ByteCursor wide(FindExtension64(directory.Take(extensions_size)));
  directory.Take(comment_size);

  for (uint64_t* field : {&member.size, &stored_size, &offset}) {
    if (*field == kSee64) *field = wide.Fixed<uint64_t>();
  }
  Require((flags & kEncrypted) == 0, "'", member.name, "' is encrypted");
  Require(method == kStored || method == kDeflated, "'", member.name, "' is compressed by method ",
          method, "; only deflate is read");
  member.deflated = method == kDeflated;
  member.stored = StoredBytes(archive, offset, stored_size);
  return member;
}

std::string Inflate(std::string_view deflated, uint64_t size) {
  Require(size / kBestCompression <= deflated.size(), "it claims ", size, " bytes, which its ",
          deflated.size(), " compressed bytes cannot hold");
  RequireAllocatable(static_cast<int64_t>(size));
  std::string inflated(size, '\0');
  z_stream stream{};
  Require(inflateInit2(&stream, -MAX_WBITS) == Z_OK, "zlib does not start");
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(deflated.data()));
  stream.next_out = reinterpret_cast<Bytef*>(inflated.data());

  constexpr uint64_t kLargestStep = std::numeric_limits<uInt>::max();
  int status = Z_OK;
  while (status == Z_OK) {
    stream.avail_in = std::min(kLargestStep, deflated.size() - stream.total_in);
    stream.avail_out = std::min(kLargestStep, size - stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  const bool whole = status == Z_STREAM_END && stream.total_out == size;
  inflateEnd(&stream);
  Require(whole, "its compressed data is damaged");
  return inflated;
}

// The fields as little-endian bytes, each of its type's width.
template <typename... Fields>
std::string Pack(Fields... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
  return bytes;
}

}  // namespace

std::string ZipMember::Extract() const {
  std::string bytes = deflated ? Inflate(stored, size) : std::string(stored);
  Require(Crc32(0, bytes) == crc, "it is damaged: its checksum is wrong");
  return bytes;
}

bool LooksLikeZip(std::string_view bytes) {
  return bytes.starts_with(kLocalHeader) || bytes.starts_with(kDirectoryEnd);
}

std::vector<ZipMember> ListZip(std::string_view archive) {
  std::vector<ZipMember> members;
  uint64_t stored = 0;
  for (ByteCursor directory(FindDirectory(archive)); !directory.rest().empty();) {
    members.push_back(ReadEntry(archive, directory));
    stored += members.back().stored.size();
    Require(stored <= archive.size(), "it is damaged: its members overlap");
  }
  return members;
}

// Every member gets ZIP64 sizes, so that small files take the same path as huge ones.
void ZipWriter::Add(std::string_view name, std::initializer_list<std::string_view> parts) {
  Require(name.size() <= std::numeric_limits<uint16_t>::max(), "a name is too long for a ZIP file");
  const uint64_t offset = file_.size();
  uint64_t size = 0;
  uint32_t crc = 0;
  for (const std::string_view part : parts) {
    size += part.size();
    crc = Crc32(crc, part);
  }

  const std::string description = Pack(kVersion64, kUtf8Name, kStored, uint16_t{0}, kEarliestDate,
                                       crc, kSee64, kSee64, static_cast<uint16_t>(name.size()));
  const std::string local = Pack(kExtension64, uint16_t{16}, size, size);
  file_.Write(StrCat(kLocalHeader, description, Pack<uint16_t>(local.size()), name, local));
  for (const std::string_view part : parts) file_.Write(part);

  const std::string wide = Pack(kExtension64, uint16_t{24}, size, size, offset);
  const std::string no_comment_or_attributes(10, '\0');
  directory_ += StrCat(kDirectoryEntry, Pack(kVersion64), description, Pack<uint16_t>(wide.size()),
                       no_comment_or_attributes, Pack(kSee64), name, wide);
  ++members_;
}

void ZipWriter::Finish() {
  constexpr uint32_t kFirstDisk = 0;
  const uint64_t start = file_.size();
  const uint64_t size = directory_.size();
  file_.Write(directory_);
  if (members_ > 0) {
    constexpr uint64_t kRecordSize = 44;
    file_.Write(StrCat(kDirectoryEnd64, Pack(kRecordSize, kVersion64, kVersion64, kFirstDisk,
                                             kFirstDisk, members_, members_, size, start)));
    file_.Write(StrCat(kLocator64, Pack(kFirstDisk, start + size, /*disks=*/uint32_t{1})));
  }

  const uint16_t count = std::min<uint64_t>(members_, std::numeric_limits<uint16_t>::max());
  const auto narrow = [](uint64_t value) -> uint32_t { return std::min<uint64_t>(value, kSee64); };
  file_.Write(StrCat(kDirectoryEnd, Pack(kFirstDisk, count, count, narrow(size), narrow(start),
                                         /*comment size=*/uint16_t{0})));
}

}  // namespace weir::formats
