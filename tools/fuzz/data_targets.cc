#include "tools/fuzz/data_targets.h"

#include <cstring>
#include <filesystem>
#include <iterator>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/checkpoint/crc32c.h"
#include "compiler/formats/checkpoint/sorted_table.h"
#include "compiler/formats/files/byte_cursor.h"
#include "compiler/formats/files/zip.h"
#include "compiler/formats/numpy/array_files.h"
#include "compiler/formats/numpy/npy.h"
#include "compiler/formats/proto/checkpoint.pb.h"
#include "compiler/formats/unpacked_model.h"
#include "runtime/api/cache/digest.h"
#include "runtime/api/cache/disk_cache.h"
#include "runtime/api/cache/stored_model.h"
#include "runtime/api/session.h"
#include "tools/fuzz/message_mutator.h"

namespace weir::fuzz {
namespace {

namespace fs = std::filesystem;

Inputs NpySeeds(const std::string& path) {
  if (path.ends_with(".npy")) return {ContentsOf(path)};
  if (!path.ends_with(".npz")) return {};
  const std::string archive = ContentsOf(path);
  Inputs arrays;
  for (const formats::ZipMember& member : formats::ListZip(archive)) {
    arrays.push_back(member.Extract());
  }
  return arrays;
}

// What is read must survive being written and read again.
void ReadNpy(std::string_view input, const Scratch& /*scratch*/) {
  const Tensor array = formats::DecodeNpy(input);
  const formats::EncodedNpy encoded = formats::EncodeNpy(array);
  if (!formats::DecodeNpy(StrCat(encoded.header, encoded.body())).IdenticalTo(array)) {
    FailWith(StatusCode::kInternal, "the array changed when it was written");
  }
}

Inputs NpzSeeds(const std::string& path) {
  return path.ends_with(".npz") ? Inputs{ContentsOf(path)} : Inputs();
}

void ReadNpz(std::string_view input, const Scratch& scratch) {
  ThrowIfError(formats::ReadNpz(scratch.Write(input, {"arrays.npz"})).status());
}

Inputs ArchiveSeeds(const std::string& path) {
  const bool is_archive = path.ends_with(".zip") || path.ends_with(".tar") || path.ends_with(".gz");
  return is_archive ? Inputs{ContentsOf(path)} : Inputs();
}

void ReadArchive(std::string_view input, const Scratch& scratch) {
  const UnpackedModel unpacked(scratch.Write(input, {"archive"}));
}

Inputs CheckpointSeeds(const std::string& path) {
  if (!path.ends_with(".index")) return {};
  const std::string prefix = formats::FindCheckpoint(path);
  return {JoinFiles({path, formats::ShardPath(prefix, 0, 1), formats::ShardPath(prefix, 0, 2),
                     formats::ShardPath(prefix, 1, 2)})};
}

void ReadCheckpoint(std::string_view input, const Scratch& scratch) {
  formats::Checkpoint checkpoint(formats::FindCheckpoint(
      scratch.Write(input, {"saved.index", "saved.data-00000-of-00001", "saved.data-00000-of-00002",
                            "saved.data-00001-of-00002"})));
  for (const std::string& key : checkpoint.Keys()) checkpoint.Read(key);
}

// Changes a byte of the first block, or how it is compressed, and mends its checksum.
void MutateBlock(std::string& index, Random& random) {
  constexpr size_t kFooterBytes = 48;
  const size_t end = formats::ByteCursor(index, index.size() - kFooterBytes).Varint();
  const size_t size = end - sizeof(uint32_t);
  index[Below(size, random)] = static_cast<char>(random());
  index[size - 1] = Below(4, random) == 0 ? 1 : 0;
  const uint32_t crc = formats::MaskCrc(formats::Crc32c(std::string_view(index).substr(0, size)));
  std::memcpy(&index[size], &crc, sizeof(crc));
}

std::string MutateCheckpoint(std::string_view input, Random& random) {
  const auto [file, shards] = SplitFirstFile(input);
  formats::SortedTable table = formats::ReadSortedTable(file);
  Require(!table.empty(), "no entry");
  std::string& record =
      std::next(table.begin(), static_cast<int>(Below(table.size(), random)))->second;
  if (proto::BundleEntry entry; entry.ParseFromString(record)) {
    MutateMessage(entry, random);
    record = entry.SerializeAsString();
  }
  std::string index = formats::EncodeSortedTable(table);
  if (Below(2, random) == 0) MutateBlock(index, random);
  return StrCat(index, shards);
}

// The entry that a run of the sample leaves, without the checksum that guards it.
Inputs CacheEntrySeeds(const std::string& path) {
  if (!path.ends_with("/inputs.npz")) return {};
  const Scratch cache;
  const fs::path folder = fs::path(path).parent_path();
  const fs::path model = folder / (fs::exists(folder / "model") ? "model" : "model.pb");
  {
    const auto session =
        Session::Open(model, {}, {.engine = Engine::kCompiled, .cache_dir = cache.path()}).value();
    ThrowIfError(session->Run(formats::ReadNpz(path).value()).status());
  }
  Inputs entries;
  for (const fs::directory_entry& file : fs::directory_iterator(cache.path())) {
    std::string& entry = entries.emplace_back(ContentsOf(file.path()));
    entry.resize(entry.size() - cache::Digest::kLength);
  }
  return entries;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is a ProgramLoader.
Result<std::unique_ptr<Executable>> SkipMachineCode(CompiledProgram /*program*/) {
  return std::unique_ptr<Executable>();
}

// The checksum turns damage away, but the reader behind it must not depend on that.
void ReadCacheEntry(std::string_view input, const Scratch& scratch) {
  scratch.Write(input, {"key.weir-cache"});
  std::ignore = cache::DiskCache(scratch.path()).Read("key");
  ByteReader reader(input, nullptr);
  std::ignore = cache::ReadModel(reader, SkipMachineCode);
}

constexpr Target kTargets[] = {
    {"npy", NpySeeds, ReadNpy},
    {"npz", NpzSeeds, ReadNpz},
    {"archive", ArchiveSeeds, ReadArchive},
    {"checkpoint", CheckpointSeeds, ReadCheckpoint, MutateCheckpoint},
    {"cache_entry", CacheEntrySeeds, ReadCacheEntry},
};

}  // namespace

std::span<const Target> DataTargets() { return kTargets; }

}  // namespace weir::fuzz
