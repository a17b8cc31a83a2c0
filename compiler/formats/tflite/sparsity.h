// The layout of a sparse constant in a TensorFlow Lite file.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_SPARSITY_H_
#define WEIR_COMPILER_FORMATS_TFLITE_SPARSITY_H_

#include <cstdint>
#include <vector>

#include "compiler/formats/tflite/schema_generated.h"
#include "runtime/core/tensor.h"

namespace weir::tflite {

// For each stored element, its row-major offset in a dense tensor of `shape`. Throws a Failure if
// the layout does not fit the shape. `most_stored` bounds the elements that the file has room for.
std::vector<int64_t> PlacesOfSparseElements(const schema::Sparsity& sparsity, const Dims& shape,
                                            int64_t most_stored);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_SPARSITY_H_
