// The inputs and outputs that a model offers.

#ifndef WEIR_COMPILER_FORMATS_SIGNATURE_H_
#define WEIR_COMPILER_FORMATS_SIGNATURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/dtype.h"

namespace weir {

// An input or an output, as the file declares it.
struct SignatureTensor {
  std::string name;
  // The graph's own name for it.
  std::string tensor;
  std::optional<DType> dtype;
  // -1 is a dimension left open; no value means that the rank is open too.
  std::optional<std::vector<int64_t>> shape;
};

struct Signature {
  // Empty for the likely inputs and outputs of a graph without signatures.
  std::string name;
  std::vector<SignatureTensor> inputs;
  std::vector<SignatureTensor> outputs;
};

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_SIGNATURE_H_
