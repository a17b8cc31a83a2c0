#include "compiler/codegen/plan.h"

#include "compiler/codegen/passes/elide_copies.h"
#include "compiler/codegen/passes/expand_winograd.h"
#include "compiler/codegen/passes/fold_scales.h"
#include "compiler/codegen/passes/fuse_kernels.h"
#include "compiler/codegen/passes/group_channels.h"
#include "compiler/codegen/passes/group_kernels.h"
#include "compiler/codegen/passes/keep_borders.h"
#include "compiler/codegen/passes/pack_weights.h"
#include "compiler/codegen/passes/pass_constants.h"
#include "compiler/codegen/passes/remove_dead_steps.h"
#include "compiler/codegen/passes/simplify_conversions.h"
#include "compiler/codegen/schedule/schedule.h"

namespace weir::codegen {

void Plan(Graph& graph, const Target& target, int threads, WeightPacker& packer) {
  // A dead reader would keep a value in memory that fusion could hold in a register.
  RemoveDeadSteps(graph);
  FuseKernels(graph);
  // Fusion counts on a buffer having one meaning, so buffers are shared only after it.
  ElideCopies(graph);

  // Scales go into the weights as those are packed.
  FoldScales(graph);
  // Folding scales after this would change how quantised sums are rounded.
  SimplifyConversions(graph);
  ExpandWinograd(graph, target, packer);
  PackWeights(graph, target, packer);

  GroupChannels(graph, target, threads);
  GroupKernels(graph, target, threads);
  KeepBorders(graph, target);
  ForEachKernel(graph, [&](Kernel& kernel) { Schedule(kernel, target, graph.hints); });
  // Only kernels with the same schedule can share their code.
  PassConstants(graph);
}

}  // namespace weir::codegen
