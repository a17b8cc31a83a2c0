#include "compiler/formats/checkpoint/checkpoint.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <functional>
#include <string>

#include "compiler/formats/checkpoint/checkpoint_writer.h"
#include "compiler/formats/checkpoint/crc32c.h"
#include "compiler/formats/checkpoint/slices.h"
#include "compiler/formats/files/output_file.h"

namespace weir::formats {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

constexpr char kPrefix[] = "testdata/checkpoint/model";
constexpr char kNumbers[] = ".data-00000-of-00002";
constexpr char kStrings[] = ".data-00001-of-00002";

// The error in reading `key` from a copy of the checkpoint, one of whose files `edit` has changed.
std::string ErrorAfter(const std::string& edited, const std::function<void(std::string&)>& edit,
                       const std::string& key) {
  const std::string prefix = ::testing::TempDir() + "copy";
  for (const std::string suffix : {".index", kNumbers, kStrings}) {
    std::string contents(MappedFile::Open(kPrefix + suffix)->contents());
    if (suffix == edited) edit(contents);
    WriteFile(prefix + suffix, contents);
  }
  return Capture([&] { return Checkpoint(prefix).Read(key); }).status().message();
}

// A sorted table of one short block.
std::string TableOf(const std::string& data, char compression) {
  const auto block = [](const std::string& contents, char kind) {
    const uint32_t crc = MaskCrc(Crc32c(contents + kind));
    return contents + kind + std::string(reinterpret_cast<const char*>(&crc), sizeof(crc));
  };
  const std::string first = block(data, compression);
  const std::string index = "\0\1\2k\0"s + static_cast<char>(data.size()) + "\0\0\0\0"s;
  std::string footer = {0, 0, static_cast<char>(first.size()), static_cast<char>(index.size())};
  footer.resize(40);
  return first + block(index, 0) + footer + "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
}

TEST(Crc32cTest, GivesTheStandardCheckValue) { EXPECT_EQ(Crc32c("123456789"), 0xe3069283); }

TEST(Crc32cTest, IsTheSameInPiecesAndOnAnyCpu) {
  std::string bytes;
  for (int size = 0; size < 40; ++size) {
    const std::string_view whole = bytes += static_cast<char>(size * 37);
    EXPECT_EQ(Crc32c(whole.substr(size / 3), Crc32c(whole.substr(0, size / 3))),
              PortableCrc32c(whole));
  }
}

TEST(SlicesTest, KeysUseTheOrderedCode) {
  EXPECT_EQ(SliceKey("v", {{63, 64}, {0, SliceExtent::kWhole}}),
            "\0v\0\1\1\2\xbf\xc0\x40\x80\x7f"s);
}

TEST(SlicesTest, AssemblesABoxFromColumns) {
  const std::vector<SavedSlice> parts = {
      {{{}, {0, 1}}, [] { return Tensor::Of<int32_t>({2, 1}, {1, 4}); }},
      {{{}, {1, 2}}, [] { return Tensor::Of<int32_t>({2, 2}, {2, 3, 5, 6}); }},
  };
  const Dims shape = {2, 3};
  EXPECT_THAT(
      AssembleSlice(DType::kInt32, shape, ParseSlice("2 3 -:0,2", shape), parts).ToIntegers(),
      ElementsAre(1, 2, 4, 5));
  EXPECT_THROW(AssembleSlice(DType::kInt32, shape, Slice(2), {parts[0]}), Failure);
  // As many elements as the whole has, but not all of its own.
  EXPECT_THROW(AssembleSlice(DType::kInt32, shape, Slice(2), {parts[0], parts[0], parts[0]}),
               Failure);
}

TEST(SortedTableTest, ReadsBlocksThatSnappyCompressed) {
  // The record k = "aaaaaaa", as a literal and an overlapping copy, and then no search offsets.
  const std::string data = "\x0f\x10\0\1\7ka\x09\1\x0c\0\0\0\0"s;
  EXPECT_EQ(ReadSortedTable(TableOf(data, /*compression=*/1)), (SortedTable{{"k", "aaaaaaa"}}));
}

TEST(CheckpointTest, ShardsAreOnlySoMany) {
  // The header, under the empty key, with 100,000 in its first field.
  const auto replace = [](std::string& contents) {
    contents = TableOf("\0\0\4\x08\xa0\x8d\x06\0\0\0\0"s, /*compression=*/0);
  };
  EXPECT_THAT(ErrorAfter(".index", replace, "names"), HasSubstr("it claims 100000 shards"));
}

TEST(CheckpointTest, ReadsStringsFromTheSecondShard) {
  const Tensor names = Checkpoint(kPrefix).Read("names");
  EXPECT_EQ(names.values<std::string>()[1], "one");
  EXPECT_EQ(names.values<std::string>()[2].size(), 150);
}

TEST(CheckpointTest, ASliceMayStraddleTheSavedParts) {
  Checkpoint checkpoint(kPrefix);
  const Tensor whole = checkpoint.Read("embedding");
  EXPECT_THAT(whole.shape(), ElementsAre(200, 3));
  EXPECT_TRUE(checkpoint.Read("embedding", "200 3 60,100:-").IdenticalTo(whole.Rows(60, 160)));
}

TEST(CheckpointTest, NoticesAFlippedBitInAnyFile) {
  const auto flip = [](std::string& contents) { contents[30] ^= 1; };
  EXPECT_THAT(ErrorAfter(".index", flip, "names"), HasSubstr("copy.index: it is damaged"));
  EXPECT_THAT(ErrorAfter(kNumbers, flip, "embedding"), HasSubstr("checksum is wrong"));
  EXPECT_THAT(ErrorAfter(kStrings, flip, "names"), HasSubstr("checksum is wrong"));
}

TEST(CheckpointTest, NoticesATruncatedFile) {
  const auto cut = [](std::string& contents) { contents.resize(100); };
  EXPECT_THAT(ErrorAfter(".index", cut, "names"), HasSubstr("cut short"));
  EXPECT_THAT(ErrorAfter(kNumbers, cut, "embedding"), HasSubstr("00002: it is cut short"));
}

TEST(CheckpointTest, NamesATensorThatIsMissing) {
  EXPECT_THAT(ErrorAfter("", nullptr, "bias"), HasSubstr("tensor 'bias'"));
}

TEST(CheckpointWriterTest, WhatIsWrittenReadsBack) {
  const std::string prefix = ::testing::TempDir() + "new/folder/written";
  const CheckpointTensors tensors = {
      {"empty", Tensor(DType::kFloat16, {0, 2})},
      {"flags", Tensor::Vector<bool>({true, false, true})},
      {"number", Tensor::Scalar(2.5)},
      {"words", Tensor::Of<std::string>({1, 3}, {"", "a\0b"s, std::string(300, 'x')})}};
  WriteCheckpoint(prefix, tensors);
  Checkpoint checkpoint(prefix);
  EXPECT_THAT(checkpoint.Keys(), ElementsAre("empty", "flags", "number", "words"));
  for (const auto& [key, tensor] : tensors) EXPECT_TRUE(checkpoint.Read(key).IdenticalTo(tensor));
}

// The size of a file is limited, so that each of the writes in turn kills the process.
TEST(CheckpointWriterTest, KillInMidWriteLeavesTheOldCheckpoint) {
  const std::string prefix = ::testing::TempDir() + "killed";
  WriteCheckpoint(prefix, {{"v", Tensor::Scalar(1)}});
  const auto overwrite = [&](rlim_t bytes) {
    const rlimit limit = {bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
    WriteCheckpoint(prefix, {{"v", Tensor::Scalar(2)}});
  };
  for (const rlim_t bytes : {2, 40}) {
    EXPECT_EXIT(overwrite(bytes), ::testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(Checkpoint(prefix).Read("v").scalar<int32_t>(), 1);
  }

  WriteCheckpoint(prefix, {{"v", Tensor::Scalar(3)}});
  EXPECT_EQ(Checkpoint(prefix).Read("v").scalar<int32_t>(), 3);
  EXPECT_EQ(Checkpoint(prefix).shard_count(), 1);
}

}  // namespace
}  // namespace weir::formats
