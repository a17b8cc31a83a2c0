// RunOp checks that no shape function contradicts a result. These check how much they can tell.

#include <gtest/gtest.h>

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

constexpr int64_t kAny = kUnknown;
constexpr std::nullopt_t kOpen = std::nullopt;

TensorFacts Data(InferredShape shape) { return {.shape = std::move(shape)}; }

TensorFacts Scalar(std::optional<int64_t> value) {
  return {.dtype = DType::kInt32, .shape = InferredShape::Scalar(), .contents = Contents{value}};
}

TensorFacts Vector(const Contents& values) {
  return {.dtype = DType::kInt32, .shape = {std::ssize(values)}, .contents = values};
}

TensorFacts Infer(std::string_view op, const std::vector<TensorFacts>& inputs,
                  Attributes attributes = {}) {
  const OpDef& def = *BuiltinOps().Find(op);
  std::vector<DType> dtypes;
  for (const TensorFacts& input : inputs) dtypes.push_back(input.dtype);
  def.signature().DeriveFromInputs(dtypes, attributes);
  def.signature().AddDefaults(attributes);
  ShapeInference inference(def, attributes, inputs);
  def.shape_fn()(inference);
  return inference.outputs().front();
}

TEST(PartialShapes, KeepTheSizesThatAnOpDoesNotTouch) {
  const TensorFacts x = Data({kAny, 4, 6});
  EXPECT_EQ(Infer("Mean", {x, Scalar(1)}), Data({kAny, 6}));
  EXPECT_EQ(Infer("Transpose", {x, Vector({2, 0, 1})}), Data({6, kAny, 4}));
  EXPECT_EQ(Infer("Tile", {x, Vector({2, kOpen, 2})}), Data({kAny, kAny, 12}));
  EXPECT_EQ(Infer("GatherV2", {x, Vector({kOpen, kOpen}), Scalar(1)}), Data({kAny, 2, 6}));
  EXPECT_EQ(Infer("Split", {Scalar(2), x}, {{"num_split", int64_t{2}}}), Data({kAny, 4, 3}));
  EXPECT_EQ(Infer("Slice", {x, Vector({0, 1, kOpen}), Vector({-1, -1, 2})}), Data({kAny, 3, 2}));
}

TEST(PartialShapes, LearnFromEveryOperand) {
  EXPECT_EQ(Infer("ConcatV2", {Data({kAny, 2}), Data({3, 5}), Scalar(-1)}), Data({3, 7}));
  EXPECT_EQ(Infer("Pack", {Data({}), Data({3})}), Data({2, 3}));
  EXPECT_EQ(Infer("Transpose", {Data({}), Vector({kOpen, kOpen})}), Data({kAny, kAny}));
}

TEST(PartialShapes, KeepTheRankWhenTheAxisIsUnknown) {
  EXPECT_EQ(Infer("Sum", {Data({2, 3}), Scalar(kOpen)}), Data({kAny}));
  EXPECT_EQ(Infer("ExpandDims", {Data({2}), Scalar(kOpen)}), Data({kAny, kAny}));
}

TEST(PartialShapes, FollowTheKnownElementsOfAShapeVector) {
  const TensorFacts shape = Vector({kOpen, 4, 6});
  EXPECT_EQ(Infer("Pack", {Scalar(kOpen), Scalar(4), Scalar(6)}), shape);
  EXPECT_EQ(Infer("ConcatV2", {Vector({kOpen}), Vector({4, 6}), Scalar(0)}), shape);
  EXPECT_EQ(Infer("Gather", {shape, Vector({2, 0})}), Vector({6, kOpen}));
  EXPECT_EQ(Infer("StridedSlice", {shape, Vector({-1}), Vector({0}), Vector({1})},
                  {{"shrink_axis_mask", int64_t{1}}}),
            Scalar(6));
  EXPECT_EQ(Infer("StridedSlice", {shape, Vector({1}), Vector({0}), Vector({-1})},
                  {{"end_mask", int64_t{1}}}),
            Vector({4, kOpen}));
}

}  // namespace
}  // namespace weir::ops
