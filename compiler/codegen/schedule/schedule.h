// Decides a kernel's vectors, unrolling and tasks, from its description alone.

#ifndef WEIR_COMPILER_CODEGEN_SCHEDULE_SCHEDULE_H_
#define WEIR_COMPILER_CODEGEN_SCHEDULE_SCHEDULE_H_

#include "compiler/codegen/graph/kernel.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

void Schedule(Kernel& kernel, const Target& target, Hints hints);

// The tasks of a scheduled kernel for each point of its kGroup axes.
Extent TasksPerSlice(const Kernel& kernel);

// Its floating-point operations, and the bytes that it must move at least once.
Extent Flops(const Kernel& kernel);
Extent Bytes(const Kernel& kernel, Hints hints);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_SCHEDULE_SCHEDULE_H_
