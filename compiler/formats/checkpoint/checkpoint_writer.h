// Writes checkpoints that TensorFlow reads.

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_WRITER_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_WRITER_H_

#include <functional>
#include <map>
#include <string>

#include "runtime/core/tensor.h"

namespace weir::formats {

using CheckpointTensors = std::map<std::string, Tensor, std::less<>>;

// Writes `prefix`.index and one .data file, and makes their folder if need be. At every moment,
// `prefix` is either the whole checkpoint that was there or the whole new one. Throws a Failure.
void WriteCheckpoint(const std::string& prefix, const CheckpointTensors& tensors);

// Throws a Failure if `prefix` is no checkpoint.
void RemoveCheckpoint(const std::string& prefix);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_WRITER_H_
