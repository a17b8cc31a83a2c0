// libFuzzer's entry points. libFuzzer leaves flags with two dashes alone:
//
//   fuzzer --list                                   prints the targets' names
//   fuzzer --target=NAME --seeds=FOLDER... CORPUS   adds seeds from sample files to CORPUS
//   fuzzer --target=NAME [FLAGS] CORPUS             fuzzes
//   fuzzer --target=NAME FILE...                    reads those inputs again

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/files/output_file.h"
#include "tools/fuzz/targets.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace weir::fuzz {
namespace {

using Words = std::span<char* const>;

// Of this many mutations, one is left to libFuzzer even if the target has its own.
constexpr size_t kMutationsPerByteMutation = 8;

std::vector<std::string> ValuesOf(std::string_view flag, Words words) {
  std::vector<std::string> values;
  for (const std::string_view word : words) {
    if (word.starts_with(flag)) values.emplace_back(word.substr(flag.size()));
  }
  return values;
}

Target FindTarget(Words words) {
  const std::vector<std::string> names = ValuesOf("--target=", words);
  for (const Target& target : AllTargets()) {
    if (names.size() == 1 && target.name == names[0]) return target;
  }
  for (const Target& target : AllTargets()) std::puts(std::string(target.name).c_str());
  std::exit(ValuesOf("--list", words).empty() ? EXIT_FAILURE : EXIT_SUCCESS);
}

// The first call chooses it, since libFuzzer's callbacks carry no state.
const Target& ChosenTarget(Words words = {}) {
  static const Target target = FindTarget(words);
  return target;
}

void WriteSeeds(const std::vector<std::string>& folders, const std::string& corpus) {
  for (const std::string& folder : folders) {
    for (const std::string& seed : CollectSeeds(ChosenTarget(), folder)) {
      formats::WriteFile(StrCat(corpus, "/seed-", std::hash<std::string>()(seed)), seed);
    }
  }
}

std::string_view TextOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const Words words(*argv, *argc);
  ChosenTarget(words);
  if (const std::vector<std::string> folders = ValuesOf("--seeds=", words); !folders.empty()) {
    WriteSeeds(folders, words.back());
    std::exit(EXIT_SUCCESS);
  }
  LimitTensorSize();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Scratch scratch;
  const Status status = Try(ChosenTarget(), TextOf(data, size), scratch);
  if (status.code() != StatusCode::kInternal) return 0;
  std::fprintf(stderr, "ERROR: %s\n", status.message().c_str());
  std::abort();
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  Random random(seed);
  const auto mutate = ChosenTarget().mutate;
  if (mutate != nullptr && Below(kMutationsPerByteMutation, random) != 0) {
    const Result<std::string> changed = Capture([&] { return mutate(TextOf(data, size), random); });
    if (changed.ok() && changed->size() <= capacity) {
      std::ranges::copy(*changed, data);
      return changed->size();
    }
  }
  return LLVMFuzzerMutate(data, size, capacity);
}

}  // namespace weir::fuzz
