#include "compiler/formats/unpacked_model.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/foreign_files.h"
#include "compiler/formats/files/gzip.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/files/tar.h"
#include "compiler/formats/files/zip.h"
#include "compiler/formats/suggestion.h"

namespace weir {
namespace {

namespace fs = std::filesystem;

// Trained weights hardly compress. The allowance is for small models that are mostly zeros.
constexpr uint64_t kMostExpansion = 100;
constexpr uint64_t kAllowanceBytes = uint64_t{256} << 20;
constexpr size_t kMostFiles = 10000;
constexpr int kDeepestFolder = 32;

constexpr std::string_view kGraphSuffixes[] = {".pb", ".pbtxt", ".meta", ".mlir", ".tflite"};

// macOS adds such a file for each real one.
bool IsMetadata(const fs::path& name) { return name.filename().string().starts_with("._"); }

void RequireFew(size_t files) {
  Require(files <= kMostFiles, "it holds more than ", kMostFiles, " files");
}

class Unpacker {
 public:
  Unpacker(fs::path folder, uint64_t archive_bytes)
      : folder_(std::move(folder)), limit_(kAllowanceBytes + kMostExpansion * archive_bytes) {}

  // Returns the path of the model.
  fs::path Unpack(std::string_view archive) {
    if (formats::LooksLikeTar(archive)) return UnpackTar(archive);
    return formats::LooksLikeZip(archive) ? UnpackZip(archive) : UnpackGzip(archive);
  }

 private:
  fs::path UnpackTar(std::string_view archive) {
    const std::vector<formats::TarMember> members = formats::ListTar(archive);
    RequireFew(members.size());
    for (const formats::TarMember& member : members) Add(member.name, member.contents);
    return FindModel();
  }

  fs::path UnpackZip(std::string_view archive) {
    const std::vector<formats::ZipMember> members = formats::ListZip(archive);
    const auto is_graph = [](const formats::ZipMember& member) { return IsGraph(member.name); };
    // The files of Keras, PyTorch and NumPy are ZIP archives too.
    if (std::ranges::none_of(members, is_graph)) formats::RefuseForeignFile(archive);

    RequireFew(members.size());
    for (const formats::ZipMember& member : members) Spend(member.size);
    for (const formats::ZipMember& member : members) {
      Add(member.name,
          formats::WithContext(StrCat("'", member.name, "'"), [&] { return member.Extract(); }));
    }
    return FindModel();
  }

  fs::path UnpackGzip(std::string_view archive) {
    fs::path path = folder_ / "contents";
    formats::OutputFile file(path);
    formats::Gunzip(archive, [&](std::string_view piece) {
      Spend(piece.size());
      file.Write(piece);
    });
    file.Commit();

    const auto contents = formats::MappedFile::Open(path);
    if (!formats::LooksLikeTar(contents->contents())) return path;
    fs::remove(path);
    return UnpackTar(contents->contents());
  }

  static bool IsGraph(const fs::path& name) {
    return std::ranges::count(kGraphSuffixes, name.extension().string()) > 0;
  }

  void Spend(uint64_t bytes) {
    if (bytes > limit_ - spent_) {
      FailWith(StatusCode::kResourceExhausted, "it unpacks to more than ", limit_,
               " bytes, which is too much for its size; if you trust it, unpack it yourself");
    }
    spent_ += bytes;
  }

  // Only regular files and folders are made, so a name that stays inside has no link to follow.
  void Add(std::string stored_name, std::string_view contents) {
    // Windows tools write backslashes.
    std::ranges::replace(stored_name, '\\', '/');
    const fs::path name = fs::path(stored_name).lexically_normal();
    Require(name.is_relative() && std::ranges::count(name, "..") == 0 &&
                stored_name.find('\0') == std::string::npos,
            "its member '", stored_name, "' lies outside the archive");
    if (!name.has_filename() || IsMetadata(name)) return;
    Require(std::ranges::distance(name) <= kDeepestFolder, "it nests more than ", kDeepestFolder,
            " folders");

    // Any error shows when the file is written.
    std::error_code ignored;
    fs::create_directories((folder_ / name).parent_path(), ignored);
    formats::WriteFile(folder_ / name, contents);
    if (IsGraph(name)) (name.stem() == "saved_model" ? saved_models_ : graphs_).insert(name);
  }

  fs::path FindModel() const {
    std::set<fs::path> folders;
    std::set<fs::path> parents;
    for (const fs::path& file : saved_models_) {
      folders.insert(file.parent_path());
      parents.insert(file.parent_path().parent_path());
    }
    if (folders.size() == 1) return folder_ / *folders.begin();
    // Numbered versions.
    if (parents.size() == 1) return folder_ / *parents.begin();

    const std::set<fs::path>& models = folders.empty() ? graphs_ : folders;
    Require(!models.empty(), "this archive holds no model");
    Require(models.size() == 1, "it holds several models; unpack it, and open ",
            ListNames(std::vector<std::string>(models.begin(), models.end())));
    return folder_ / *models.begin();
  }

  const fs::path folder_;
  const uint64_t limit_;
  uint64_t spent_ = 0;
  std::set<fs::path> saved_models_;
  std::set<fs::path> graphs_;
};

bool LooksLikeArchive(std::string_view bytes) {
  return formats::LooksLikeGzip(bytes) || formats::LooksLikeZip(bytes) ||
         formats::LooksLikeTar(bytes);
}

}  // namespace

UnpackedModel::UnpackedModel(std::string path) : given_(std::move(path)), path_(given_) {
  // A pipe can be read only once.
  std::error_code error;
  if (!fs::is_regular_file(given_, error)) return;
  const auto file = formats::MappedFile::Open(given_);
  if (!LooksLikeArchive(file->contents())) return;

  path_ = Read([&] {
    return formats::WithContext(given_, [&] {
      folder_ = std::make_shared<formats::TemporaryFolder>();
      return Unpacker(folder_->path(), file->contents().size()).Unpack(file->contents());
    });
  });
}

Status UnpackedModel::Restate(const Status& status) const {
  if (folder_ == nullptr) return status;
  std::string message = status.message();
  const std::string& folder = folder_->path();
  for (size_t at = 0; (at = message.find(folder, at)) != std::string::npos; at += given_.size()) {
    message.replace(at, folder.size(), given_);
  }
  return {status.code(), std::move(message)};
}

}  // namespace weir
