// The custom op that ends SSD detectors: it decodes boxes, and suppresses those that overlap.

#include <cmath>
#include <limits>
#include <vector>

#include "compiler/lite/raise/rules.h"

// Otherwise reading a number needs a locale from FlatBuffers' library, which is not linked.
#define FLATBUFFERS_LOCALE_INDEPENDENT 0
#include "flatbuffers/flexbuffers.h"

namespace weir::lite::raise {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr DType kInt = DType::kInt32;
constexpr int64_t kCorners = 4;

struct Detections {
  Value boxes;
  Value classes;
  Value scores;
  Value count;
};

// Gives [anchors, 4] corners, from offsets to the anchors' centres and logarithms of their sizes.
Value DecodeBoxes(Node& node, const flexbuffers::Map& options) {
  const auto part = [&](int64_t first, const char* vertical, const char* horizontal) {
    const Tensor scales =
        Tensor::Vector<float>({options[vertical].AsFloat(), options[horizontal].AsFloat()});
    const Value pair = node.Reshaped(node.Sliced(node.Real(0), {0, 0, first}, {1, -1, 2}), {-1, 2});
    return node.Apply("RealDiv", {pair, node.Constant(scales)});
  };
  const Value anchors = node.Real(2);
  const Value sizes = node.Sliced(anchors, {0, 2}, {-1, 2});
  const Value centres =
      node.Apply("AddV2", {node.Apply("Mul", {part(0, "y_scale", "x_scale"), sizes}),
                           node.Sliced(anchors, {0, 0}, {-1, 2})});
  const Value halves = node.With(
      "Mul", node.Apply("Mul", {node.Apply("Exp", part(2, "h_scale", "w_scale")), sizes}), 0.5);
  return node.Concatenated(
      {node.Apply("Sub", {centres, halves}), node.Apply("AddV2", {centres, halves})}, 1);
}

// A score that equals the threshold passes here, but not in TensorFlow.
llvm::SmallVector<Value> Thresholds(Node& node, const flexbuffers::Map& options) {
  const float score = std::nextafter(options["nms_score_threshold"].AsFloat(),
                                     -std::numeric_limits<float>::infinity());
  return {node.Scalar(kFloat, options["nms_iou_threshold"].AsFloat()), node.Scalar(kFloat, score)};
}

// Each box stands for its best class alone.
Detections SuppressAcrossClasses(Node& node, const flexbuffers::Map& options, Value boxes,
                                 Value scores) {
  if (options["max_classes_per_detection"].AsInt32() != 1) {
    Unsupported("several classes for one detection are not supported");
  }
  const Value limit = node.Int(options["max_detections"].AsInt32());
  const Value best = node.Apply("Max", {scores, node.Int(1)});
  llvm::SmallVector<Value> operands = {boxes, best, limit};
  operands.append(Thresholds(node, options));
  const mlir::ResultRange kept =
      node.ApplyMany({kInt, kInt}, "NonMaxSuppressionV4", operands,
                     {{"pad_to_max_output_size", node.getBoolAttr(true)}});

  const Value places = node.Apply("Range", {node.Int(0), limit, node.Int(1)});
  const Value is_kept = node.Reshaped(node.Apply(DType::kBool, "Less", {places, kept[1]}), {-1, 1});
  const auto pick = [&](Value all, int64_t width) {
    const Value rows =
        node.Apply("GatherV2", {node.Reshaped(all, {-1, width}), kept[0], node.Int(0)});
    return node.Apply(kFloat, "SelectV2", {is_kept, rows, node.Scalar(kFloat, 0)});
  };
  const Value classes = node.Cast(node.Apply(kInt, "ArgMax", {scores, node.Int(1)}), kFloat);
  return {pick(boxes, kCorners), pick(classes, 1), pick(best, 1), kept[1]};
}

Detections SuppressWithinClasses(Node& node, const flexbuffers::Map& options, Value boxes,
                                 Value scores) {
  constexpr int kDefaultPerClass = 100;
  const flexbuffers::Reference per_class = options["detections_per_class"];
  llvm::SmallVector<Value> operands = {
      node.Reshaped(boxes, {1, -1, 1, kCorners}), node.Apply("ExpandDims", {scores, node.Int(0)}),
      node.Int(per_class.IsNull() ? kDefaultPerClass : per_class.AsInt32()),
      node.Int(options["max_detections"].AsInt32())};
  operands.append(Thresholds(node, options));
  const mlir::ResultRange kept =
      node.ApplyMany({kFloat, kFloat, kFloat, kInt}, "CombinedNonMaxSuppression", operands,
                     {{"clip_boxes", node.getBoolAttr(false)}});
  return {.boxes = kept[0], .classes = kept[2], .scores = kept[1], .count = kept[3]};
}

}  // namespace

bool RaiseDetection(Node& node) {
  if (node.StringOption("custom_code") != "TFLite_Detection_PostProcess") return false;
  const llvm::StringRef text = node.StringOption("custom_option");
  const std::vector<uint8_t> bytes(text.bytes_begin(), text.bytes_end());
  std::vector<uint8_t> visited;
  Require(!bytes.empty() && flexbuffers::VerifyBuffer(bytes.data(), bytes.size(), &visited),
          "its options are damaged");
  Require(node.op()->getNumResults() == 4, "it must have 4 results");
  const flexbuffers::Map options = flexbuffers::GetRoot(bytes).AsMap();

  // The scores may start with one for the background.
  const int64_t classes = options["num_classes"].AsInt32();
  const int64_t first = node.DeclaredSize(1, 2).value_or(classes + 1) - classes;
  const Value scores =
      node.Reshaped(node.Sliced(node.Real(1), {0, 0, first}, {1, -1, classes}), {-1, classes});
  const auto suppress =
      options["use_regular_nms"].AsBool() ? SuppressWithinClasses : SuppressAcrossClasses;
  const Detections found = suppress(node, options, DecodeBoxes(node, options), scores);
  node.SetReal(node.Reshaped(found.boxes, {1, -1, kCorners}), 0);
  node.SetReal(node.Reshaped(found.classes, {1, -1}), 1);
  node.SetReal(node.Reshaped(found.scores, {1, -1}), 2);
  node.SetReal(node.Reshaped(node.Cast(found.count, kFloat), {1}), 3);
  return true;
}

}  // namespace weir::lite::raise
