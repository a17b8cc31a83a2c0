// The hash functions whose values TensorFlow models depend on. A trained
// embedding is indexed by them, so they must match bit for bit.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_HASHES_H_
#define WEIR_RUNTIME_KERNELS_TEXT_HASHES_H_

#include <array>
#include <cstdint>
#include <string_view>

namespace weir::kernels {

// FarmHash's Fingerprint64.
uint64_t Fingerprint64(std::string_view bytes);

// TensorFlow's FingerprintCat64, which chains fingerprints in order.
uint64_t CombineFingerprints(uint64_t first, uint64_t second);

// SipHash-2-4.
uint64_t SipHash(std::array<uint64_t, 2> key, std::string_view bytes);

// TensorFlow's Hash64: MurmurHash64A with a fixed seed.
uint64_t MurmurHash(std::string_view bytes);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_HASHES_H_
