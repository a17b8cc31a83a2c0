// The binary encoding of stored programs.

#ifndef WEIR_RUNTIME_CORE_BYTE_STREAM_H_
#define WEIR_RUNTIME_CORE_BYTE_STREAM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/extent.h"
#include "runtime/core/tensor.h"

namespace weir {

// Hands its bytes to a sink as it goes, so that weights are never gathered in memory.
class ByteWriter {
 public:
  explicit ByteWriter(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {}

  void WriteInteger(int64_t value);
  void WriteString(std::string_view text);
  void WriteExtent(const Extent& extent);
  // Plain data or strings, or no tensor. Plain data starts on a cache line of the stream.
  void WriteTensor(const Tensor& tensor);

 private:
  void WriteRaw(std::string_view bytes);

  std::function<void(std::string_view)> sink_;
  int64_t position_ = 0;
};

// Reads what ByteWriter wrote, throwing a Failure if it is cut short or malformed.
class ByteReader {
 public:
  // Tensors are views of `bytes`, and keep `owner` alive.
  ByteReader(std::string_view bytes, std::shared_ptr<const void> owner)
      : bytes_(bytes), owner_(std::move(owner)) {}

  int64_t ReadInteger();
  // An integer that counts items still to come, and so cannot exceed the bytes left.
  int64_t ReadCount();
  std::string_view ReadString();
  Extent ReadExtent();
  Tensor ReadTensor();
  bool at_end() const { return position_ == bytes_.size(); }

 private:
  std::string_view ReadRaw(uint64_t count);
  Extent ReadExtent(int depth);

  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
  size_t position_ = 0;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_BYTE_STREAM_H_
