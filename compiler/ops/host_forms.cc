// Host kernels for ops that other families define and lower. They serve the dtypes that have no
// lowering, such as strings, and the lists that cannot live in one array.

#include <initializer_list>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "runtime/kernels/array/gather.h"
#include "runtime/kernels/array/joining.h"
#include "runtime/kernels/array/rearranging.h"
#include "runtime/kernels/array/reshaping.h"
#include "runtime/kernels/array/selection.h"
#include "runtime/kernels/array/slicing.h"
#include "runtime/kernels/state/lists.h"
#include "runtime/kernels/state/variants.h"
#include "runtime/kernels/text/join.h"
#include "runtime/kernels/text/strings.h"

namespace weir::ops {
namespace {

void Attach(OpTable& table, KernelSymbol kernel, std::initializer_list<std::string_view> ops) {
  for (const std::string_view op : ops) table.Extend(op).Kernel(kernel);
}

void AttachMover(OpTable& table, KernelSymbol kernel, std::initializer_list<std::string_view> ops) {
  for (const std::string_view op : ops) table.Extend(op).Kernel(kernel).MovesData();
}

void AttachShapeKernels(OpTable& table) {
  AttachMover(table, WEIR_KERNEL(MakeIdentity),
              {"Identity", "IdentityN", "RefIdentity", "StopGradient", "PreventGradient",
               "Snapshot", "DeepCopy", "GuaranteeConst", "DebugGradientIdentity", "_EagerConst",
               "PlaceholderWithDefault"});
  AttachMover(table, WEIR_KERNEL(MakeEnsureShape), {"EnsureShape"});
  AttachMover(table, WEIR_KERNEL(MakeShape), {"Shape", "ShapeN"});
  AttachMover(table, WEIR_KERNEL(MakeSize), {"Size"});
  AttachMover(table, WEIR_KERNEL(MakeRank), {"Rank"});
  AttachMover(table, WEIR_KERNEL(MakeReshape), {"Reshape"});
  AttachMover(table, WEIR_KERNEL(MakeExpandDims), {"ExpandDims"});
  AttachMover(table, WEIR_KERNEL(MakeSqueeze), {"Squeeze"});
}

void AttachMovementKernels(OpTable& table) {
  AttachMover(table, WEIR_KERNEL(MakeConcat), {"Concat", "ConcatV2"});
  AttachMover(table, WEIR_KERNEL(MakePack), {"Pack"});
  AttachMover(table, WEIR_KERNEL(MakeUnpack), {"Unpack"});
  AttachMover(table, WEIR_KERNEL(MakeSplit), {"Split"});
  AttachMover(table, WEIR_KERNEL(MakeSplitV), {"SplitV"});
  AttachMover(table, WEIR_KERNEL(MakeDynamicStitch), {"DynamicStitch", "ParallelDynamicStitch"});
  AttachMover(table, WEIR_KERNEL(MakeSlice), {"Slice"});
  AttachMover(table, WEIR_KERNEL(MakeStridedSlice), {"StridedSlice"});
  AttachMover(table, WEIR_KERNEL(MakeTensorStridedSliceUpdate), {"TensorStridedSliceUpdate"});
  AttachMover(table, WEIR_KERNEL(MakePad), {"Pad", "PadV2"});
  AttachMover(table, WEIR_KERNEL(MakeMirrorPad), {"MirrorPad"});
  AttachMover(table, WEIR_KERNEL(MakeTranspose), {"Transpose"});
  AttachMover(table, WEIR_KERNEL(MakeReverse), {"Reverse", "ReverseV2"});
  AttachMover(table, WEIR_KERNEL(MakeReverseSequence), {"ReverseSequence"});
  AttachMover(table, WEIR_KERNEL(MakeRoll), {"Roll"});
  Attach(table, WEIR_KERNEL(MakeMoveBlocks), {"SpaceToDepth", "DepthToSpace"});
  AttachMover(table, WEIR_KERNEL(MakeTile), {"Tile"});
  AttachMover(table, WEIR_KERNEL(MakeFill), {"Fill"});
  AttachMover(table, WEIR_KERNEL(MakeBroadcastTo), {"BroadcastTo"});
  AttachMover(table, WEIR_KERNEL(MakeGather), {"Gather", "GatherV2"});
  AttachMover(table, WEIR_KERNEL(MakeGatherNd), {"GatherNd"});
  AttachMover(table, WEIR_KERNEL(MakeTensorScatterUpdate), {"TensorScatterUpdate"});
  AttachMover(table, WEIR_KERNEL(MakeOneHot), {"OneHot"});
  AttachMover(table, WEIR_KERNEL(MakeSelect), {"Select", "SelectV2"});
}

void AttachArithmeticKernels(OpTable& table) {
  Attach(table, WEIR_KERNEL(MakeStringEqual), {"Equal", "NotEqual"});
  Attach(table, WEIR_KERNEL(MakeStringJoin), {"Add"});
  Attach(table, WEIR_KERNEL(MakeScatterNd), {"ScatterNd"});
  Attach(table, WEIR_KERNEL(MakeAddN), {"AddN"});
  Attach(table, WEIR_KERNEL(MakeZerosLike), {"ZerosLike"});
}

void AttachListKernels(OpTable& table) {
  Attach(table, WEIR_KERNEL(MakeEmptyTensorList), {"EmptyTensorList"});
  Attach(table, WEIR_KERNEL(MakeTensorListReserve), {"TensorListReserve"});
  Attach(table, WEIR_KERNEL(MakeTensorListFromTensor), {"TensorListFromTensor"});
  Attach(table, WEIR_KERNEL(MakeTensorListSplit), {"TensorListSplit"});
  Attach(table, WEIR_KERNEL(MakeTensorListScatter), {"TensorListScatter", "TensorListScatterV2"});
  Attach(table, WEIR_KERNEL(MakeTensorListLength), {"TensorListLength"});
  Attach(table, WEIR_KERNEL(MakeTensorListElementShape), {"TensorListElementShape"});
  Attach(table, WEIR_KERNEL(MakeTensorListGetItem), {"TensorListGetItem"});
  Attach(table, WEIR_KERNEL(MakeTensorListGather), {"TensorListGather"});
  Attach(table, WEIR_KERNEL(MakeTensorListStack), {"TensorListStack"});
  Attach(table, WEIR_KERNEL(MakeTensorListConcat), {"TensorListConcat", "TensorListConcatV2"});
  Attach(table, WEIR_KERNEL(MakeTensorListSetItem), {"TensorListSetItem"});
  Attach(table, WEIR_KERNEL(MakeTensorListPushBack), {"TensorListPushBack"});
  Attach(table, WEIR_KERNEL(MakeTensorListPopBack), {"TensorListPopBack"});
  Attach(table, WEIR_KERNEL(MakeTensorListResize), {"TensorListResize"});
  Attach(table, WEIR_KERNEL(MakeTensorListScatterIntoExistingList),
         {"TensorListScatterIntoExistingList"});
  Attach(table, WEIR_KERNEL(MakeTensorListPushBackBatch), {"TensorListPushBackBatch"});
  Attach(table, WEIR_KERNEL(MakeTensorListConcatLists), {"TensorListConcatLists"});
}

}  // namespace

void RegisterHostForms(OpTable& table) {
  AttachShapeKernels(table);
  AttachMovementKernels(table);
  AttachArithmeticKernels(table);
  AttachListKernels(table);
}

}  // namespace weir::ops
