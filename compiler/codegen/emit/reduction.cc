#include "compiler/codegen/emit/reduction.h"

#include <algorithm>

#include "compiler/codegen/emit/loop_nest.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace weir::codegen {
namespace {

// Emits one tile. Its running values, side by side in one list, stay in registers.
class TileReduction {
 public:
  TileReduction(FunctionBuilder& function, BodyEmitter& bodies, const Kernel& kernel, Tile tile)
      : function_(function),
        bodies_(bodies),
        kernel_(kernel),
        tile_(std::move(tile)),
        reduced_(AxesWithRole(kernel, Role::kReduce)),
        folds_lanes_(!reduced_.empty() && kernel.vector_axis == reduced_.back()),
        width_(folds_lanes_ ? kernel.axes.back().unroll : kernel.combiner.results.size()) {}

  void Emit() {
    Values running;
    for (const Point& point : tile_) {
      const Values initial = bodies_.Emit(kernel_.initial, point);
      if (folds_lanes_) {
        running.append(width_, bodies_.Spread(Neutral(initial[0]), kernel_.lanes));
      } else {
        for (mlir::Value value : initial) running.push_back(bodies_.Spread(value, point.lanes));
      }
    }
    running = FoldAxis(0, running);

    for (size_t i = 0; i < tile_.size(); ++i) {
      Point point = tile_[i];
      for (int64_t axis : reduced_) point.coordinates[axis] = 0;
      Values results(llvm::ArrayRef(running).slice(i * width_, width_));
      if (folds_lanes_)
        results = {Combine(bodies_.Emit(kernel_.initial, point)[0], FoldLanes(results), 1)};
      bodies_.Emit(kernel_.epilogue, point, results);
    }
  }

 private:
  // A value that can be combined in any number of times.
  mlir::Value Neutral(mlir::Value initial) {
    const std::optional<ScalarOp> op = CommutativeOp(kernel_.combiner);
    if (op != ScalarOp::kAdd && op != ScalarOp::kMultiply) return initial;
    const DType dtype = kernel_.combiner.dtype(0);
    Body constant;
    constant.results = {constant.Constant(dtype, BitsOf(dtype, op == ScalarOp::kAdd ? -0.0 : 1.0))};
    return bodies_.Emit(constant, {})[0];
  }

  mlir::Value Combine(mlir::Value a, mlir::Value b, int lanes) {
    return bodies_.Emit(kernel_.combiner, {.lanes = lanes}, {a, b})[0];
  }

  mlir::Value FoldLanes(const Values& vectors) {
    mlir::Value folded = vectors[0];
    for (mlir::Value next : llvm::drop_begin(vectors))
      folded = Combine(folded, next, kernel_.lanes);
    for (int half = kernel_.lanes / 2; half >= 1; half /= 2) {
      const auto upper = llvm::to_vector(llvm::seq<int32_t>(half, 2 * half));
      const mlir::Value high =
          function_.builder().create<mlir::LLVM::ShuffleVectorOp>(folded, folded, upper);
      folded = Combine(bodies_.Resize(folded, half), half == 1 ? FirstLane(high) : high, half);
    }
    return folded;
  }

  mlir::Value FirstLane(mlir::Value vector) {
    return function_.builder().create<mlir::LLVM::ExtractElementOp>(vector,
                                                                    function_.Materialize(0));
  }

  void MoveTo(int64_t axis, const Index& coordinate) {
    for (Point& point : tile_) point.coordinates[axis] = coordinate;
  }

  Values FoldAxis(size_t depth, Values running) {
    if (depth == reduced_.size()) {
      for (size_t i = 0; i < tile_.size(); ++i) FoldPoint(i, running);
      return running;
    }
    const int64_t axis = reduced_[depth];
    if (axis == kernel_.vector_axis) return FoldVectors(running);
    if (kernel_.axes[axis].unroll > 1) return FoldTaps(running);
    return function_.For(0, function_.Evaluate(kernel_.axes[axis].size), 1, running,
                         [&](const Index& coordinate, const Values& carried) {
                           MoveTo(axis, coordinate);
                           return FoldAxis(depth + 1, carried);
                         });
  }

  void FoldPoint(size_t index, Values& running) {
    const Point& point = tile_[index];
    Values operands(llvm::ArrayRef(running).slice(index * width_, width_));
    llvm::append_range(operands, bodies_.Emit(kernel_.prologue, point));
    for (auto [i, value] : llvm::enumerate(bodies_.Emit(kernel_.combiner, point, operands))) {
      running[index * width_ + i] = bodies_.Spread(value, point.lanes);
    }
  }

  // Unrolls the last axis. Going through the input in order lets each element
  // serve all its windows at once, and so need one register.
  Values FoldTaps(Values running) {
    const int64_t axis = reduced_.back();
    auto load =
        std::ranges::find(kernel_.prologue.statements, Statement::Kind::kLoad, &Statement::kind);
    const bool has_order =
        load != kernel_.prologue.statements.end() && load->access.strides[axis].IsNonNegative();

    std::vector<std::tuple<int64_t, int, size_t>> steps;
    for (int tap = 0; tap < kernel_.axes[axis].unroll; ++tap) {
      MoveTo(axis, tap);
      for (size_t i = 0; i < tile_.size(); ++i) {
        steps.emplace_back(has_order ? bodies_.AddressOf(load->access, tile_[i]).displacement : 0,
                           tap, i);
      }
    }
    std::ranges::sort(steps);
    for (auto [displacement, tap, i] : steps) {
      tile_[i].coordinates[axis] = tap;
      FoldPoint(i, running);
    }
    return running;
  }

  // Folds the vector of the last axis at `start` into running vector `slot` of each point.
  void FoldVector(const Index& start, size_t slot, mlir::Value mask, Values& running) {
    for (size_t i = 0; i < tile_.size(); ++i) {
      Point point{tile_[i].coordinates, kernel_.lanes, mask};
      point.coordinates.back() = start;
      mlir::Value& sum = running[i * width_ + slot];
      const mlir::Value next =
          Combine(sum, bodies_.Emit(kernel_.prologue, point)[0], kernel_.lanes);
      sum = mask ? function_.builder().create<mlir::arith::SelectOp>(mask, next, sum) : next;
    }
  }

  Values FoldVectors(Values running) {
    const Extent& extent = kernel_.axes.back().size;
    const int lanes = kernel_.lanes;
    const auto step = static_cast<int64_t>(lanes * width_);
    const Index size = function_.Evaluate(extent);
    running =
        function_.For(0, size + (1 - step), step, running, [&](const Index& start, Values carried) {
          for (size_t slot = 0; slot < width_; ++slot) {
            FoldVector(start + static_cast<int64_t>(slot * lanes), slot, nullptr, carried);
          }
          return carried;
        });
    if (ExactDiv(extent, step)) return running;

    const Index rest = function_.Multiply(function_.Divide(size, step), step);
    const bool whole_vectors = ExactDiv(extent, lanes).has_value();
    return function_.For(rest, size, lanes, running, [&](const Index& start, Values carried) {
      FoldVector(start, 0,
                 whole_vectors ? nullptr : bodies_.Mask(function_.Subtract(size, start), lanes),
                 carried);
      return carried;
    });
  }

  FunctionBuilder& function_;
  BodyEmitter& bodies_;
  const Kernel& kernel_;
  Tile tile_;
  Permutation reduced_;
  // Whether vectors run along a reduced axis, and not across the results.
  bool folds_lanes_;
  // The running values of each point.
  size_t width_;
};

}  // namespace

void EmitReduction(FunctionBuilder& function, const Kernel& kernel) {
  BodyEmitter bodies(function, kernel);
  EmitLoopNest(function, bodies, kernel,
               [&](const Tile& tile) { TileReduction(function, bodies, kernel, tile).Emit(); });
}

}  // namespace weir::codegen
