// A 128-bit hash of a stream of bytes, at about the speed of memory.

#ifndef WEIR_RUNTIME_API_CACHE_DIGEST_H_
#define WEIR_RUNTIME_API_CACHE_DIGEST_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace weir::cache {

// It guards against accidents, not against forgery.
class Digest {
 public:
  static constexpr size_t kLength = 32;

  // The result does not depend on how the stream is cut into calls.
  void AddBytes(std::string_view bytes);

  // Adds the length too, so that neighbouring fields cannot run together.
  void AddField(std::string_view text);

  // kLength hexadecimal digits.
  std::string Finish() const;

 private:
  // The hashes of the whole blocks so far, and the bytes after them.
  std::string block_hashes_;
  std::string rest_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_DIGEST_H_
