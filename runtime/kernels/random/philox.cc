#include "runtime/kernels/random/philox.h"

#include <cstdint>

namespace weir::kernels {
namespace {

constexpr int kRounds = 10;
constexpr uint64_t kMultipliers[] = {0xD2511F53, 0xCD9E8D57};
constexpr uint32_t kKeySteps[] = {0x9E3779B9, 0xBB67AE85};
constexpr uint64_t kScramblingKey = 0x02461e293ec8f720;

uint32_t Low(uint64_t x) { return static_cast<uint32_t>(x); }
uint32_t High(uint64_t x) { return static_cast<uint32_t>(x >> 32); }

}  // namespace

Philox Philox::FromStatelessSeed(uint64_t first, uint64_t second) {
  Philox scrambler(kScramblingKey, first, second);
  const uint64_t key = scrambler.NextWide();
  return {key, 0, scrambler.NextWide()};
}

Philox Philox::Skipped(uint64_t blocks) const {
  const uint64_t low = counter_low_ + blocks;
  return {key_, low, counter_high_ + (low < blocks ? 1 : 0)};
}

uint64_t Philox::NextWide() {
  const uint64_t low = Next();
  return low | uint64_t{Next()} << 32;
}

float Philox::NextFraction(int bits) {
  const uint32_t steps = uint32_t{1} << bits;
  return static_cast<float>(Next() & (steps - 1)) / static_cast<float>(steps);
}

double Philox::NextWideFraction() {
  constexpr uint64_t kSteps = uint64_t{1} << 52;
  const uint64_t high = Next();
  return static_cast<double>((high << 32 | Next()) % kSteps) / kSteps;
}

void Philox::Refill() {
  block_ = {Low(counter_low_), High(counter_low_), Low(counter_high_), High(counter_high_)};
  uint32_t key[] = {Low(key_), High(key_)};
  for (int round = 0; round < kRounds; ++round) {
    const uint64_t first = kMultipliers[0] * block_[0];
    const uint64_t second = kMultipliers[1] * block_[2];
    block_ = {High(second) ^ block_[1] ^ key[0], Low(second), High(first) ^ block_[3] ^ key[1],
              Low(first)};
    key[0] += kKeySteps[0];
    key[1] += kKeySteps[1];
  }
  used_ = 0;
  if (++counter_low_ == 0) ++counter_high_;
}

}  // namespace weir::kernels
