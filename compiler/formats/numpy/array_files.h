// Reads and writes NumPy's .npy and .npz files. npy.h says how dtypes map.

#ifndef WEIR_COMPILER_FORMATS_NUMPY_ARRAY_FILES_H_
#define WEIR_COMPILER_FORMATS_NUMPY_ARRAY_FILES_H_

#include <string>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::formats {

using NamedArrays = std::vector<std::pair<std::string, Tensor>>;

Result<Tensor> ReadNpy(const std::string& path);

// In the archive's order.
Result<NamedArrays> ReadNpz(const std::string& path);

// On failure, whatever was at `path` is left as it was.
Status WriteNpz(const std::string& path, const NamedArrays& arrays);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_NUMPY_ARRAY_FILES_H_
