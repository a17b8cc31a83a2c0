// Random numbers from the counter-based generators of Salmon, Moraes, Dror and Shaw (2011).

#include <array>
#include <cstdint>
#include <numbers>

#include "compiler/expand/bit_patterns.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

constexpr int kHalfBits = 32;

Array Low(Array word) { return hlo::Convert(word, DType::kUInt32); }
Array High(Array word) { return Low(word >> kHalfBits); }
Array Wide(Array half) { return hlo::Convert(half, DType::kUInt64); }

// Threefry-2x32, 20 rounds.
Arrays ThreeFry(Array key, Array counter) {
  constexpr std::array kRotations = {13, 15, 26, 6, 17, 29, 16, 24};
  constexpr uint32_t kParity = 0x1BD11BDA;
  constexpr uint32_t kRounds = 20;
  const Arrays keys = {Low(key), High(key), Low(key) ^ High(key) ^ kParity};
  Array x = Low(counter) + keys[0];
  Array y = High(counter) + keys[1];
  for (uint32_t round = 0; round < kRounds; ++round) {
    const int rotation = kRotations[round % kRotations.size()];
    x = x + y;
    y = ((y << rotation) | (y >> (kHalfBits - rotation))) ^ x;
    if (round % 4 == 3) {
      const uint32_t injection = round / 4 + 1;
      x = x + keys[injection % 3];
      y = y + (keys[(injection + 1) % 3] + injection);
    }
  }
  return {x, y};
}

// Philox-4x32, 10 rounds.
Arrays Philox(Array key, Array low, Array high) {
  constexpr std::array<uint64_t, 2> kMultipliers = {0xD2511F53, 0xCD9E8D57};
  constexpr std::array<uint32_t, 2> kKeySteps = {0x9E3779B9, 0xBB67AE85};
  constexpr uint32_t kRounds = 10;
  Arrays x = {Low(low), High(low), Low(high), High(high)};
  for (uint32_t round = 0; round < kRounds; ++round) {
    const Array first = Wide(x[0]) * kMultipliers[0];
    const Array second = Wide(x[2]) * kMultipliers[1];
    x = {High(second) ^ x[1] ^ (Low(key) + round * kKeySteps[0]), Low(second),
         High(first) ^ x[3] ^ (High(key) + round * kKeySteps[1]), Low(first)};
  }
  return x;
}

Array Count(hlo::Builder& builder, const hlo::Dim& count) {
  return builder.Iota(DType::kUInt64, {count}, 0);
}

// Each generator gives an array of `shape`, and advances the state.
Array ThreeFryHalves(Arrays& state, const hlo::Shape& shape) {
  const int64_t axis = stablehlo::ThreeFryPairingAxis(shape.values());
  const hlo::Shape pairs = shape.With(axis, CeilDiv(shape[axis], 2));
  const Array counters = hlo::Reshape(Count(state[0].builder(), pairs.elements()), pairs);
  const Array halves = hlo::Stack(ThreeFry(state[0], state[1] + counters), axis + 1);
  state[1] = state[1] + pairs.elements();
  return hlo::SliceInDim(hlo::Reshape(halves, pairs.With(axis, 2 * pairs[axis])), axis, 0,
                         shape[axis]);
}

// A state of two words has the key double as the counter's high word.
Array PhiloxHalves(Arrays& state, const hlo::Shape& shape) {
  const hlo::Dim blocks = CeilDiv(shape.elements(), 4);
  const Array start = state[1];
  const Array high = state[state.size() == 3 ? 2 : 0];
  const Array low = start + Count(start.builder(), blocks);
  const Arrays halves = Philox(state[0], low, high + Wide(low < start));
  state[1] = start + blocks;
  if (state.size() == 3) {
    state[2] = high + Wide(state[1] < start);
  }
  return hlo::Reshape(hlo::SliceInDim(hlo::Flatten(hlo::Stack(halves, 1)), 0, 0, shape.elements()),
                      shape);
}

// The bytes of `x` as a vector of a dtype that is at least as wide.
Array Regroup(Array x, DType dtype) {
  const int64_t ratio = SizeOf(dtype) / SizeOf(x.dtype());
  const hlo::Dim count = x.elements() / ratio;
  return hlo::Bitcast(hlo::Reshape(x, ratio == 1 ? hlo::Shape{count} : hlo::Shape{count, ratio}),
                      dtype);
}

// In [0, 1).
Array Uniform(Array word) {
  constexpr int kSpareBits = 11;
  constexpr double kUnit = 0x1p-53;
  return hlo::Convert(word >> kSpareBits, DType::kFloat64) * kUnit;
}

}  // namespace

Arrays decompose::RngBitGenerator(Original& op) {
  const bool is_three_fry = op.Get<stablehlo::RngAlgorithmAttr>("rng_algorithm").getValue() ==
                            stablehlo::RngAlgorithm::THREE_FRY;
  const Array initial = op.input();
  const int64_t words =
      initial.elements().value() * SizeOf(initial.dtype()) / int64_t{sizeof(uint64_t)};
  Require(words == 2 || (words == 3 && !is_three_fry),
          "the state must be 128 bits, or 192 for Philox, not ", initial.ToString());
  const Array all_words = Regroup(initial, DType::kUInt64);
  Arrays state;
  for (int64_t word = 0; word < words; ++word) {
    state.push_back(hlo::IndexInDim(all_words, 0, word));
  }

  const bool is_wide = SizeOf(op.dtype(1)) == sizeof(uint64_t);
  const hlo::Dim count = op.shape(1).elements() * (is_wide ? 2 : 1);
  const hlo::Shape shape = is_wide || op.shape(1).empty() ? hlo::Shape{count} : op.shape(1);
  const Array halves = (is_three_fry ? ThreeFryHalves : PhiloxHalves)(state, shape);
  const Array bits = is_wide ? Regroup(halves, op.dtype(1)) : FromBits(halves, op.dtype(1));
  return {hlo::Reshape(hlo::Bitcast(hlo::Stack(state, 0), initial.dtype()), initial.shape()),
          hlo::Reshape(bits, op.shape(1))};
}

// A compiled program has no state, so the op's place in the function is its key.
Arrays decompose::Rng(Original& op) {
  constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;
  uint64_t place = 0;
  for (mlir::Operation* around = op; around->getBlock() != nullptr;
       around = around->getParentOp()) {
    if (llvm::isa<stablehlo::WhileOp>(around)) {
      Unsupported("in a compiled loop it would repeat its numbers; use rng_bit_generator");
    }
    place = place * kSpread + std::distance(around->getBlock()->begin(), around->getIterator());
  }
  const auto draw = [&](uint64_t stream) {
    const Arrays halves = ThreeFry(op.emitter.Scalar(DType::kUInt64, 2 * place + stream),
                                   Count(op.emitter, op.shape().elements()));
    return hlo::Reshape(Wide(halves[1]) << kHalfBits | Wide(halves[0]), op.shape());
  };

  if (!IsFloat(op.dtype())) {
    const Array range = hlo::Maximum(Wide(op.input(1)) - Wide(op.input(0)), 1);
    return {hlo::Convert(Wide(op.input(0)) + draw(0) % range, op.dtype())};
  }
  const Array a = hlo::Convert(op.input(0), DType::kFloat64);
  const Array b = hlo::Convert(op.input(1), DType::kFloat64);
  if (op.Get<stablehlo::RngDistributionAttr>("rng_distribution").getValue() ==
      stablehlo::RngDistribution::NORMAL) {
    const Array radius = hlo::Sqrt(hlo::Log1p(-Uniform(draw(0))) * -2);
    const Array angle = Uniform(draw(1)) * (2 * std::numbers::pi);
    return {hlo::Convert(a + b * radius * hlo::Cos(angle), op.dtype())};
  }
  // Rounding may reach b, which is outside the interval.
  const Array rounded = hlo::Convert(a + (b - a) * Uniform(draw(0)), op.dtype());
  return {hlo::Select(rounded < op.input(1), rounded, op.input(0))};
}

}  // namespace weir::expand
