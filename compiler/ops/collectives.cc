// Reductions over the devices of an eager context.

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/state/collective.h"

namespace weir::ops {

void RegisterCollectiveOps(OpTable& table) {
  const auto add = [&](const char* name) -> OpDef& {
    return table.Add(name)
        .In("input: T")
        .Out("data: T")
        .Attr(
            "T: {floating, index}, merge_op: {'Min', 'Max', 'Mul', 'Add'}, final_op: {'Id', 'Div'}")
        .Attr("communication_hint: string = 'auto', timeout_seconds: float = 0")
        .Stateful()
        .Shape(SameAsInput)
        .Kernel(WEIR_KERNEL(MakeCollectiveReduce));
  };
  add("CollectiveReduce")
      .Attr("group_size: int, group_key: int, instance_key: int")
      .Attr("subdiv_offsets: list(int) = [], wait_for: list(int) = []");
  add("CollectiveReduceV2")
      .In("group_size: int32, group_key: int32, instance_key: int32")
      .In("ordering_token: Nordering_token * resource")
      .Attr("is_stateless: bool = false, Nordering_token: int >= 0 = 0")
      .Attr("max_subdivs_per_device: int = -1");
}

}  // namespace weir::ops
