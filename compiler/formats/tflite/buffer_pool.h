// The bytes of a file's constants.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_BUFFER_POOL_H_
#define WEIR_COMPILER_FORMATS_TFLITE_BUFFER_POOL_H_

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::tflite {

class BufferPool {
 public:
  static constexpr uint32_t kEmpty = 0;

  // The index of a buffer with the elements of `tensor`, which is an old one if any has those
  // bytes.
  uint32_t Add(const Tensor& tensor);

  // Of plain data.
  const std::vector<Tensor>& buffers() const { return buffers_; }
  int64_t total_bytes() const { return total_bytes_; }

 private:
  std::vector<Tensor> buffers_ = {Tensor(DType::kUInt8, {0})};
  std::unordered_multimap<uint64_t, uint32_t> by_hash_;
  int64_t total_bytes_ = 0;
};

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_BUFFER_POOL_H_
