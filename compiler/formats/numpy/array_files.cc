#include "compiler/formats/numpy/array_files.h"

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/foreign_files.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/files/zip.h"
#include "compiler/formats/numpy/npy.h"

namespace weir::formats {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";

NamedArrays DecodeNpz(std::string_view bytes) {
  RefusePlaceholderFile(bytes);
  Require(!LooksLikeNpy(bytes), "expected an .npz file of named arrays, but it holds one array");
  Require(LooksLikeZip(bytes), "expected an .npz file, as numpy.savez writes it");
  NamedArrays arrays;
  for (const ZipMember& member : ListZip(bytes)) {
    std::string name = member.name;
    if (name.ends_with(kMemberSuffix)) name.resize(name.size() - kMemberSuffix.size());
    Tensor array =
        WithContext(StrCat("array '", name, "'"), [&] { return DecodeNpy(member.Extract()); });
    arrays.emplace_back(std::move(name), std::move(array));
  }
  return arrays;
}

}  // namespace

Result<Tensor> ReadNpy(const std::string& path) {
  return Capture([&] {
    const auto file = MappedFile::Open(path);
    Require(!LooksLikeZip(file->contents()), path,
            ": expected an .npy file of one array, but it is an archive of several");
    return WithContext(path, [&] {
      RefusePlaceholderFile(file->contents());
      return DecodeNpy(file->contents());
    });
  });
}

Result<NamedArrays> ReadNpz(const std::string& path) {
  return Capture([&] {
    const auto file = MappedFile::Open(path);
    return WithContext(path, [&] { return DecodeNpz(file->contents()); });
  });
}

Status WriteNpz(const std::string& path, const NamedArrays& arrays) {
  return Capture([&] {
    OutputFile file(path);
    ZipWriter archive(file);
    for (const auto& [name, tensor] : arrays) {
      const EncodedNpy array =
          WithContext(StrCat(path, ": array '", name, "'"), [&] { return EncodeNpy(tensor); });
      archive.Add(StrCat(name, kMemberSuffix), {array.header, array.body()});
    }
    archive.Finish();
    file.Commit();
  });
}

}  // namespace weir::formats
