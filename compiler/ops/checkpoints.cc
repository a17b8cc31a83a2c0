// The ops of a model's own saver.

#include "runtime/kernels/state/checkpoints.h"

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {

void RegisterCheckpointOps(OpTable& table) {
  table.Add("SaveV2")
      .In("prefix: string, tensor_names: string, shape_and_slices: string, tensors: dtypes")
      .Attr("dtypes: list(type) >= 1")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakeSave));
  table.Add("RestoreV2")
      .In("prefix: string, tensor_names: string, shape_and_slices: string")
      .Out("tensors: dtypes")
      .Attr("dtypes: list(type) >= 1")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakeRestore));
  table.Add("MergeV2Checkpoints")
      .In("checkpoint_prefixes: string, destination_prefix: string")
      .Attr("delete_old_dirs: bool = true, allow_missing_files: bool = false")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakeMergeCheckpoints));
  table.Add("ShardedFilename")
      .In("basename: string, shard: int32, num_shards: int32")
      .Out("filename: string")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeShardedFilename));
}

}  // namespace weir::ops
