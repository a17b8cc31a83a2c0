// NumPy's .npy encoding of one array.

#ifndef WEIR_COMPILER_FORMATS_NUMPY_NPY_H_
#define WEIR_COMPILER_FORMATS_NUMPY_NPY_H_

#include <string>
#include <string_view>

#include "runtime/core/tensor.h"

namespace weir::formats {

bool LooksLikeNpy(std::string_view bytes);

// Takes either byte order and either element order. An `S` array becomes strings without their
// trailing NULs, a `U` array becomes UTF-8, and `V2`, which is how NumPy saves a bfloat16 array,
// becomes bfloat16. Throws a Failure.
Tensor DecodeNpy(std::string_view bytes);

// A file is `header` followed by the bytes of `elements`, which shares a numeric tensor's memory.
struct EncodedNpy {
  std::string_view body() const;

  std::string header;
  Tensor elements;
};

// Strings become an `S` array, and quantised values their integers. Throws a Failure for resources
// and variants.
EncodedNpy EncodeNpy(const Tensor& tensor);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_NUMPY_NPY_H_
