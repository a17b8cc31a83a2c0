#include "runtime/kernels/text/letter_case.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/kernels/text/code_points.h"

namespace weir::kernels {
namespace {

// The code points first, first + step... last, which each map to value + shift.
struct Run {
  int32_t first;
  int32_t last;
  int32_t step;
  int32_t shift;
};

// A code point that maps to several, padded with zeros.
struct Expansion {
  int32_t value;
  std::array<int32_t, 3> replacement;
};

#include "runtime/kernels/text/letter_case_tables.inc"

constexpr int32_t kReplacementCharacter = 0xfffd;
constexpr int32_t kCapitalSigma = 0x3a3;
constexpr int32_t kFinalSigma = 0x3c2;

const Run* FindRun(std::span<const Run> runs, int32_t value) {
  const auto run =
      std::partition_point(runs.begin(), runs.end(), [&](const Run& r) { return r.last < value; });
  const bool holds =
      run != runs.end() && run->first <= value && (value - run->first) % run->step == 0;
  return holds ? &*run : nullptr;
}

void AppendMapped(int32_t value, std::span<const Run> runs, std::span<const Expansion> expansions,
                  std::string& text) {
  const auto expansion = std::partition_point(expansions.begin(), expansions.end(),
                                              [&](const Expansion& e) { return e.value < value; });
  if (expansion != expansions.end() && expansion->value == value) {
    for (const int32_t part : expansion->replacement) {
      if (part != 0) AppendCodePoint(part, Encoding::kUtf8, text);
    }
    return;
  }
  const Run* run = FindRun(runs, value);
  AppendCodePoint(run ? value + run->shift : value, Encoding::kUtf8, text);
}

int32_t TakeCodePoint(std::string_view& text) {
  const CodePoint next = DecodeCodePoint(text, Encoding::kUtf8);
  text.remove_prefix(next.size);
  return next.value == kIllFormed ? kReplacementCharacter : next.value;
}

bool ContinuesWord(std::string_view rest) {
  while (!rest.empty()) {
    const int32_t value = TakeCodePoint(rest);
    if (!FindRun(kCaseIgnorable, value)) {
      return FindRun(kCased, value) != nullptr;
    }
  }
  return false;
}

}  // namespace

std::string ToLowerCase(std::string_view text) {
  std::string lower;
  lower.reserve(text.size());
  bool in_word = false;
  while (!text.empty()) {
    const int32_t value = TakeCodePoint(text);
    if (value == kCapitalSigma && in_word && !ContinuesWord(text)) {
      AppendCodePoint(kFinalSigma, Encoding::kUtf8, lower);
    } else {
      AppendMapped(value, kLowerRuns, kLowerExpansions, lower);
    }
    if (!FindRun(kCaseIgnorable, value)) {
      in_word = FindRun(kCased, value) != nullptr;
    }
  }
  return lower;
}

std::string ToUpperCase(std::string_view text) {
  std::string upper;
  upper.reserve(text.size());
  while (!text.empty()) {
    AppendMapped(TakeCodePoint(text), kUpperRuns, kUpperExpansions, upper);
  }
  return upper;
}

}  // namespace weir::kernels
