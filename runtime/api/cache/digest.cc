#include "runtime/api/cache/digest.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace weir::cache {
namespace {

// LLVM's XXH3 takes its input in one piece, so the stream is hashed block by block.
constexpr size_t kBlockBytes = size_t{1} << 18;

std::string Hash(std::string_view bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::toHex(llvm::StringRef(reinterpret_cast<const char*>(&hash), sizeof(hash)),
                     /*LowerCase=*/true);
}

}  // namespace

void Digest::AddBytes(std::string_view bytes) {
  while (rest_.size() + bytes.size() >= kBlockBytes) {
    const std::string_view part = bytes.substr(0, kBlockBytes - rest_.size());
    block_hashes_ += Hash(rest_.empty() ? part : rest_.append(part));
    rest_.clear();
    bytes.remove_prefix(part.size());
  }
  rest_ += bytes;
}

void Digest::AddField(std::string_view text) {
  AddBytes(std::to_string(text.size()) + ":");
  AddBytes(text);
}

std::string Digest::Finish() const { return Hash(block_hashes_ + Hash(rest_)); }

}  // namespace weir::cache
