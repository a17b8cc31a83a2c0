#include "compiler/formats/unpacked_model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <utime.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/files/zip.h"

namespace weir {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string ZipOf(const std::vector<std::string>& names) {
  std::string path = ::testing::TempDir() + "model.zip";
  formats::OutputFile file(path);
  formats::ZipWriter archive(file);
  for (const std::string& name : names) archive.Add(name, {"contents"});
  archive.Finish();
  file.Commit();
  return path;
}

std::string ErrorOf(const std::string& path) {
  return Capture([&] { return UnpackedModel(path); }).status().message();
}

TEST(UnpackedModelTest, FilesLastAsLongAsAnyCopy) {
  std::optional<UnpackedModel> model(ZipOf({"m\\saved_model.pb", "__MACOSX/m/._saved_model.pb"}));
  std::optional<UnpackedModel> copy = model;
  const std::string graph = model->path() + "/saved_model.pb";
  model.reset();
  EXPECT_EQ(formats::MappedFile::Open(graph)->contents(), "contents");
  copy.reset();
  EXPECT_FALSE(fs::exists(graph));
}

TEST(UnpackedModelTest, NoMemberLeavesTheFolder) {
  for (const std::string name : {"../m.pb", "/m.pb", "a/../../m.pb", "..\\m.pb"}) {
    EXPECT_THAT(ErrorOf(ZipOf({name})), HasSubstr("lies outside the archive"));
  }
}

TEST(UnpackedModelTest, HugeDeclaredSizeIsRefusedBeforeAnythingIsUnpacked) {
  const std::string path = ZipOf({"m.pb"});
  std::string archive(formats::MappedFile::Open(path)->contents());
  // The directory's entry ends in the name, the header of an extension, and then the size.
  const uint64_t size = uint64_t{1} << 40;
  std::memcpy(&archive[archive.rfind("m.pb") + 8], &size, sizeof(size));
  formats::WriteFile(path, archive);
  EXPECT_THAT(ErrorOf(path), HasSubstr("too much for its size"));
}

TEST(ZipTest, MemberCannotClaimMoreThanDeflateAchieves) {
  const formats::ZipMember member = {.deflated = true, .size = 1 << 30, .stored = "few"};
  EXPECT_THAT(Capture([&] { return member.Extract(); }).status().message(),
              HasSubstr("which its 3 compressed bytes cannot hold"));
}

TEST(UnpackedModelTest, FoldersNestOnlySoDeep) {
  EXPECT_THAT(ErrorOf(ZipOf({StrJoin(std::vector<std::string>(40, "a"), "/") + ".pb"})),
              HasSubstr("it nests more than 32 folders"));
}

TEST(UnpackedModelTest, FilesAreOnlySoMany) {
  EXPECT_THAT(ErrorOf(ZipOf(std::vector<std::string>(10001, "m.pb"))),
              HasSubstr("more than 10000 files"));
}

TEST(TemporaryFolderTest, RemovesAbandonedFoldersButNotThoseInUse) {
  setenv("TMPDIR", ::testing::TempDir().c_str(), /*overwrite=*/1);
  const formats::TemporaryFolder in_use;
  const std::string abandoned = in_use.path() + "-left";
  fs::create_directories(abandoned + "/variables");
  const utimbuf long_ago = {1, 1};
  for (const std::string& folder : {in_use.path(), abandoned}) utime(folder.c_str(), &long_ago);

  const formats::TemporaryFolder next;
  EXPECT_TRUE(fs::exists(in_use.path()));
  EXPECT_FALSE(fs::exists(abandoned));
}

}  // namespace
}  // namespace weir
