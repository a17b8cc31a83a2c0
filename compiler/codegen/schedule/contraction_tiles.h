// Chooses how a contraction is cut into register tiles, cache blocks and tasks.

#ifndef WEIR_COMPILER_CODEGEN_SCHEDULE_CONTRACTION_TILES_H_
#define WEIR_COMPILER_CODEGEN_SCHEDULE_CONTRACTION_TILES_H_

#include "compiler/codegen/graph/kernel.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

// How many steps of the sum one iteration of the innermost loop takes.
inline constexpr int kSumUnroll = 4;

// The columns of a panel of packed weights. It depends on no batch or image size.
int ChoosePanelWidth(int64_t columns, DType dtype, const Target& target);

// Sets `lanes` and `tiles`.
void ScheduleContraction(Kernel& kernel, const Target& target, Hints hints);

// A task is a block of row tiles and a range of strips, a strip being one tile wide.
Extent RowBlockCount(const Kernel& kernel);
Extent StripCount(const Kernel& kernel);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_SCHEDULE_CONTRACTION_TILES_H_
