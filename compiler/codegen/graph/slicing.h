// Cuts a kernel into tasks that each keep to one contiguous slice of a buffer.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_SLICING_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_SLICING_H_

#include <optional>

#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

// One of the kernel's accesses to `buffer`.
std::optional<Access> AccessTo(const Kernel& kernel, BufferId buffer);

// The parallel axes along which `access` walks a buffer of `size` elements from
// end to end, outermost first.
Permutation OuterAxes(const Kernel& kernel, const Access& access, Extent size);

// Gives the kGroup role to the axes that choose among `count` equal slices of
// that buffer. If there are none it returns false, and the kernel is unspecified.
bool CutIntoSlices(Kernel& kernel, const Access& access, const Extent& size, Extent count);

// Whether the kernel's task t touches only elements [t * slice, (t + 1) * slice) of `buffer`.
bool StaysInSlice(const Kernel& kernel, BufferId buffer, const Extent& slice);

// Whether that many equal tasks keep every thread busy nearly all the time.
bool IsBalanced(int64_t tasks, int threads);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_SLICING_H_
