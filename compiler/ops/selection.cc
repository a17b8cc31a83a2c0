// Ops on dense tensors whose results have sizes that follow from the values.

#include "runtime/kernels/array/selection.h"

#include <cstdint>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/text.h"
#include "runtime/kernels/array/joining.h"
#include "runtime/kernels/array/non_max_suppression.h"
#include "runtime/kernels/array/segment.h"
#include "runtime/kernels/array/unique.h"

namespace weir::ops {
namespace {

InferredShape WithOpenRows(const InferredShape& shape) { return Join({kUnknown}, shape.From(1)); }

void InferUnique(ShapeInference& op) {
  const bool has_axis = op.attributes().Has("Taxis");
  op.SetAllOutputs({kUnknown});
  op.SetOutput(0, InferredShape::OfRank(has_axis ? op.Input(0).rank() : 1));
  if (!has_axis) op.SetOutput(1, {op.Input(0).dim(0)});
}

void InferPartition(ShapeInference& op) {
  if (op.Input(1).is_ranked())
    op.SetAllOutputs(Join({kUnknown}, op.Input(0).From(op.Input(1).rank())));
}

void RegisterFilters(OpTable& table) {
  table.Add("Where")
      .In("input: T")
      .Out("index: int64")
      .Attr("T: {numeric, bool} = bool")
      .Shape([](ShapeInference& op) { op.SetOutput(0, {kUnknown, op.Input(0).rank()}); })
      .Kernel(WEIR_KERNEL(MakeWhere));

  for (const std::string_view name :
       {"Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2"}) {
    OpDef& def = table.Add(name)
                     .In("x: T")
                     .Out("y: T, idx: out_idx")
                     .Attr("T: type, out_idx: index = int32")
                     .Shape(InferUnique)
                     .Kernel(WEIR_KERNEL(MakeUnique));
    if (name.ends_with("V2")) def.In("axis: Taxis").Attr("Taxis: index = int64");
    if (name.starts_with("UniqueWithCounts")) def.Out("count: out_idx");
  }

  table.Add("ListDiff")
      .In("x: T, y: T")
      .Out("out: T, idx: out_idx")
      .Attr("T: type, out_idx: index = int32")
      .Shape(OutputsOfRank(1))
      .Kernel(WEIR_KERNEL(MakeListDiff));
  table.Add("DynamicPartition")
      .In("data: T, partitions: int32")
      .Out("outputs: num_partitions * T")
      .Attr("num_partitions: int >= 1, T: type")
      .Shape(InferPartition)
      .Kernel(WEIR_KERNEL(MakeDynamicPartition));
}

void InferSegments(ShapeInference& op) { op.SetOutput(0, WithOpenRows(op.Input(0))); }

void InferCountedSegments(ShapeInference& op) {
  op.SetOutput(0, Join({op.InputInt(3).value_or(kUnknown)}, op.Input(0).From(1)));
}

void RegisterSparseSegments(OpTable& table, std::string_view stem, std::string_view dtypes) {
  const auto add = [&](std::string_view suffix, std::string_view first_input) -> OpDef& {
    return table.Add(StrCat(stem, suffix))
        .In(first_input)
        .In("indices: Tidx, segment_ids: Tsegmentids")
        .Out("output: T")
        .Attr(dtypes)
        .Attr("Tidx: index = int32, Tsegmentids: index = int32");
  };
  add("", "data: T")
      .Attr("sparse_gradient: bool = false")
      .Shape(InferSegments)
      .Kernel(WEIR_KERNEL(MakeSparseSegmentReduction));
  add("WithNumSegments", "data: T")
      .In("num_segments: Tnumsegments")
      .Attr("Tnumsegments: index = int32, sparse_gradient: bool = false")
      .Shape(InferCountedSegments)
      .Kernel(WEIR_KERNEL(MakeSparseSegmentReduction));
  add("Grad", "grad: T")
      .In("output_dim0: int32")
      .Shape(InferCountedSegments)
      .Kernel(WEIR_KERNEL(MakeSparseSegmentGradient));
  add("GradV2", "grad: T")
      .In("dense_output_dim0: int32")
      .Out("sorted_unique_indices: Tidx")
      .Shape(InferSegments)
      .Kernel(WEIR_KERNEL(MakeSparseSegmentGradient));
}

void RegisterSegments(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view dtypes) {
    table.Add(name)
        .In("data: T, segment_ids: Tindices")
        .Out("output: T")
        .Attr(dtypes)
        .Attr("Tindices: index")
        .Shape(InferSegments)
        .Kernel(WEIR_KERNEL(MakeSegmentReduction));
  };
  add("SegmentSum", "T: numeric");
  add("SegmentMean", "T: numeric");
  add("SegmentProd", "T: numeric");
  add("SegmentMax", "T: real");
  add("SegmentMin", "T: real");
  RegisterSparseSegments(table, "SparseSegmentSum", "T: real");
  RegisterSparseSegments(table, "SparseSegmentMean", "T: floating");
  RegisterSparseSegments(table, "SparseSegmentSqrtN", "T: floating");
}

// The later versions end with the number of boxes, and may pad.
void InferSuppression(ShapeInference& op) {
  const bool counts = op.num_outputs() > 1;
  const bool pads = counts && op.Attr<bool>("pad_to_max_output_size");
  op.SetAllOutputs({pads ? op.InputInt(2).value_or(kUnknown) : kUnknown});
  if (counts) op.SetOutput(op.num_outputs() - 1, InferredShape::Scalar());
}

void InferCombinedSuppression(ShapeInference& op) {
  const int64_t batch = op.Input(0).dim(0);
  const int64_t most =
      op.Attr<bool>("pad_per_class") ? kUnknown : op.InputInt(3).value_or(kUnknown);
  op.SetAllOutputs({batch, most});
  op.SetOutput(0, {batch, most, 4});
  op.SetOutput(3, {batch});
}

void RegisterSuppression(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view inputs) -> OpDef& {
    return table.Add(name)
        .In(inputs)
        .In("max_output_size: int32")
        .Out("selected_indices: int32")
        .Shape(InferSuppression)
        .Kernel(WEIR_KERNEL(MakeNonMaxSuppression));
  };
  const auto add_typed = [&](std::string_view name) -> OpDef& {
    return add(name, "boxes: T, scores: T").Attr("T: {half, float} = float");
  };
  constexpr std::string_view kThresholdType = "T_threshold: {half, float} = float";
  constexpr std::string_view kThresholds =
      "iou_threshold: T_threshold, score_threshold: T_threshold";
  constexpr std::string_view kPadding = "pad_to_max_output_size: bool = false";

  add("NonMaxSuppression", "boxes: float, scores: float").Attr("iou_threshold: float = 0.5");
  add("NonMaxSuppressionWithOverlaps", "overlaps: float, scores: float")
      .In("overlap_threshold: float, score_threshold: float");
  add_typed("NonMaxSuppressionV2").In("iou_threshold: T_threshold").Attr(kThresholdType);
  add_typed("NonMaxSuppressionV3").In(kThresholds).Attr(kThresholdType);
  add_typed("NonMaxSuppressionV4")
      .In(kThresholds)
      .Out("valid_outputs: int32")
      .Attr(kThresholdType)
      .Attr(kPadding);
  add_typed("NonMaxSuppressionV5")
      .In("iou_threshold: T, score_threshold: T, soft_nms_sigma: T")
      .Out("selected_scores: T, valid_outputs: int32")
      .Attr(kPadding);

  table.Add("CombinedNonMaxSuppression")
      .In("boxes: float, scores: float, max_output_size_per_class: int32, max_total_size: int32")
      .In("iou_threshold: float, score_threshold: float")
      .Out("nmsed_boxes: float, nmsed_scores: float, nmsed_classes: float, valid_detections: int32")
      .Attr("pad_per_class: bool = false, clip_boxes: bool = true")
      .Shape(InferCombinedSuppression)
      .Kernel(WEIR_KERNEL(MakeCombinedNonMaxSuppression));
}

}  // namespace

void RegisterSelectionOps(OpTable& table) {
  RegisterFilters(table);
  RegisterSegments(table);
  RegisterSuppression(table);
}

}  // namespace weir::ops
