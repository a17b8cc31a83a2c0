#include "compiler/formats/numpy/array_files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <map>
#include <numeric>
#include <string>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/numpy/npy.h"

namespace weir::formats {
namespace {

using ::testing::HasSubstr;

constexpr char kLayouts[] = "testdata/arrays/layouts.npz";

Tensor Counting() {
  std::vector<float> values(24);
  std::iota(values.begin(), values.end(), 0.0F);
  return Tensor::Of<float>({2, 3, 4}, values);
}

Tensor Layout(const std::string& name) {
  const NamedArrays arrays = ReadNpz(kLayouts).value();
  return std::map<std::string, Tensor>(arrays.begin(), arrays.end()).at(name);
}

std::string ErrorForHeader(const std::string& dict) {
  const std::string file = StrCat("\x93NUMPY\1", '\0', static_cast<char>(dict.size()), '\0', dict);
  return Capture([&] { return DecodeNpy(file); }).status().message();
}

TEST(ArrayFilesTest, ReadsEveryLayoutOfNumbersAlike) {
  EXPECT_TRUE(ReadNpy("testdata/arrays/plain.npy")->IdenticalTo(Counting()));
  EXPECT_TRUE(Layout("fortran").IdenticalTo(Counting()));
  EXPECT_TRUE(Layout("big_endian").IdenticalTo(Counting()));
  EXPECT_EQ(Layout("complex_big_endian").scalar<std::complex<float>>(), std::complex<float>(1, 2));
}

TEST(ArrayFilesTest, ReadsEveryLayoutOfStringsAsUtf8) {
  const Tensor words = Tensor::Of<std::string>({2, 2}, {"weir", "", "Fluß", "川"});
  for (const char* name : {"utf8", "unicode", "unicode_fortran_big_endian"}) {
    EXPECT_TRUE(Layout(name).IdenticalTo(words)) << name;
  }
}

TEST(ArrayFilesTest, ReadsBackWhatItWrites) {
  const NamedArrays arrays = {
      {"scores:0", Counting()},
      {"a/b", Tensor::Scalar(true)},
      {"empty", Tensor(DType::kInt64, {0, 3})},
      {"brain", Tensor::FromDoubles(DType::kBFloat16, {2}, std::vector{1.5, -2.0})},
      {"text", Tensor::Vector<std::string>({std::string("a\0b", 3), ""})},
  };
  const std::string path = ::testing::TempDir() + "round_trip.npz";
  ASSERT_TRUE(WriteNpz(path, arrays).ok());

  const NamedArrays read = ReadNpz(path).value();
  ASSERT_EQ(read.size(), arrays.size());
  for (size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(read[i].first, arrays[i].first);
    EXPECT_TRUE(read[i].second.IdenticalTo(arrays[i].second)) << read[i].first;
  }
}

TEST(ArrayFilesTest, EncodesAnArrayByteForByteAsNumPyDoes) {
  const EncodedNpy encoded = EncodeNpy(Counting());
  EXPECT_EQ(StrCat(encoded.header, encoded.body()),
            MappedFile::Open("testdata/arrays/plain.npy")->contents());
}

TEST(ArrayFilesTest, AFailedWriteLeavesTheOldFile) {
  const std::string path = ::testing::TempDir() + "kept.npz";
  WriteFile(path, "old");
  const Status status = WriteNpz(path, {{"x", Counting()}, {"v", Tensor(DType::kResource, {})}});
  EXPECT_THAT(status.message(), HasSubstr("array 'v': NumPy has no form for a resource"));
  EXPECT_EQ(MappedFile::Open(path)->contents(), "old");
}

TEST(ArrayFilesTest, SaysHowToSaveStringsWithoutPickling) {
  EXPECT_THAT(ReadNpy("testdata/arrays/objects.npy").status().message(), HasSubstr("dtype='S'"));
}

TEST(ArrayFilesTest, RefusesAHugeShapeInATinyFile) {
  const auto error = [](const char* type, const char* shape) {
    return ErrorForHeader(
        StrCat("{'descr': '", type, "', 'fortran_order': False, 'shape': ", shape));
  };
  EXPECT_THAT(error("<f4", "(1000000000000,)"), HasSubstr("cut short"));
  EXPECT_THAT(error("|S0", "(1000000000000,)"), HasSubstr("no width"));
  EXPECT_THAT(error("<f4", "(-1,)"), HasSubstr("malformed size"));
  EXPECT_NE(error("<f4", "(4294967296, 4294967296)"), "");
}

TEST(ArrayFilesTest, DamageToAnArchiveIsAnErrorOrChangesNoValue) {
  const std::string whole(MappedFile::Open(kLayouts)->contents());
  const std::string path = ::testing::TempDir() + "damaged.npz";
  for (size_t at = 0; at < whole.size(); ++at) {
    WriteFile(path, whole.substr(0, at));
    EXPECT_FALSE(ReadNpz(path).ok()) << at;

    std::string flipped = whole;
    flipped[at] ^= 0x41;
    WriteFile(path, flipped);
    const Result<NamedArrays> arrays = ReadNpz(path);
    if (arrays.ok() && !arrays->empty())
      EXPECT_TRUE(arrays->front().second.IdenticalTo(Counting()));
  }
}

}  // namespace
}  // namespace weir::formats
