#include "compiler/formats/model_files.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "compiler/formats/suggestion.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace weir {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral kMetaSuffix = ".meta";

// Opening those that Weir does not read says what to do about them.
constexpr llvm::StringRef kModelSuffixes[] = {".pb",     ".pbtxt", kMetaSuffix, ".mlir",
                                              ".tflite", ".h5",    ".keras",    ".onnx"};

std::string Join(llvm::StringRef folder, llvm::StringRef name) {
  return (folder.rtrim('/') + "/" + name).str();
}

std::string FolderOf(llvm::StringRef file) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(file);
  return folder.empty() ? "." : folder.str();
}

// Sorted, and empty if the folder cannot be read.
std::vector<std::string> NamesIn(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<std::string> SavedModelIn(const std::string& folder) {
  for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
    if (fs::exists(Join(folder, name))) return Join(folder, name);
  }
  return std::nullopt;
}

// As TensorFlow Serving chooses.
std::optional<std::string> NewestVersionIn(const std::string& folder) {
  std::optional<std::string> newest;
  uint64_t highest = 0;
  for (const std::string& name : NamesIn(folder)) {
    uint64_t version = 0;
    if (llvm::StringRef(name).getAsInteger(10, version) || version < highest) continue;
    if (std::optional<std::string> file = SavedModelIn(Join(folder, name))) {
      newest = std::move(file);
      highest = version;
    }
  }
  return newest;
}

[[noreturn]] void RefuseFolder(const std::string& folder) {
  std::vector<std::string> models;
  for (const std::string& name : NamesIn(folder)) {
    const llvm::StringRef suffix = llvm::sys::path::extension(name);
    if (llvm::is_contained(kModelSuffixes, suffix) || SavedModelIn(Join(folder, name))) {
      models.push_back(Join(folder, name));
    }
  }
  FailWith(StatusCode::kNotFound, folder, ": expected a saved_model.pb in this folder",
           models.empty() ? "" : StrCat("; did you mean ", ListNames(models), "?"));
}

std::string FindGraphFile(const std::string& path) {
  if (fs::is_directory(path)) {
    if (std::optional<std::string> file = SavedModelIn(path)) return *file;
    if (std::optional<std::string> file = NewestVersionIn(path)) return *file;
    RefuseFolder(path);
  }
  if (fs::exists(path)) return path;
  if (fs::exists(path + kMetaSuffix)) return (path + kMetaSuffix).str();
  FailWith(StatusCode::kNotFound, path,
           ": no such file or folder; expected a SavedModel, a GraphDef, a .meta, a .tflite or a "
           ".mlir file",
           DidYouMean(llvm::sys::path::filename(path), NamesIn(FolderOf(path))));
}

void AddCheckpointFiles(const std::string& prefix, std::vector<std::string>& files) {
  const std::string stem = llvm::sys::path::filename(prefix).str();
  for (const std::string& name : NamesIn(FolderOf(prefix))) {
    if (name == stem + ".index" || name.starts_with(stem + ".data-")) {
      files.push_back(Join(FolderOf(prefix), name));
    }
  }
}

}  // namespace

std::string ModelLocation::VariablesPrefix() const { return Join(folder, "variables/variables"); }

std::string ModelLocation::CheckpointPrefix() const {
  return file.substr(0, file.size() - llvm::sys::path::extension(file).size());
}

Result<ModelLocation> LocateModel(const std::string& path) {
  return Capture([&] {
    const std::string file = FindGraphFile(path);
    return ModelLocation{.file = file, .folder = FolderOf(file)};
  });
}

Result<std::vector<std::string>> FilesOfModel(const std::string& path) {
  return Capture([&] {
    const ModelLocation location = LocateModel(path).value();
    std::vector<std::string> files = {location.file};
    AddCheckpointFiles(location.VariablesPrefix(), files);
    AddCheckpointFiles(location.CheckpointPrefix(), files);
    return files;
  });
}

}  // namespace weir
