// Resizing, cropping and warping of images, which are [batch, height, width, channels].
//
// Positions are worked out in float32 and in TensorFlow's order, since the rounding decides which
// pixel is nearest.

#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr int64_t kHeight = 1;
constexpr int64_t kWidth = 2;

Array ClampedIndex(Array position, const Dim& extent) {
  return hlo::Clamp(0, Convert(position, DType::kInt32), extent - 1);
}

Array Interpolate(Array from, Array to, Array fraction) { return from + (to - from) * fraction; }

// How one axis of a resized image maps to the original's.
class Resampling {
 public:
  Resampling(const Lowering& op, int64_t axis, Dim from, Dim to)
      : builder_(op.builder()),
        axis_(axis),
        from_(from),
        to_(to),
        align_corners_(op.Attr<bool>("align_corners")),
        half_pixel_(op.attributes().Has("half_pixel_centers") &&
                    op.Attr<bool>("half_pixel_centers")) {
    Require(!(align_corners_ && half_pixel_),
            "'align_corners' and 'half_pixel_centers' exclude each other");
    Require(from > 0 && to > 0, "sizes must be positive, but axis ", axis, " goes from ", from,
            " to ", to);
    const int64_t corner = align_corners_ && to > 1 ? 1 : 0;
    scale_ = builder_.Scalar(kFloat, from - corner) / builder_.Scalar(kFloat, to - corner);
  }

  Array Nearest(Array x) const {
    // Doubling is exact in float32, and a broadcast costs less than a gather.
    for (const int64_t factor : {1, 2, 4, 8}) {
      if (align_corners_ || !KnownEqual(to_, from_ * factor)) continue;
      const Array repeated =
          BroadcastTo(ExpandDims(x, axis_ + 1), x.shape().Inserted(axis_ + 1, factor));
      return Reshape(repeated, x.shape().With(axis_, to_));
    }
    return Take(x, NearestIndices(), axis_);
  }

  Array NearestGradient(Array gradient) const { return Accumulate(gradient, NearestIndices()); }

  Array Linear(Array x) const {
    const Array centres = Centres();
    return Interpolate(Pick(x, Floor(centres)), Pick(x, Ceil(centres)),
                       Along(centres - Floor(centres), x));
  }

  Array LinearGradient(Array gradient) const {
    const Array centres = Centres();
    const Array fraction = Along(centres - Floor(centres), gradient);
    return Accumulate(gradient * (1 - fraction), ClampedIndex(Floor(centres), from_)) +
           Accumulate(gradient * fraction, ClampedIndex(Ceil(centres), from_));
  }

  // Keys' cubic kernel. TensorFlow tabulates it, so the fraction is rounded to the table's step.
  Array Cubic(Array x) const {
    constexpr int kTableSteps = 1024;
    const double slope = half_pixel_ ? -0.5 : -0.75;
    const Array centres = ExpandDims(Centres(), 1);
    const Array fraction = RoundHalfEven((centres - Floor(centres)) * kTableSteps) / kTableSteps;
    const Array offsets = builder_.Iota(kFloat, {4}, 0) - 1;
    const Array taps = Floor(centres) + offsets;

    const Array d = Abs(offsets - fraction);
    Array weights = Select(d <= 1, ((slope + 2) * d - (slope + 3)) * d * d + 1,
                           (((d - 5) * d + 8) * d - 4) * slope);
    if (half_pixel_) {
      weights = Select((taps >= 0) & (taps < from_), weights, 0);
      weights = weights / ExpandDims(ReduceSum(weights, {1}), 1);
    }
    return ReduceSum(Weighted(x, taps, weights), {axis_ + 1});
  }

  // The mean of the pixels that each new one covers, in proportion to their overlap.
  Array Area(Array x) const {
    const Dim most_taps = CeilDiv(from_, align_corners_ && to_ > 1 ? to_ - 1 : to_) + 1;
    const Array index = builder_.Iota(kFloat, {to_, 1}, 0);
    const Array taps = Floor(index * scale_) + builder_.Iota(kFloat, {most_taps}, 0);
    const Array overlap = Minimum(taps + 1, (index + 1) * scale_) - Maximum(taps, index * scale_);

    const Array terms = Weighted(x, taps, overlap);
    const Array covered = BroadcastInDim(overlap > 0, terms.shape(), {axis_, axis_ + 1});
    return ReduceSum(Select(covered, terms, 0), {axis_ + 1}) / scale_;
  }

 private:
  Array Indices() const { return builder_.Iota(kFloat, {to_}, 0); }

  Array Centres() const {
    return half_pixel_ ? (Indices() + 0.5) * scale_ - 0.5 : Indices() * scale_;
  }

  Array NearestIndices() const {
    const Array position = (half_pixel_ ? Indices() + 0.5 : Indices()) * scale_;
    return ClampedIndex(align_corners_ ? RoundHalfAway(position) : Floor(position), from_);
  }

  Array Pick(Array x, Array positions) const {
    return Take(x, ClampedIndex(positions, from_), axis_);
  }

  Array Along(Array vector, Array image) const {
    return BroadcastInDim(vector, image.shape().With(axis_, to_), {axis_});
  }

  // `taps` and `weights` are [new size, taps]; the result has those axes in place of the old one.
  Array Weighted(Array x, Array taps, Array weights) const {
    const Array samples = Pick(x, taps);
    return samples * BroadcastInDim(weights, samples.shape(), {axis_, axis_ + 1});
  }

  // The transpose of taking `indices`.
  Array Accumulate(Array x, Array indices) const {
    const hlo::ScatterAxes axes = {.update_window_dims = hlo::OtherAxes({axis_}, x.rank()),
                                   .inserted_window_dims = {axis_},
                                   .scatter_dims_to_operand_dims = {axis_},
                                   .index_vector_dim = 1};
    return Scatter(builder_.Zeros(x.dtype(), x.shape().With(axis_, from_)), indices, x, axes,
                   hlo::Add);
  }

  hlo::Builder& builder_;
  int64_t axis_;
  Dim from_;
  Dim to_;
  bool align_corners_;
  bool half_pixel_;
  Array scale_;
};

using Method = Array (Resampling::*)(Array) const;

Shape HeightAndWidth(const Lowering& op, int index) {
  op.InputOfRank(index, 1);
  Shape size = op.InputDims(index);
  Require(size.rank() == 2 && size[0] > 0 && size[1] > 0,
          "the size must be a positive height and width, not ", size);
  return size;
}

Array Resample(const Lowering& op, Method method, Array x, const Shape& from, const Shape& to) {
  for (const int64_t axis : {kWidth, kHeight})
    x = (Resampling(op, axis, from[axis - 1], to[axis - 1]).*method)(x);
  return x;
}

void InferResize(ShapeInference& op) {
  const InferredShape size = op.InputAsShape(1);
  op.SetOutput(0, {op.Input(0).dim(0), size.dim(0), size.dim(1), op.Input(0).dim(3)});
}

OpDef& AddResize(OpTable& table, const char* name, Method method) {
  return table.Add(name)
      .In("images: T, size: int32")
      .Attr("T: real, align_corners: bool = false")
      .ShapeLike("size")
      .Shape(InferResize)
      .Lower([method](Lowering& op) {
        const Array x = Convert(op.InputOfRank(0, 4), op.OutputDType());
        return Resample(op, method, x, x.shape().Slice(1, 3), HeightAndWidth(op, 1));
      });
}

// Reads pixels of a batch of images at computed places.
class Sampler {
 public:
  explicit Sampler(Array images) : shape_(images.shape()) {
    Require(shape_[kHeight] > 0 && shape_[kWidth] > 0, "the images must not be empty, but are ",
            images);
    pixels_ = Reshape(images, {shape_.First(3).elements(), shape_[3]});
  }

  // The arguments broadcast to [n, height, width]; the result adds the channels. Positions are
  // whole numbers, and are clamped to the image.
  Array At(Array image, Array y, Array x) const {
    const auto index = [&](Array position, int64_t axis) {
      return Convert(ClampedIndex(position, shape_[axis]), DType::kInt64);
    };
    const Array row = Convert(image, DType::kInt64) * shape_[kHeight] + index(y, kHeight);
    return Convert(Take(pixels_, row * shape_[kWidth] + index(x, kWidth), 0), kFloat);
  }

  // `values` where the position lies in the image, else `fill`.
  Array Inside(Array y, Array x, Array values, const hlo::Operand& fill) const {
    const Array is_inside =
        (y >= 0) & (y <= shape_[kHeight] - 1) & (x >= 0) & (x <= shape_[kWidth] - 1);
    return Select(ExpandDims(is_inside, 3), values, fill);
  }

 private:
  Shape shape_;
  Array pixels_;
};

// `read` gives the pixels at whole positions.
template <typename Read>
Array Bilinear(Array y, Array x, const Read& read) {
  const auto along_row = [&](Array row) {
    return Interpolate(read(row, Floor(x)), read(row, Ceil(x)), ExpandDims(x - Floor(x), 3));
  };
  return Interpolate(along_row(Floor(y)), along_row(Ceil(y)), ExpandDims(y - Floor(y), 3));
}

// The positions of `count` samples between the edges of each box, as [boxes, count].
Array CropPositions(Array boxes, int64_t column, const Dim& extent, const Dim& count) {
  const Array first = SliceInDim(boxes, 1, column, column + 1);
  const Array last = SliceInDim(boxes, 1, column + 2, column + 3);
  if (count == 1) return (first + last) * 0.5 * (extent - 1);
  const Array step = (last - first) * (extent - 1) / (count - 1);
  return first * (extent - 1) + boxes.builder().Iota(kFloat, {count}, 0) * step;
}

Array LowerCropAndResize(Lowering& op) {
  const Array images = op.InputOfRank(0, 4);
  const Array boxes = op.Input(1);
  const Array image_of_box = op.Input(2);
  const Shape size = HeightAndWidth(op, 3);
  if (boxes.elements() == 0 && image_of_box.elements() == 0) {
    return op.builder().Zeros(kFloat, {0, size[0], size[1], images.dim(3)});
  }
  Require(image_of_box.rank() == 1 && boxes.shape() == Shape{image_of_box.dim(0), 4},
          "'boxes' must be [n,4] and 'box_ind' [n], but they are ", boxes, " and ", image_of_box);
  Check(IsFinite(boxes), "'boxes' must be finite");
  Check((image_of_box >= 0) & (image_of_box < images.dim(0)), "'box_ind' is outside the batch");

  const Sampler sampler(images);
  const Array image = Reshape(image_of_box, {boxes.dim(0), 1, 1});
  const Array y = ExpandDims(CropPositions(boxes, 0, images.dim(kHeight), size[0]), 2);
  const Array x = ExpandDims(CropPositions(boxes, 1, images.dim(kWidth), size[1]), 1);
  const auto read = [&](Array row, Array column) { return sampler.At(image, row, column); };
  const Array crops = op.Attr<std::string>("method") == "nearest"
                          ? read(RoundHalfAway(y), RoundHalfAway(x))
                          : Bilinear(y, x, read);
  return sampler.Inside(y, x, crops, op.Attr<float>("extrapolation_value"));
}

// Brings a position that lies outside an image back into it, as `mode` says.
Array Fold(Array position, const Dim& extent, const std::string& mode) {
  if (mode == "CONSTANT") return position;

  const Array size = ScalarLike(position, extent);
  const auto periods = [](Array distance, Array period) {
    return Floor(distance / period) * period;
  };
  Array folded = position;
  if (mode == "REFLECT") {
    const Array period = size * 2;
    const Array below = Select(position < -period, position + periods(-position, period), position);
    const Array above = position - periods(position, period);
    folded = Select(position < 0, Select(below < -size, below + period, -below - 1),
                    Select(above >= size, period - above - 1, above));
  } else if (mode == "WRAP") {
    const Array last = Maximum(size - 1, 1);
    const Array below = position + size * (Floor(-position / last) + 1);
    folded = Select(position < 0, below,
                    Select(position > last, position - size * Floor(position / last), position));
  }
  return hlo::Clamp(0, folded, size - 1);
}

Array LowerProjectiveTransform(Lowering& op) {
  const Array images = op.InputOfRank(0, 4);
  const Array transforms = op.InputOfRank(1, 2);
  Require(transforms.dim(1) == 8 && (transforms.dim(0) == images.dim(0) || transforms.dim(0) == 1),
          "'transforms' must be [batch,8] or [1,8], but is ", transforms);
  const Array fill = op.inputs().size() > 3 ? op.InputOfRank(3, 0) : op.builder().Scalar(kFloat, 0);

  const Shape grid = Join({images.dim(0)}, HeightAndWidth(op, 2));
  const auto coefficient = [&](int64_t i) {
    return ExpandDims(SliceInDim(transforms, 1, i, i + 1), 2);
  };
  const auto linear = [&](int64_t first) {
    return coefficient(first) * op.builder().Iota(kFloat, grid, kWidth) +
           coefficient(first + 1) * op.builder().Iota(kFloat, grid, kHeight);
  };
  const Array projection = linear(6) + 1;
  const std::string& mode = op.Attr<std::string>("fill_mode");
  const Array x = Fold((linear(0) + coefficient(2)) / projection, images.dim(kWidth), mode);
  const Array y = Fold((linear(3) + coefficient(5)) / projection, images.dim(kHeight), mode);

  const Sampler sampler(images);
  const auto read = [&](Array row, Array column) {
    return sampler.Inside(row, column,
                          sampler.At(op.builder().Iota(DType::kInt32, grid, 0), row, column), fill);
  };
  const Array warped = op.Attr<std::string>("interpolation") == "NEAREST"
                           ? read(RoundHalfAway(y), RoundHalfAway(x))
                           : Bilinear(y, x, read);
  return Convert(Select(ExpandDims(projection == 0, 3), fill, warped), images.dtype());
}

OpDef& AddProjectiveTransform(OpTable& table, const char* name) {
  return table.Add(name)
      .In("images: dtype, transforms: float, output_shape: int32")
      .Out("transformed_images: dtype")
      .Attr("dtype: real, interpolation: {'NEAREST', 'BILINEAR'}")
      .Attr("fill_mode: {'CONSTANT', 'REFLECT', 'WRAP', 'NEAREST'} = 'CONSTANT'")
      .ShapeLike("output_shape")
      .Lower(LowerProjectiveTransform);
}

}  // namespace

void RegisterImageResizeOps(OpTable& table) {
  constexpr char kHalfPixel[] = "half_pixel_centers: bool = false";
  AddResize(table, "ResizeNearestNeighbor", &Resampling::Nearest)
      .Out("resized_images: T")
      .Attr(kHalfPixel);
  AddResize(table, "ResizeBilinear", &Resampling::Linear)
      .Out("resized_images: float")
      .Attr(kHalfPixel);
  AddResize(table, "ResizeBicubic", &Resampling::Cubic)
      .Out("resized_images: float")
      .Attr(kHalfPixel);
  AddResize(table, "ResizeArea", &Resampling::Area).Out("resized_images: float");

  table.Add("ResizeNearestNeighborGrad")
      .In("grads: T, size: int32")
      .Out("output: T")
      .Attr("T: real, align_corners: bool = false")
      .Attr(kHalfPixel)
      .ShapeLike("size")
      .Shape(InferResize)
      .Lower([](Lowering& op) {
        const Array gradient = op.InputOfRank(0, 4);
        return Resample(op, &Resampling::NearestGradient, gradient, HeightAndWidth(op, 1),
                        gradient.shape().Slice(1, 3));
      });
  table.Add("ResizeBilinearGrad")
      .In("grads: float, original_image: T")
      .Out("output: T")
      .Attr("T: floating, align_corners: bool = false")
      .Attr(kHalfPixel)
      .ShapeOnly("original_image")
      .Lower([](Lowering& op) {
        const Array gradient = op.InputOfRank(0, 4);
        const Shape original = op.InputOfRank(1, 4).shape().Slice(1, 3);
        return Convert(Resample(op, &Resampling::LinearGradient, gradient, original,
                                gradient.shape().Slice(1, 3)),
                       op.OutputDType());
      });

  table.Add("CropAndResize")
      .In("image: T, boxes: float, box_ind: int32, crop_size: int32")
      .Out("crops: float")
      .Attr("T: real, method: {'bilinear', 'nearest'} = 'bilinear', extrapolation_value: float = 0")
      .ShapeLike("crop_size")
      .Shape([](ShapeInference& op) {
        const InferredShape size = op.InputAsShape(3);
        op.SetOutput(0, {op.Input(1).dim(0), size.dim(0), size.dim(1), op.Input(0).dim(3)});
      })
      .Lower(LowerCropAndResize);

  AddProjectiveTransform(table, "ImageProjectiveTransformV2");
  AddProjectiveTransform(table, "ImageProjectiveTransformV3").In("fill_value: float");
}

}  // namespace weir::ops
