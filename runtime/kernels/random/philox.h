// The Philox-4x32-10 generator of Salmon et al., seeded and consumed as TensorFlow does.
#ifndef WEIR_RUNTIME_KERNELS_RANDOM_PHILOX_H_
#define WEIR_RUNTIME_KERNELS_RANDOM_PHILOX_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace weir::kernels {

// A stream of 32-bit words. Each value of a 128-bit counter gives a block of four.
class Philox {
 public:
  static constexpr size_t kBlockWords = 4;

  Philox(uint64_t key, uint64_t counter_low, uint64_t counter_high)
      : key_(key), counter_low_(counter_low), counter_high_(counter_high) {}

  // The stream of a stateless op's two seeds, which are scrambled first.
  static Philox FromStatelessSeed(uint64_t first, uint64_t second);

  uint64_t key() const { return key_; }
  uint64_t counter_low() const { return counter_low_; }
  uint64_t counter_high() const { return counter_high_; }

  // The stream that starts `blocks` after the next unused block.
  Philox Skipped(uint64_t blocks) const;

  uint32_t Next() {
    if (used_ == kBlockWords) Refill();
    return block_[used_++];
  }

  // Two words, the low one first.
  uint64_t NextWide();

  // Uniform in [0, 1), on a grid of 2^-bits for `bits` up to 23, or from two words.
  float NextFraction(int bits);
  double NextWideFraction();

 private:
  void Refill();

  uint64_t key_;
  uint64_t counter_low_;
  uint64_t counter_high_;
  std::array<uint32_t, kBlockWords> block_ = {};
  size_t used_ = kBlockWords;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_RANDOM_PHILOX_H_
