#include "runtime/kernels/text/hashes.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace weir::kernels {
namespace {

using std::rotl;
using std::rotr;

static_assert(std::endian::native == std::endian::little);

// The little-endian number in up to eight bytes.
uint64_t Load(const char* bytes, size_t count = sizeof(uint64_t)) {
  uint64_t word = 0;
  if (count != 0) std::memcpy(&word, bytes, count);
  return word;
}

uint64_t Load(std::string_view bytes) { return Load(bytes.data(), bytes.size()); }

uint64_t ShiftMix(uint64_t value) { return value ^ (value >> 47); }

constexpr uint64_t kFarm0 = 0xc3a5c85c97cb3127;
constexpr uint64_t kFarm1 = 0xb492b66fbe98f273;
constexpr uint64_t kFarm2 = 0x9ae16a3b2f90404f;
constexpr uint64_t kMurmur = 0xc6a4a7935bd1e995;

uint64_t FarmMix(uint64_t u, uint64_t v, uint64_t multiplier) {
  const uint64_t a = ShiftMix((u ^ v) * multiplier);
  return ShiftMix((v ^ a) * multiplier) * multiplier;
}

uint64_t FarmUpTo16(const char* s, size_t size) {
  const uint64_t multiplier = kFarm2 + size * 2;
  if (size >= 8) {
    const uint64_t a = Load(s) + kFarm2;
    const uint64_t b = Load(s + size - 8);
    return FarmMix(rotr(b, 37) * multiplier + a, (rotr(a, 25) + b) * multiplier, multiplier);
  }
  if (size >= 4) {
    return FarmMix(size + (Load(s, 4) << 3), Load(s + size - 4, 4), multiplier);
  }
  if (size == 0) return kFarm2;
  const uint64_t y = Load(s, 1) + (Load(s + size / 2, 1) << 8);
  const uint64_t z = size + (Load(s + size - 1, 1) << 2);
  return ShiftMix(y * kFarm2 ^ z * kFarm0) * kFarm2;
}

uint64_t FarmUpTo64(const char* s, size_t size) {
  const bool is_short = size <= 32;
  const uint64_t multiplier = kFarm2 + size * 2;
  const uint64_t a = Load(s) * (is_short ? kFarm1 : kFarm2);
  const uint64_t b = Load(s + 8);
  const uint64_t c = Load(s + size - 8) * multiplier;
  const uint64_t d = Load(s + size - 16) * kFarm2;
  const uint64_t y = rotr(a + b, 43) + rotr(c, 30) + d;
  const uint64_t z = FarmMix(y, a + rotr(b + kFarm2, 18) + c, multiplier);
  if (is_short) return z;

  const uint64_t e = Load(s + 16) * multiplier;
  const uint64_t f = Load(s + 24);
  const uint64_t g = (y + Load(s + size - 32)) * multiplier;
  const uint64_t h = (z + Load(s + size - 24)) * multiplier;
  return FarmMix(rotr(e + f, 43) + rotr(g, 30) + h, e + rotr(f + a, 18) + g, multiplier);
}

// FarmHash's state over an input longer than one block.
struct FarmState {
  static constexpr size_t kBlock = 64;
  static constexpr uint64_t kSeed = 81;
  using Pair = std::array<uint64_t, 2>;

  static Pair HashHalfBlock(const char* s, uint64_t a, uint64_t b) {
    a += Load(s);
    b = rotr(b + a + Load(s + 24), 21);
    const uint64_t sum = a + Load(s + 8) + Load(s + 16);
    return {sum + Load(s + 24), b + rotr(sum, 44) + a};
  }

  void Absorb(const char* s, uint64_t multiplier, uint64_t weight) {
    x = rotr(x + y + v[0] + Load(s + 8), 37) * multiplier;
    y = rotr(y + v[1] + Load(s + 48), 42) * multiplier;
    x ^= w[1] * weight;
    y += v[0] * weight + Load(s + 40);
    z = rotr(z + w[0], 33) * multiplier;
    v = HashHalfBlock(s, v[1] * multiplier, x + w[0]);
    w = HashHalfBlock(s + 32, z + w[1], y + Load(s + 16));
    std::swap(z, x);
  }

  uint64_t x = 0;
  uint64_t y = kSeed * kFarm1 + 113;
  uint64_t z = ShiftMix(y * kFarm2 + 113) * kFarm2;
  Pair v = {};
  Pair w = {};
};

uint64_t FarmLong(const char* s, size_t size) {
  constexpr size_t kBlock = FarmState::kBlock;
  FarmState state{.x = FarmState::kSeed * kFarm2 + Load(s)};
  for (size_t done = 0; done + kBlock < size; done += kBlock) {
    state.Absorb(s + done, kFarm1, 1);
  }

  // The last block overlaps the one before, unless the size is a multiple.
  const uint64_t multiplier = kFarm1 + ((state.z & 0xff) << 1);
  state.w[0] += (size - 1) % kBlock;
  state.v[0] += state.w[0];
  state.w[0] += state.v[0];
  state.Absorb(s + size - kBlock, multiplier, 9);
  return FarmMix(FarmMix(state.v[0], state.w[0], multiplier) + ShiftMix(state.y) * kFarm0 + state.z,
                 FarmMix(state.v[1], state.w[1], multiplier) + state.x, multiplier);
}

void SipRounds(std::array<uint64_t, 4>& v, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotl(v[1], 13) ^ v[0];
    v[3] = rotl(v[3], 16) ^ v[2];
    v[0] = rotl(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotl(v[1], 17) ^ v[2];
    v[3] = rotl(v[3], 21) ^ v[0];
    v[2] = rotl(v[2], 32);
  }
}

void SipAbsorb(std::array<uint64_t, 4>& v, uint64_t word) {
  v[3] ^= word;
  SipRounds(v, 2);
  v[0] ^= word;
}

}  // namespace

uint64_t Fingerprint64(std::string_view bytes) {
  if (bytes.size() <= 16) return FarmUpTo16(bytes.data(), bytes.size());
  if (bytes.size() <= 64) return FarmUpTo64(bytes.data(), bytes.size());
  return FarmLong(bytes.data(), bytes.size());
}

uint64_t CombineFingerprints(uint64_t first, uint64_t second) {
  const uint64_t mixed = ShiftMix(second * kMurmur) * kMurmur;
  return ShiftMix(ShiftMix((first ^ kMurmur ^ mixed) * kMurmur) * kMurmur);
}

uint64_t SipHash(std::array<uint64_t, 2> key, std::string_view bytes) {
  std::array<uint64_t, 4> v = {key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                               key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573};
  const uint64_t size_byte = uint64_t{bytes.size()} << 56;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    SipAbsorb(v, Load(bytes.substr(0, 8)));
  }
  SipAbsorb(v, size_byte | Load(bytes));
  v[2] ^= 0xff;
  SipRounds(v, 4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

uint64_t MurmurHash(std::string_view bytes) {
  constexpr uint64_t kSeed = 0xdecafcaffe;
  uint64_t hash = kSeed ^ (bytes.size() * kMurmur);
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    hash = (hash ^ ShiftMix(Load(bytes.substr(0, 8)) * kMurmur) * kMurmur) * kMurmur;
  }
  if (!bytes.empty()) {
    hash = (hash ^ Load(bytes)) * kMurmur;
  }
  return ShiftMix(ShiftMix(hash) * kMurmur);
}

}  // namespace weir::kernels
