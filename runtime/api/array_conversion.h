// Gives a user's array the dtype that an input wants.

#ifndef WEIR_RUNTIME_API_ARRAY_CONVERSION_H_
#define WEIR_RUNTIME_API_ARRAY_CONVERSION_H_

#include "runtime/core/tensor.h"

namespace weir {

// Converts between integer dtypes, from NumPy's default float64 and complex128 to narrower ones,
// and to the dtypes that NumPy lacks from their nearest. Any other array comes back as it is.
// Throws a Failure if an integer does not fit.
Tensor ConvertArray(const Tensor& array, DType wanted);

}  // namespace weir

#endif  // WEIR_RUNTIME_API_ARRAY_CONVERSION_H_
