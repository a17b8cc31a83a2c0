#include "tools/fuzz/target.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"

namespace weir::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSeed = 1 << 16;

}  // namespace

std::string Scratch::Write(std::string_view input,
                           std::initializer_list<std::string_view> names) const {
  const fs::path folder = path();
  for (const std::string_view name : names) {
    const auto [contents, rest] = SplitFirstFile(input);
    fs::create_directories((folder / name).parent_path());
    formats::WriteFile(folder / name, contents);
    input = rest.substr(std::min(rest.size(), kNextFile.size()));
  }
  return folder / *names.begin();
}

Inputs CollectSeeds(const Target& target, const std::string& folder) {
  std::set<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.file_size() <= kLargestSeed) paths.insert(entry.path());
  }
  std::set<std::string> seeds;
  for (const std::string& path : paths) {
    const Result<Inputs> made = Capture([&] { return target.seeds_from(path); });
    if (made.ok()) seeds.insert(made->begin(), made->end());
  }
  std::erase_if(seeds, [](const std::string& seed) { return seed.size() > kLargestSeed; });
  return {seeds.begin(), seeds.end()};
}

Status Try(const Target& target, std::string_view input, const Scratch& scratch) {
  return Capture([&] { target.read(input, scratch); });
}

std::string ContentsOf(const std::string& path) {
  return std::string(formats::MappedFile::Open(path)->contents());
}

std::string JoinFiles(std::initializer_list<std::string> paths) {
  Inputs files;
  for (const std::string& path : paths) files.push_back(fs::exists(path) ? ContentsOf(path) : "");
  return StrJoin(files, kNextFile);
}

std::pair<std::string_view, std::string_view> SplitFirstFile(std::string_view input) {
  const size_t end = std::min(input.size(), input.find(kNextFile));
  return {input.substr(0, end), input.substr(end)};
}

}  // namespace weir::fuzz
