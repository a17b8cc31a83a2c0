#include "runtime/aot/cpu_features.h"

#include <cpuid.h>

#include <array>
#include <cstdint>

namespace weir::aot {
namespace {

enum Register : uint8_t { kEax, kEbx, kEcx, kEdx };

// A word of the CPUID instruction's answers.
struct Word {
  uint32_t leaf;
  uint8_t subleaf;
  Register place;
};

constexpr Word kBasic = {1, 0, kEcx};
constexpr Word kStructuredB = {7, 0, kEbx};
constexpr Word kStructuredC = {7, 0, kEcx};
constexpr Word kStructuredD = {7, 0, kEdx};
constexpr Word kRecentA = {7, 1, kEax};
constexpr Word kRecentD = {7, 1, kEdx};
constexpr Word kAmd = {0x80000001, 0, kEcx};

struct Feature {
  char name[16];
  Word word;
  int bit;
};

constexpr Feature kFeatures[] = {
    {"sse3", kBasic, 0},
    {"ssse3", kBasic, 9},
    {"fma", kBasic, 12},
    {"sse4.1", kBasic, 19},
    {"sse4.2", kBasic, 20},
    {"movbe", kBasic, 22},
    {"popcnt", kBasic, 23},
    {"avx", kBasic, 28},
    {"f16c", kBasic, 29},
    {"bmi", kStructuredB, 3},
    {"avx2", kStructuredB, 5},
    {"bmi2", kStructuredB, 8},
    {"avx512f", kStructuredB, 16},
    {"avx512dq", kStructuredB, 17},
    {"avx512cd", kStructuredB, 28},
    {"avx512bw", kStructuredB, 30},
    {"avx512vl", kStructuredB, 31},
    {"avx512vbmi", kStructuredC, 1},
    {"avx512vbmi2", kStructuredC, 6},
    {"gfni", kStructuredC, 8},
    {"avx512vnni", kStructuredC, 11},
    {"avx512bitalg", kStructuredC, 12},
    {"avx512vpopcntdq", kStructuredC, 14},
    {"avx512fp16", kStructuredD, 23},
    {"avxvnni", kRecentA, 4},
    {"avx512bf16", kRecentA, 5},
    {"avxifma", kRecentA, 23},
    {"avxvnniint8", kRecentD, 4},
    {"avxneconvert", kRecentD, 5},
    {"lzcnt", kAmd, 5},
    {"sse4a", kAmd, 6},
    {"xop", kAmd, 11},
    {"fma4", kAmd, 16},
    {"tbm", kAmd, 21},
};

bool IsSet(const Word& word, int bit) {
  std::array<unsigned, 4> answer{};
  __get_cpuid_count(word.leaf, word.subleaf, &answer[kEax], &answer[kEbx], &answer[kEcx],
                    &answer[kEdx]);
  return (answer[word.place] >> bit & 1) != 0;
}

// Wide registers are of use only if the system saves them when it switches threads.
bool SystemSavesRegistersOf(std::string_view feature) {
  constexpr int kHasXgetbv = 27;
  constexpr uint32_t kAvxState = 0x06;
  constexpr uint32_t kAvx512State = 0xe6;
  if (!feature.starts_with("avx")) return true;
  if (!IsSet(kBasic, kHasXgetbv)) return false;

  uint32_t saved = 0;
  asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  const uint32_t needed = feature.starts_with("avx512") ? kAvx512State : kAvxState;
  return (saved & needed) == needed;
}

}  // namespace

bool CpuLacks(std::string_view feature) {
  for (const auto& [name, word, bit] : kFeatures) {
    if (feature == name) return !IsSet(word, bit) || !SystemSavesRegistersOf(feature);
  }
  return true;
}

}  // namespace weir::aot
