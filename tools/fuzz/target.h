// What a fuzzer needs to know about one reader.

#ifndef WEIR_TOOLS_FUZZ_TARGET_H_
#define WEIR_TOOLS_FUZZ_TARGET_H_

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/formats/files/temporary_folder.h"
#include "runtime/core/status.h"

namespace weir::fuzz {

using Random = std::mt19937_64;
using Inputs = std::vector<std::string>;

// An input that stands for several files has this between them.
inline constexpr std::string_view kNextFile = "\n=next file=\n";

// Holds the files that readers want to find on disk.
class Scratch {
 public:
  // Writes the input's files under these names, and returns the path of the first.
  std::string Write(std::string_view input, std::initializer_list<std::string_view> names) const;

  const std::string& path() const { return folder_.path(); }

 private:
  formats::TemporaryFolder folder_;
};

struct Target {
  std::string_view name;
  // The inputs that can be made of a sample file: none, for most files.
  Inputs (*seeds_from)(const std::string& path);
  // Must return or throw a Failure, whatever the input.
  void (*read)(std::string_view input, const Scratch& scratch);
  // Changes the input so that it stays well-formed, or throws. Null if flipping bytes does as well.
  std::string (*mutate)(std::string_view input, Random& random) = nullptr;
};

// From every file under `folder`, in a fixed order. Large inputs are left out, as they are slow.
Inputs CollectSeeds(const Target& target, const std::string& folder);

// What the reader said. The code kInternal shows a fault of Weir's, as a crash does.
Status Try(const Target& target, std::string_view input, const Scratch& scratch);

std::string ContentsOf(const std::string& path);

// The input that stands for these files.
std::string JoinFiles(std::initializer_list<std::string> paths);

// The first of the input's files, and all that follows it.
std::pair<std::string_view, std::string_view> SplitFirstFile(std::string_view input);

// One of the `count` numbers from 0.
inline size_t Below(size_t count, Random& random) { return random() % count; }

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_TARGET_H_
