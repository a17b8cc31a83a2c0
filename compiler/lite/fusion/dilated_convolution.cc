#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/lite/builder/layers.h"
#include "compiler/lite/fusion/fusions.h"

namespace weir::lite {
namespace {

// Whether `op` is a convolution that visits every position and pads nothing.
bool IsPlainConvolution(Operation* op) {
  if (tf::OpType(op) != "Conv2D" && tf::OpType(op) != "DepthwiseConv2dNative") return false;
  const Attributes attributes = tf::AttributesOf(op, *tf::DefinitionOf(op));
  const Ints ones(4, 1);
  return attributes.Get<std::string>("padding") == "VALID" &&
         attributes.Get<std::string>("data_format") == "NHWC" &&
         attributes.Get<Ints>("strides") == ones && attributes.Get<Ints>("dilations") == ones;
}

// A convolution along one axis is one over an image of a single row. Gives the input of the op that
// makes `x` by adding or removing that axis, or null.
Value AcrossRow(Value x) {
  Operation* op = x.getDefiningOp();
  if (!llvm::is_contained({"ExpandDims", "Squeeze", "Reshape"}, tf::OpType(op))) return {};
  Ints image = ShapeOf(x);
  Ints row = ShapeOf(op->getOperand(0));
  if (image.size() < row.size()) std::swap(image, row);
  const bool fits = image.size() == 4 && image[1] == 1 && Pick(image, {0, 2, 3}) == row;
  return fits ? op->getOperand(0) : Value();
}

}  // namespace

Values FuseDilatedConvolution(Operation* op) {
  if (tf::OpType(op) != "BatchToSpaceND") return {};
  const Ints block = KnownInts(op->getOperand(1));
  if (block.empty() || block.size() > 2) return {};
  const bool is_row = block.size() == 1;
  const Value convolved = is_row ? AcrossRow(op->getOperand(0)) : op->getOperand(0);
  if (!convolved || !IsPlainConvolution(convolved.getDefiningOp())) return {};
  Operation* convolution = convolved.getDefiningOp();
  const Value spread = is_row ? AcrossRow(convolution->getOperand(0)) : convolution->getOperand(0);
  Operation* spreader = spread ? tf::DefinedBy(spread, "SpaceToBatchND") : nullptr;
  if (spreader == nullptr || KnownInts(spreader->getOperand(1)) != block) return {};
  if (RankOf(spreader->getOperand(0)) != std::ssize(block) + 2) return {};

  // What is padded and then cropped only rounds the sizes up to whole blocks.
  const Ints paddings = KnownInts(spreader->getOperand(2));
  const Ints crops = KnownInts(op->getOperand(2));
  Sizes margins[2] = {Sizes(4, 0), Sizes(4, 0)};
  for (size_t entry = 0; entry < 2 * block.size(); ++entry) {
    if (crops.at(entry) < 0 || crops[entry] > paddings.at(entry)) return {};
    margins[entry % 2][entry / 2 + (is_row ? 2 : 1)] = paddings[entry] - crops[entry];
  }

  Builder builder(op);
  Value x = spreader->getOperand(0);
  if (is_row) {
    Sizes image = builder.SizesOf(x);
    image.insert(image.begin() + 1, 1);
    x = builder.Reshape(x, image);
  }
  Value filter = convolution->getOperand(1);
  if (tf::OpType(convolution) != "Conv2D") {
    const Ints taps = FixedShapeOf(filter);
    filter = builder.Reshape(filter, Ints{taps.at(0), taps.at(1), 1, taps.at(2) * taps.at(3)});
  }
  x = builder.Pad(x, builder.ScalarLike(x, 0), margins[0], margins[1]);
  const Value y = Convolve(builder, x, filter,
                           {.strides = {1, 1}, .dilations = {is_row ? 1 : block[0], block.back()}});
  return {is_row ? builder.Reshape(y, Pick(builder.SizesOf(y), {0, 2, 3})) : y};
}

}  // namespace weir::lite
