#include "compiler/codegen/emit/contraction.h"

#include "compiler/codegen/emit/body_emitter.h"
#include "compiler/codegen/emit/products.h"
#include "compiler/codegen/schedule/contraction_tiles.h"
#include "compiler/codegen/schedule/schedule.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

// A longer epilogue would spill the sums, and so loops over a stored copy of them.
constexpr int kLongestUnrolledEpilogue = 8;
constexpr int64_t kLongestUnrolledSum = 12;
constexpr int64_t kLeastPrefetchDistance = 4096;

// One tile's worth of columns.
struct Strip {
  Index number;
  // The lanes and the mask of each vector.
  std::vector<Point> vectors;
};

// Where the next step of a tile's sum reads.
struct Cursors {
  std::vector<Address> rows;
  Address weights;
};

class ContractionEmitter {
 public:
  ContractionEmitter(FunctionBuilder& function, const Kernel& kernel)
      : function_(function),
        builder_(function.builder()),
        bodies_(function, kernel),
        kernel_(kernel),
        tiles_(kernel.tiles),
        row_axes_(RowAxes(kernel)),
        summed_axes_(AxesWithRole(kernel, Role::kReduce)),
        element_bytes_(SizeOf(kernel.lhs().dtype)),
        per_lane_(ProductsPerLane(kernel.lhs().dtype)),
        products_(function, kernel.lhs().dtype, kernel.lanes),
        vector_type_(products_.sum_type()),
        strip_width_(int64_t{tiles_.vectors} * kernel.lanes),
        origin_{std::vector<Index>(kernel.rank())} {}

  void Emit() {
    Permutation outer = AxesWithRole(kernel_, Role::kGroup);
    llvm::append_range(outer, BatchAxes(kernel_));
    Extents counts = SizesOf(outer);
    counts.push_back(RowBlockCount(kernel_));
    counts.push_back(CeilDiv(StripCount(kernel_), tiles_.strips_per_task));

    function_.For(function_.begin(), function_.end(), 1, [&](const Index& task) {
      const std::vector<Index> position = function_.Delinearize(task, counts);
      for (size_t i = 0; i < outer.size(); ++i) origin_.coordinates[outer[i]] = position[i];
      first_tile_ = function_.Multiply(position[outer.size()], tiles_.tiles_per_task);
      EmitStrips(function_.Multiply(position.back(), tiles_.strips_per_task));
    });
  }

 private:
  Extents SizesOf(std::span<const int64_t> axes) const {
    Extents sizes;
    for (int64_t axis : axes) sizes.push_back(kernel_.axes[axis].size);
    return sizes;
  }

  Strip StripOf(const Index& number, int64_t columns) const {
    Strip strip{number};
    for (int64_t first = 0; first < columns; first += kernel_.lanes) {
      strip.vectors.push_back(
          {.lanes = static_cast<int>(std::min<int64_t>(kernel_.lanes, columns - first))});
    }
    return strip;
  }

  void EmitStrips(const Index& first) {
    const Extent& extent = kernel_.axes[kernel_.vector_axis].size;
    const Index columns = function_.Evaluate(extent);
    const Index whole = function_.Divide(columns, strip_width_);
    const Index end = first + tiles_.strips_per_task;
    if (!whole.is_constant() || whole.constant > 0) {
      function_.For(first, function_.Min(end, whole), 1,
                    [&](const Index& number) { EmitTiles(StripOf(number, strip_width_)); });
    }
    if (ExactDiv(extent, strip_width_)) return;

    const Index rest = function_.Subtract(columns, function_.Multiply(whole, strip_width_));
    function_.IfLess(whole, end, [&] {
      if (rest.is_constant()) return EmitTiles(StripOf(whole, rest.constant));
      Strip strip = StripOf(whole, strip_width_);
      for (int64_t j = 0; j < tiles_.vectors; ++j) {
        strip.vectors[j].mask = bodies_.Mask(rest + -j * kernel_.lanes, kernel_.lanes);
      }
      function_.IfLess(0, rest, [&] { EmitTiles(strip); });
    });
  }

  void EmitTiles(const Strip& strip) {
    const Index count = function_.Evaluate(tiles_.count);
    const Index tall = function_.Evaluate(tiles_.tall_count);
    const Index rows = function_.Evaluate(PointCount(kernel_, row_axes_));
    const Index end = function_.Min(first_tile_ + tiles_.tiles_per_task, count);
    const bool all_tall = tiles_.tall_count == tiles_.count;

    function_.For(first_tile_, all_tall ? end : function_.Min(end, tall), 1,
                  [&](const Index& tile) {
                    Index first_row = function_.Multiply(tile, tiles_.rows);
                    if (all_tall && rows.is_constant() && rows.constant % tiles_.rows != 0) {
                      first_row = function_.Min(first_row, rows + -tiles_.rows);
                    }
                    EmitTile(strip, tile, first_row, tiles_.rows);
                  });
    if (all_tall) return;
    function_.For(function_.Max(first_tile_, tall), end, 1, [&](const Index& tile) {
      EmitTile(strip, tile, function_.Add(function_.Multiply(tile, tiles_.rows - 1), tall),
               tiles_.rows - 1);
    });
  }

  Point RowPoint(Index row) {
    const Extent rows = PointCount(kernel_, row_axes_);
    if (!rows.is_constant()) row = function_.Min(row, function_.Evaluate(rows - 1));
    Point point = origin_;
    const std::vector<Index> coordinates = function_.Delinearize(row, SizesOf(row_axes_));
    for (size_t i = 0; i < row_axes_.size(); ++i) point.coordinates[row_axes_[i]] = coordinates[i];
    return point;
  }

  // From a strip's first weight to those of its vector `j`, or of the next strip.
  int64_t WeightOffset(int64_t j) const {
    const int64_t column = j * kernel_.lanes;
    if (kernel_.panel_width == 0) return column;
    return column / kernel_.panel_width * kernel_.panel_stride +
           column % kernel_.panel_width * per_lane_;
  }

  void EmitTile(const Strip& strip, const Index& tile, const Index& first_row, int height) {
    Cursors cursors;
    for (int i = 0; i < height; ++i)
      cursors.rows.push_back(bodies_.AddressOf(kernel_.lhs(), RowPoint(first_row + i)));
    cursors.weights = function_.Offset(
        bodies_.AddressOf(kernel_.rhs(), origin_),
        function_.Multiply(strip.number, WeightOffset(tiles_.vectors)), element_bytes_);
    if (tiles_.prefetches > 0) ChoosePrefetchedLines(tile);

    const Values zeros(height * strip.vectors.size(),
                       function_.Constant(builder_.getZeroAttr(vector_type_)));
    EmitEpilogue(strip, first_row, height, SumAxis(strip, 0, cursors, zeros));
  }

  // Tiles take turns, so that together they fetch every line of the coming weights.
  void ChoosePrefetchedLines(const Index& tile) {
    const int64_t bytes_per_turn = tiles_.prefetches * kCacheLineBytes;
    const int64_t turns =
        CeilDiv(kSumUnroll * strip_width_ * per_lane_ * element_bytes_, bytes_per_turn).constant();
    const Index turn =
        function_.Subtract(tile, function_.Multiply(function_.Divide(tile, turns), turns));
    prefetch_distance_ = function_.Multiply(turn, bytes_per_turn) +
                         std::max(kLeastPrefetchDistance, kernel_.panel_stride * element_bytes_);
  }

  void Prefetch(const Address& weights) {
    for (int64_t line = 0; line < tiles_.prefetches; ++line) {
      const Address address =
          function_.Offset(weights, prefetch_distance_ + line * kCacheLineBytes, 1);
      builder_.create<mlir::LLVM::Prefetch>(function_.Pointer(address), /*rw=*/0, /*hint=*/2,
                                            /*cache=*/1);
    }
  }

  Cursors Advance(Cursors cursors, int64_t axis, const Index& steps) {
    const Index inputs = function_.Multiply(steps, function_.Evaluate(kernel_.lhs().strides[axis]));
    for (Address& row : cursors.rows) row = function_.Offset(row, inputs, element_bytes_);
    const Index weights =
        function_.Multiply(steps, function_.Evaluate(kernel_.rhs().strides[axis]));
    cursors.weights = function_.Offset(cursors.weights, weights, element_bytes_);
    return cursors;
  }

  Values SumAxis(const Strip& strip, size_t depth, const Cursors& cursors, Values sums) {
    if (summed_axes_.empty()) return SumStep(strip, cursors, sums);
    if (depth + 1 == summed_axes_.size()) return SumLastAxis(strip, cursors, sums);
    const int64_t axis = summed_axes_[depth];
    const Index size = function_.Evaluate(kernel_.axes[axis].size);
    return function_.For(0, size, 1, sums, [&](const Index& k, const Values& carried) {
      return SumAxis(strip, depth + 1, Advance(cursors, axis, k), carried);
    });
  }

  Values SumLastAxis(const Strip& strip, const Cursors& cursors, Values sums) {
    const int64_t axis = summed_axes_.back();
    const Index size = function_.Evaluate(kernel_.axes[axis].size);
    auto one_step = [&](const Index& k, const Values& carried) {
      return SumStep(strip, Advance(cursors, axis, k), carried);
    };

    Index rest = 0;
    if (!size.is_constant() || size.constant > kLongestUnrolledSum * per_lane_) {
      const int64_t unrolled = kSumUnroll * per_lane_;
      rest = function_.Multiply(function_.Divide(size, unrolled), unrolled);
      sums = function_.For(0, rest, unrolled, sums, [&](const Index& k, Values carried) {
        Prefetch(Advance(cursors, axis, k).weights);
        for (int64_t i = 0; i < unrolled; i += per_lane_) carried = one_step(k + i, carried);
        return carried;
      });
    }
    if (!size.is_constant()) return function_.For(rest, size, 1, sums, one_step);

    for (int64_t k = rest.constant; k < size.constant; k += per_lane_) {
      // A last lane that would overhang the inputs steps back, as its weights expect.
      Cursors step = Advance(cursors, axis, k);
      step.rows = Advance(cursors, axis, std::min(k, size.constant - per_lane_)).rows;
      sums = SumStep(strip, step, sums);
    }
    return sums;
  }

  mlir::Value LoadWeights(const Address& address, const Point& lanes) {
    // Packed panels are padded, so a whole vector can always be read.
    if (kernel_.panel_width > 0) return function_.Load(products_.operand_type(), address, true);
    return bodies_.Resize(bodies_.LoadLanes(kernel_.rhs(), address, lanes), kernel_.lanes);
  }

  Values SumStep(const Strip& strip, const Cursors& cursors, Values sums) {
    Values weights;
    for (int64_t j = 0; j < std::ssize(strip.vectors); ++j) {
      const Address address = function_.Offset(cursors.weights, WeightOffset(j), element_bytes_);
      weights.push_back(LoadWeights(address, strip.vectors[j]));
    }
    auto* sum = sums.begin();
    for (const Address& row : cursors.rows) {
      const mlir::Value input = products_.LoadInput(row);
      for (mlir::Value weight : weights) {
        *sum = products_.Accumulate(input, weight, *sum);
        ++sum;
      }
    }
    return sums;
  }

  void EmitRowEpilogue(const Strip& strip, const Index& row, llvm::ArrayRef<mlir::Value> sums) {
    Point point = RowPoint(row);
    for (int64_t j = 0; j < std::ssize(sums); ++j) {
      point.coordinates[kernel_.vector_axis] =
          function_.Multiply(strip.number, strip_width_) + j * kernel_.lanes;
      point.lanes = strip.vectors[j].lanes;
      point.mask = strip.vectors[j].mask;
      bodies_.Emit(kernel_.epilogue, point, bodies_.Resize(sums[j], point.lanes));
    }
  }

  void EmitEpilogue(const Strip& strip, const Index& first_row, int height, const Values& sums) {
    const int64_t width = std::ssize(strip.vectors);
    if (height == 1 || OperationCount(kernel_.epilogue) <= kLongestUnrolledEpilogue) {
      for (int i = 0; i < height; ++i)
        EmitRowEpilogue(strip, first_row + i, llvm::ArrayRef(sums).slice(i * width, width));
      return;
    }

    const int64_t vector_bytes = kernel_.lanes * per_lane_ * element_bytes_;
    const Address stored = function_.Scratch(std::ssize(sums) * vector_bytes);
    auto slot = [&](const Index& number) {
      return function_.Offset(stored, function_.Multiply(number, vector_bytes), 1);
    };
    for (int64_t i = 0; i < std::ssize(sums); ++i) function_.Store(sums[i], slot(i));
    function_.For(0, height, 1, [&](const Index& i) {
      Values row;
      for (int64_t j = 0; j < width; ++j)
        row.push_back(function_.Load(vector_type_, slot(function_.Multiply(i, width) + j), false));
      EmitRowEpilogue(strip, function_.Add(first_row, i), row);
    });
  }

  FunctionBuilder& function_;
  mlir::ImplicitLocOpBuilder& builder_;
  BodyEmitter bodies_;
  const Kernel& kernel_;
  const ContractionTiles& tiles_;
  Permutation row_axes_;
  Permutation summed_axes_;
  int element_bytes_;
  int64_t per_lane_;
  ProductEmitter products_;
  mlir::VectorType vector_type_;
  int64_t strip_width_;

  // Of the task and the tile being emitted.
  Point origin_;
  Index first_tile_;
  Index prefetch_distance_;
};

}  // namespace

void EmitContraction(FunctionBuilder& function, const Kernel& kernel) {
  ContractionEmitter(function, kernel).Emit();
}

}  // namespace weir::codegen
