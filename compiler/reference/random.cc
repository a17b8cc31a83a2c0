// Random numbers from the counter-based generators of Salmon, Moraes, Dror and Shaw (2011).

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <vector>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

constexpr int kHalfBits = 32;

uint32_t Low(uint64_t word) { return static_cast<uint32_t>(word); }
uint32_t High(uint64_t word) { return static_cast<uint32_t>(word >> kHalfBits); }
uint64_t Word(uint32_t low, uint32_t high) { return uint64_t{high} << kHalfBits | low; }

// Threefry-2x32, 20 rounds.
uint64_t ThreeFry(uint64_t key, uint64_t counter) {
  constexpr std::array kRotations = {13, 15, 26, 6, 17, 29, 16, 24};
  constexpr uint32_t kParity = 0x1BD11BDA;
  constexpr uint32_t kRounds = 20;
  const std::array keys = {Low(key), High(key), Low(key) ^ High(key) ^ kParity};
  uint32_t x = Low(counter) + keys[0];
  uint32_t y = High(counter) + keys[1];
  for (uint32_t round = 0; round < kRounds; ++round) {
    x += y;
    y = std::rotl(y, kRotations[round % kRotations.size()]) ^ x;
    if (round % 4 == 3) {
      const uint32_t injection = round / 4 + 1;
      x += keys[injection % 3];
      y += keys[(injection + 1) % 3] + injection;
    }
  }
  return Word(x, y);
}

// Philox-4x32, 10 rounds.
std::array<uint32_t, 4> Philox(uint64_t key, uint64_t low, uint64_t high) {
  constexpr std::array<uint64_t, 2> kMultipliers = {0xD2511F53, 0xCD9E8D57};
  constexpr std::array<uint32_t, 2> kKeySteps = {0x9E3779B9, 0xBB67AE85};
  constexpr uint32_t kRounds = 10;
  std::array x = {Low(low), High(low), Low(high), High(high)};
  for (uint32_t round = 0; round < kRounds; ++round) {
    const uint64_t first = kMultipliers[0] * x[0];
    const uint64_t second = kMultipliers[1] * x[2];
    x = {High(second) ^ x[1] ^ (Low(key) + round * kKeySteps[0]), Low(second),
         High(first) ^ x[3] ^ (High(key) + round * kKeySteps[1]), Low(first)};
  }
  return x;
}

// Each generator gives an array of `shape`, perhaps followed by more, and advances the state.
std::vector<uint32_t> ThreeFryHalves(std::span<uint64_t> state, const Dims& shape, int64_t axis) {
  Dims pairs = shape;
  pairs[axis] = (shape[axis] + 1) / 2;
  const Dims strides = Box::Of(shape).strides;
  std::vector<uint32_t> halves(ElementCount(shape));
  Box firsts = {pairs, strides};
  firsts.strides[axis] *= 2;
  Cursor pair(firsts);
  for (int64_t i = 0; i < pair.count(); ++i, pair.Next()) {
    const uint64_t word = ThreeFry(state[0], state[1]++);
    halves[pair.offset()] = Low(word);
    if (2 * pair.index()[axis] + 1 < shape[axis]) {
      halves[pair.offset() + strides[axis]] = High(word);
    }
  }
  return halves;
}

// A state of two words has the key double as the counter's high word.
std::vector<uint32_t> PhiloxHalves(std::span<uint64_t> state, int64_t count) {
  std::vector<uint32_t> halves;
  uint64_t high = state[state.size() == 3 ? 2 : 0];
  while (std::ssize(halves) < count) {
    const std::array<uint32_t, 4> block = Philox(state[0], state[1], high);
    halves.insert(halves.end(), block.begin(), block.end());
    high += ++state[1] == 0 ? 1 : 0;
  }
  if (state.size() == 3) {
    state[2] = high;
  }
  return halves;
}

// In [0, 1).
double Uniform(uint64_t word) {
  constexpr int kSpareBits = 11;
  constexpr double kUnit = 0x1p-53;
  return static_cast<double>(word >> kSpareBits) * kUnit;
}

}  // namespace

Tensors kernels::RngBitGenerator(Call& call) {
  const bool is_three_fry = call.Get<stablehlo::RngAlgorithmAttr>("rng_algorithm").getValue() ==
                            stablehlo::RngAlgorithm::THREE_FRY;
  const Tensor& initial = call.operands[0];
  const int64_t words = initial.byte_size() / int64_t{sizeof(uint64_t)};
  Require(words == 2 || (words == 3 && !is_three_fry),
          "the state must be 128 bits, or 192 for Philox, not ", initial);
  Tensor state = initial.Reinterpreted(DType::kUInt64, {words}).Clone();

  Tensor bits = Tensor::Uninitialized(call.dtype(1), call.shape(1));
  const size_t bytes = SizeOf(bits.dtype());
  const int64_t halves_each = bytes == sizeof(uint64_t) ? 2 : 1;
  const Dims shape =
      halves_each == 2 || bits.rank() == 0 ? Dims{bits.size() * halves_each} : bits.shape();
  const std::span<uint64_t> words_of_state = state.mutable_values<uint64_t>();
  const std::vector<uint32_t> halves =
      is_three_fry ? ThreeFryHalves(words_of_state, shape, stablehlo::ThreeFryPairingAxis(shape))
                   : PhiloxHalves(words_of_state, ElementCount(shape));
  for (int64_t i = 0; i < bits.size(); ++i) {
    std::memcpy(bits.mutable_data() + i * bytes, &halves[i * halves_each], bytes);
  }
  return {state.Reinterpreted(initial.dtype(), initial.shape()), bits};
}

Tensors kernels::Rng(Call& call, uint64_t& counter) {
  const bool is_normal = call.Get<stablehlo::RngDistributionAttr>("rng_distribution").getValue() ==
                         stablehlo::RngDistribution::NORMAL;
  const Number a = Load(call.operands[0], 0);
  const Number b = Load(call.operands[1], 0);
  Tensor result = Tensor::Uninitialized(call.dtype(), call.operands[2].ToIntegers());
  for (int64_t i = 0; i < result.size(); ++i) {
    const uint64_t word = ThreeFry(0, counter++);
    if (!IsFloat(result.dtype())) {
      const uint64_t range = std::max<uint64_t>(b.bits() - a.bits(), 1);
      Store(Number::OfBits(a.bits() + word % range), result, i);
    } else if (is_normal) {
      const double radius = std::sqrt(-2 * std::log1p(-Uniform(word)));
      const double angle = 2 * std::numbers::pi * Uniform(ThreeFry(0, counter++));
      Store(Number::OfReal(a.real() + b.real() * radius * std::cos(angle)), result, i);
    } else {
      // Rounding may reach b, which is outside the interval.
      const double exact = a.real() + (b.real() - a.real()) * Uniform(word);
      const Number rounded = Round(Number::OfReal(exact), result.dtype());
      Store(rounded.real() < b.real() ? rounded : a, result, i);
    }
  }
  return {result};
}

}  // namespace weir::reference
