#include "compiler/codegen/emit/loop_nest.h"

namespace weir::codegen {
namespace {

class LoopNest {
 public:
  LoopNest(FunctionBuilder& function, BodyEmitter& bodies, const Kernel& kernel,
           llvm::function_ref<void(const Tile&)> emit)
      : function_(function), bodies_(bodies), kernel_(kernel), emit_(emit) {}

  void Emit() {
    Extents counts;
    for (const Axis& axis : kernel_.axes)
      counts.push_back(BlockOf(axis) > 0 ? CeilDiv(axis.size, BlockOf(axis)) : 1);
    auto emit_task = [&](const Index& task) {
      blocks_ = function_.Delinearize(task, counts);
      EmitAxis(0, {Point{std::vector<Index>(kernel_.rank())}});
    };
    if (Product(counts) == 1) return emit_task(0);
    function_.For(function_.begin(), function_.end(), 1, emit_task);
  }

 private:
  static int64_t BlockOf(const Axis& axis) { return axis.role == Role::kGroup ? 1 : axis.block; }

  void EmitAxis(int index, const Tile& tile) {
    if (index == kernel_.rank() || kernel_.axes[index].role == Role::kTile ||
        kernel_.axes[index].role == Role::kReduce) {
      return emit_(tile);
    }
    const Axis& axis = kernel_.axes[index];
    const int lanes = index == kernel_.vector_axis ? kernel_.lanes : 1;
    const int64_t step = int64_t{lanes} * axis.unroll;
    const int64_t block = BlockOf(axis);
    const Index size = function_.Evaluate(axis.size);
    const Index begin = function_.Multiply(blocks_[index], block);
    Index end = block > 0 ? begin + block : size;
    if (block > 0 && !ExactDiv(axis.size, block)) end = function_.Min(end, size);

    function_.For(begin, end + (1 - step), step,
                  [&](const Index& start) { EmitPoints(index, tile, start, step); });
    if (ExactDiv(axis.size, step)) return;

    // A block is a whole number of steps, so only the last has a remainder.
    const Index rest = function_.Multiply(function_.Divide(size, step), step);
    if (axis.size.is_constant()) {
      return function_.IfLess(
          rest, end, [&] { EmitPoints(index, tile, rest, size.constant - rest.constant); });
    }
    function_.For(rest, end, lanes, [&](const Index& start) {
      const mlir::Value mask =
          lanes > 1 ? bodies_.Mask(function_.Subtract(end, start), lanes) : nullptr;
      EmitPoints(index, tile, start, lanes, mask);
    });
  }

  // Extends the tile over `count` points of an axis, and goes on to the next.
  void EmitPoints(int index, const Tile& tile, const Index& start, int64_t count,
                  mlir::Value mask = nullptr) {
    const bool is_vector = index == kernel_.vector_axis;
    Tile extended;
    for (Point point : tile) {
      for (int64_t i = 0; i < count; i += is_vector ? kernel_.lanes : 1) {
        point.coordinates[index] = start + i;
        if (is_vector) {
          point.lanes = static_cast<int>(std::min<int64_t>(kernel_.lanes, count - i));
          point.mask = mask;
        }
        extended.push_back(point);
      }
    }
    EmitAxis(index + 1, extended);
  }

  FunctionBuilder& function_;
  BodyEmitter& bodies_;
  const Kernel& kernel_;
  llvm::function_ref<void(const Tile&)> emit_;
  std::vector<Index> blocks_;
};

}  // namespace

void EmitLoopNest(FunctionBuilder& function, BodyEmitter& bodies, const Kernel& kernel,
                  llvm::function_ref<void(const Tile&)> emit) {
  LoopNest(function, bodies, kernel, emit).Emit();
}

}  // namespace weir::codegen
