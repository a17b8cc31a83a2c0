#include "runtime/kernels/array/non_max_suppression.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/float16.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

constexpr int64_t kCorners = 4;

// A box with its corners put in order.
struct Box {
  explicit Box(const float* corners)
      : top(std::min(corners[0], corners[2])),
        left(std::min(corners[1], corners[3])),
        bottom(std::max(corners[0], corners[2])),
        right(std::max(corners[1], corners[3])),
        area((bottom - top) * (right - left)) {}

  float top;
  float left;
  float bottom;
  float right;
  float area;
};

float IntersectionOverUnion(const Box& a, const Box& b) {
  const float height = std::min(a.bottom, b.bottom) - std::max(a.top, b.top);
  const float width = std::min(a.right, b.right) - std::max(a.left, b.left);
  if (height <= 0 || width <= 0 || a.area <= 0 || b.area <= 0) return 0;
  const float intersection = height * width;
  return intersection / (a.area + b.area - intersection);
}

struct Limits {
  int64_t count = 0;
  float overlap = 0;
  float score = -std::numeric_limits<float>::infinity();
  // If positive, an overlap lowers a score by a Gaussian of this width, and rules nothing out.
  float sigma = 0;
  // Whether lowered scores are rounded to float16.
  bool half = false;
};

struct Candidate {
  // The best is the greatest; of equal scores, the earlier box.
  bool operator<(const Candidate& other) const {
    return score < other.score || (score == other.score && box > other.box);
  }

  float score;
  int32_t box;
  // How many of the selected boxes have already lowered the score.
  size_t seen = 0;
};

// Lowers the candidate's score for the boxes selected since its last turn. False if that rules it
// out.
template <typename Overlap>
bool Survives(Candidate& candidate, const std::vector<Candidate>& selected, const Limits& limits,
              const Overlap& overlap_of) {
  const size_t seen = std::exchange(candidate.seen, selected.size());
  // Backwards, since boxes that overlap tend to have similar scores.
  for (size_t i = selected.size(); i-- > seen;) {
    const float overlap = overlap_of(candidate.box, selected[i].box);
    if (limits.sigma > 0) {
      candidate.score *= std::exp(-0.5F / limits.sigma * overlap * overlap);
      if (limits.half) candidate.score = static_cast<float>(Float16(candidate.score));
      if (!(candidate.score > limits.score)) return false;
    } else if (!(overlap <= limits.overlap)) {
      return false;
    }
  }
  return true;
}

// The score of box i is scores[i * stride].
template <typename Overlap>
std::vector<Candidate> Suppress(const float* scores, int64_t count, int64_t stride,
                                const Limits& limits, const Overlap& overlap_of,
                                const RunContext& run) {
  Require(count <= std::numeric_limits<int32_t>::max(), "there are too many boxes");
  std::vector<Candidate> heap;
  for (int32_t box = 0; box < count; ++box) {
    if (scores[box * stride] > limits.score) heap.push_back({scores[box * stride], box});
  }
  std::make_heap(heap.begin(), heap.end());

  std::vector<Candidate> selected;
  while (std::ssize(selected) < limits.count && !heap.empty()) {
    std::pop_heap(heap.begin(), heap.end());
    Candidate& best = heap.back();
    const float score = best.score;
    if (!Survives(best, selected, limits, overlap_of)) {
      heap.pop_back();
    } else if (best.score == score) {
      selected.push_back(best);
      heap.pop_back();
      run.ThrowIfStopped();
    } else {
      std::push_heap(heap.begin(), heap.end());
    }
  }
  return selected;
}

// The corners of box i start at corners[i * stride].
std::vector<Box> ReadBoxes(const float* corners, int64_t count, int64_t stride) {
  std::vector<Box> boxes;
  boxes.reserve(count);
  for (int64_t i = 0; i < count; ++i) boxes.emplace_back(corners + i * stride);
  return boxes;
}

std::vector<Candidate> SuppressBoxes(const std::vector<Box>& boxes, const float* scores,
                                     int64_t stride, const Limits& limits, const RunContext& run) {
  const auto overlap_of = [&](int32_t a, int32_t b) {
    return IntersectionOverUnion(boxes[a], boxes[b]);
  };
  return Suppress(scores, std::ssize(boxes), stride, limits, overlap_of, run);
}

struct Variant {
  bool takes_overlaps = false;
  bool pads = false;
  // The first version has this as an attribute.
  float overlap_limit = 0;
};

float FloatInput(const KernelContext& context, size_t index, std::string_view name) {
  return static_cast<float>(ScalarFloat(context.input(index), name));
}

void RequireOverlapLimit(float limit) {
  Require(limit >= 0 && limit <= 1, "'iou_threshold' must be in [0, 1], but is ", limit);
}

// Each version of the op adds an input to those of the one before.
Limits ReadLimits(const KernelContext& context, const Variant& variant) {
  Limits limits = {.count = ScalarInteger(context.input(2), "max_output_size"),
                   .overlap = variant.overlap_limit,
                   .half = context.input(1).dtype() == DType::kFloat16};
  if (context.num_inputs() > 3) limits.overlap = FloatInput(context, 3, "iou_threshold");
  if (context.num_inputs() > 4) limits.score = FloatInput(context, 4, "score_threshold");
  if (context.num_inputs() > 5) limits.sigma = FloatInput(context, 5, "soft_nms_sigma");
  Require(limits.count >= 0, "'max_output_size' is negative: ", limits.count);
  Require(limits.sigma >= 0, "'soft_nms_sigma' is negative: ", limits.sigma);
  if (!variant.takes_overlaps) RequireOverlapLimit(limits.overlap);
  return limits;
}

std::vector<Candidate> Select(const KernelContext& context, const Variant& variant,
                              const Limits& limits) {
  const Tensor first = Widened(context.input(0));
  const Tensor scores = Widened(RequireRank(context.input(1), 1, "scores"));
  const int64_t count = scores.size();
  const Dims shape = {count, variant.takes_overlaps ? count : kCorners};
  Require(first.shape() == shape, "for ", count, " scores the first input must have shape ", shape,
          ", but is ", context.input(0));

  const float* values = first.values<float>().data();
  if (!variant.takes_overlaps) {
    return SuppressBoxes(ReadBoxes(values, count, kCorners), scores.values<float>().data(), 1,
                         limits, context.run());
  }
  const auto overlap_of = [&](int32_t a, int32_t b) { return values[a * count + b]; };
  return Suppress(scores.values<float>().data(), count, 1, limits, overlap_of, context.run());
}

void NonMaxSuppression(KernelContext& context, const Variant& variant) {
  const Limits limits = ReadLimits(context, variant);
  const std::vector<Candidate> selected = Select(context, variant, limits);
  const Dims shape = {variant.pads ? limits.count : std::ssize(selected)};
  Tensor boxes(DType::kInt32, shape);
  Tensor scores(DType::kFloat32, shape);
  for (size_t i = 0; i < selected.size(); ++i) {
    boxes.mutable_values<int32_t>()[i] = selected[i].box;
    scores.mutable_values<float>()[i] = selected[i].score;
  }

  const size_t outputs = context.num_outputs();
  context.SetOutput(0, std::move(boxes));
  if (outputs > 2) context.SetOutput(1, Converted(scores, context.input(1).dtype()));
  if (outputs > 1)
    context.SetOutput(outputs - 1, Tensor::Scalar(static_cast<int32_t>(selected.size())));
}

struct Detection {
  float score;
  int64_t label;
  const float* corners;
};

// The detections of every class in one image, best first.
std::vector<Detection> Detect(const Tensor& boxes, const Tensor& scores, const Limits& limits,
                              const RunContext& run) {
  std::vector<Detection> detections;
  if (scores.size() == 0) return detections;
  const int64_t classes = scores.dim(2);
  const bool shared_boxes = boxes.dim(2) == 1;
  const int64_t stride = RowSize(boxes, 2);
  std::vector<Box> sorted;
  for (int64_t label = 0; label < classes; ++label) {
    const float* corners = boxes.values<float>().data() + (shared_boxes ? 0 : label * kCorners);
    if (label == 0 || !shared_boxes) sorted = ReadBoxes(corners, boxes.dim(1), stride);
    const float* class_scores = scores.values<float>().data() + label;
    for (const Candidate& kept : SuppressBoxes(sorted, class_scores, classes, limits, run)) {
      detections.push_back({kept.score, label, corners + kept.box * stride});
    }
  }
  std::stable_sort(detections.begin(), detections.end(),
                   [](const Detection& a, const Detection& b) { return a.score > b.score; });
  return detections;
}

void CombinedNonMaxSuppression(KernelContext& context, bool pad_per_class, bool clip) {
  const Tensor& boxes = RequireRank(context.input(0), 4, "boxes");
  const Tensor& scores = RequireRank(context.input(1), 3, "scores");
  const int64_t batch = scores.dim(0);
  const int64_t classes = scores.dim(2);
  Require(boxes.shape() == Dims{batch, scores.dim(1), boxes.dim(2) == 1 ? 1 : classes, kCorners},
          "the boxes ", boxes, " do not fit the scores ", scores);
  const Limits limits = {.count = ScalarInteger(context.input(2), "max_output_size_per_class"),
                         .overlap = FloatInput(context, 4, "iou_threshold"),
                         .score = FloatInput(context, 5, "score_threshold")};
  int64_t most = ScalarInteger(context.input(3), "max_total_size");
  Require(limits.count > 0 && most > 0, "the limits on the number of boxes must be positive");
  RequireOverlapLimit(limits.overlap);
  if (pad_per_class) most = std::min(most, CheckedMultiply(limits.count, classes));

  Tensor kept_boxes(DType::kFloat32, {batch, most, kCorners});
  Tensor kept_scores(DType::kFloat32, {batch, most});
  Tensor kept_labels(DType::kFloat32, {batch, most});
  Tensor counts(DType::kInt32, {batch});
  for (int64_t image = 0; image < batch; ++image) {
    const std::vector<Detection> detections =
        Detect(boxes.Rows(image, image + 1), scores.Rows(image, image + 1), limits, context.run());
    const int64_t count = std::min<int64_t>(most, std::ssize(detections));
    counts.mutable_values<int32_t>()[image] = static_cast<int32_t>(count);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t at = image * most + i;
      kept_scores.mutable_values<float>()[at] = detections[i].score;
      kept_labels.mutable_values<float>()[at] = static_cast<float>(detections[i].label);
      std::transform(detections[i].corners, detections[i].corners + kCorners,
                     &kept_boxes.mutable_values<float>()[at * kCorners], [clip](float corner) {
                       return clip ? std::clamp(corner, 0.0F, 1.0F) : corner;
                     });
    }
  }
  context.SetOutput(0, std::move(kept_boxes));
  context.SetOutput(1, std::move(kept_scores));
  context.SetOutput(2, std::move(kept_labels));
  context.SetOutput(3, std::move(counts));
}

}  // namespace

Kernel MakeNonMaxSuppression(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  const Variant variant = {.takes_overlaps = node.op == "NonMaxSuppressionWithOverlaps",
                           .pads = attributes.Has("pad_to_max_output_size") &&
                                   attributes.Get<bool>("pad_to_max_output_size"),
                           .overlap_limit = attributes.Has("iou_threshold")
                                                ? attributes.Get<float>("iou_threshold")
                                                : 0};
  return [variant](KernelContext& context) { NonMaxSuppression(context, variant); };
}

Kernel MakeCombinedNonMaxSuppression(const KernelNode& node) {
  return [pad_per_class = node.attributes.Get<bool>("pad_per_class"),
          clip = node.attributes.Get<bool>("clip_boxes")](KernelContext& context) {
    CombinedNonMaxSuppression(context, pad_per_class, clip);
  };
}

}  // namespace weir::kernels
