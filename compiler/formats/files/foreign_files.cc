#include "compiler/formats/files/foreign_files.h"

#include <algorithm>
#include <cstddef>

#include "compiler/formats/files/zip.h"
#include "runtime/core/status.h"

namespace weir::formats {
namespace {

struct Magic {
  size_t offset;
  std::string_view bytes;
  std::string_view advice;
};

constexpr std::string_view kWebPage =
    "it is a web page, not the file that the page offers; download the raw file";
constexpr std::string_view kTar =
    "it is an archive; unpack it with 'tar -xf', and open the model inside";
constexpr std::string_view kKeras =
    "it is a Keras model, whose layers only Keras can run; export a SavedModel with "
    "keras.models.load_model(FILE).export(FOLDER)";
constexpr std::string_view kWideText = "it is UTF-16 text; save it as UTF-8";
constexpr std::string_view kNumPy = "it holds NumPy arrays, not a model";
constexpr std::string_view kPyTorch = "it is a PyTorch file; Weir reads TensorFlow models";

constexpr Magic kPlaceholders[] = {
    {0, "version https://git-lfs",
     "it is a Git LFS pointer, not the file itself; run 'git lfs pull' in its repository"},
    {0, "<!DOCTYPE html", kWebPage},
    {0, "<!doctype html", kWebPage},
    {0, "<html", kWebPage},
};

constexpr Magic kForeignFormats[] = {
    {0, "\x1f\x8b", "it is compressed; unpack it with 'tar -xf' or 'gunzip', and open the result"},
    {0, "BZh", kTar},
    {0, "\xfd\x37zXZ", kTar},
    {0, "\x28\xb5\x2f\xfd", kTar},
    {257, std::string_view("ustar\0", 6), kTar},
    {257, std::string_view("ustar  \0", 8), kTar},
    {0, "\x89HDF\r\n", kKeras},
    {0, "\x93NUMPY", kNumPy},
    {0, "\xff\xfe", kWideText},
    {0, "\xfe\xff", kWideText},
    {4, "TFL3", "it is a TensorFlow Lite model, which holds no TensorFlow graph"},
    {0, "\177ELF", "it is native code, not a model"},
};

// An archive is known by how the name of one of its members ends.
constexpr Magic kZipMembers[] = {
    {0, "model.weights.h5", kKeras},
    {0, "data.pkl", kPyTorch},
    {0, ".npy", kNumPy},
};

void RefuseMatch(std::string_view contents, std::span<const Magic> table) {
  for (const Magic& magic : table) {
    if (contents.substr(std::min(magic.offset, contents.size())).starts_with(magic.bytes)) {
      Fail(magic.advice);
    }
  }
}

[[noreturn]] void RefuseZip(std::string_view contents) {
  for (const ZipMember& member : ListZip(contents)) {
    for (const Magic& magic : kZipMembers) {
      if (member.name.ends_with(magic.bytes)) Fail(magic.advice);
    }
  }
  Fail("it is a ZIP archive; unpack it with 'unzip', and open the model inside if there is one");
}

// An ONNX ModelProto starts with a small ir_version, as a SavedModel starts with its schema's. That
// one has always been 1, which ONNX left behind before its first release.
bool LooksLikeOnnx(std::string_view contents) {
  constexpr std::string_view kSecondFields = "\x12\x1a\x22\x28\x32\x3a\x42";
  constexpr char kFirstVersion = 3;
  constexpr char kFarFutureVersion = 30;
  return contents.size() > 2 && contents[0] == '\x08' && contents[1] >= kFirstVersion &&
         contents[1] < kFarFutureVersion &&
         kSecondFields.find(contents[2]) != std::string_view::npos;
}

}  // namespace

void RefusePlaceholderFile(std::string_view contents) {
  Require(!contents.empty(), "it is empty; did its download finish?");
  RefuseMatch(contents.substr(std::min(contents.find_first_not_of('\n'), contents.size())),
              kPlaceholders);
}

void RefuseForeignFile(std::string_view contents) {
  RefusePlaceholderFile(contents);
  RefuseMatch(contents, kForeignFormats);
  if (LooksLikeZip(contents)) RefuseZip(contents);
  Require(!LooksLikeOnnx(contents),
          "it is an ONNX model; Weir reads TensorFlow models, so open the one that it came from");
}

}  // namespace weir::formats
