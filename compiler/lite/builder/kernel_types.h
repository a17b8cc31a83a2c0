// The element types that LiteRT's kernels take when they are not quantised, and how other types
// get through them.

#ifndef WEIR_COMPILER_LITE_BUILDER_KERNEL_TYPES_H_
#define WEIR_COMPILER_LITE_BUILDER_KERNEL_TYPES_H_

#include "compiler/dialect/tfl/builtins.h"
#include "runtime/core/dtype.h"

namespace weir::lite {

// The type in which a kernel is given data: its own, a wider one, or another of the same bits.
struct Carrier {
  DType dtype;
  bool is_bitcast = false;
};

// Unsupported if nothing carries `dtype` through that kernel without loss.
Carrier CarrierFor(tfl::Kind kind, DType dtype);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_BUILDER_KERNEL_TYPES_H_
