#include "compiler/codegen/schedule/schedule.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/codegen/schedule/contraction_tiles.h"

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

constexpr int64_t kLeastTaskPoints = 4096;
constexpr int kMostLanes = 32;
constexpr int kMostSums = 8;
constexpr int64_t kMostUnrolledTaps = 7;
constexpr double kHorizontalFoldCost = 10;

// Which of the body's values change along `axis`.
std::vector<bool> Varying(const Body& body, int axis, bool parameters_vary) {
  std::vector<bool> varying;
  for (const Statement& statement : body.statements) {
    bool varies = statement.has_access() ? statement.access.strides[axis] != 0
                                         : statement.kind == Kind::kParameter && parameters_vary;
    for (ValueId operand : statement.operands)
      varies = varies || (operand != kNoValue && varying[operand]);
    varying.push_back(varies);
  }
  return varying;
}

// As many as fit a register, of the widest type that varies.
int LanesAlong(const Kernel& kernel, int axis, const Target& target) {
  int widest = 1;
  for (const Body* body : {&kernel.prologue, &kernel.epilogue}) {
    const std::vector<bool> varying = Varying(*body, axis, true);
    for (size_t i = 0; i < varying.size(); ++i) {
      const DType dtype = body->statements[i].dtype;
      if (varying[i]) widest = std::max({widest, SizeOf(dtype), IsFloat(dtype) ? 4 : 1});
    }
  }
  return std::min(kMostLanes, target.vector_bytes / widest);
}

// Roughly, the instructions of one run of `body` on `lanes` points of `axis`.
double BodyCost(const Body& body, int axis, int lanes) {
  const std::vector<bool> varying = Varying(body, axis, true);
  double cost = OperationCount(body);
  for (const Statement& statement : body.statements) {
    if (!statement.touches_memory()) continue;
    const Extent& stride = statement.access.strides[axis];
    const bool indexed = statement.operands[0] != kNoValue && varying[statement.operands[0]];
    const bool scattered = lanes > 1 && (indexed || (stride != 0 && stride != 1));
    cost += scattered ? (statement.kind == Kind::kStore ? 2.0 : 1.5) * lanes : 1;
  }
  return cost;
}

// The instructions per result if `lanes` points of `axis` go in a vector.
double VectorCost(const Kernel& kernel, int axis, int lanes, Hints hints) {
  const auto size =
      static_cast<double>(std::max<int64_t>(1, kernel.axes[axis].size.Evaluate(hints)));
  const int used = static_cast<int>(std::min<double>(lanes, size));
  const double share = std::ceil(size / lanes) / size;
  const auto depth =
      static_cast<double>(PointCount(kernel, AxesWithRole(kernel, Role::kReduce)).Evaluate(hints));
  const double fold =
      depth * (BodyCost(kernel.prologue, axis, used) + OperationCount(kernel.combiner));
  if (kernel.axes[axis].role == Role::kReduce) {
    return fold * share + kHorizontalFoldCost + BodyCost(kernel.epilogue, axis, 1);
  }
  return (fold + BodyCost(kernel.epilogue, axis, used)) * share;
}

void ChooseVectorAxis(Kernel& kernel, const Target& target, Hints hints) {
  Permutation candidates = AxesWithRole(kernel, Role::kParallel);
  const Permutation reduced = AxesWithRole(kernel, Role::kReduce);
  if (!reduced.empty() && CommutativeOp(kernel.combiner))
    candidates.insert(candidates.begin(), reduced.back());
  if (candidates.empty()) return;

  // Later axes lie closer together in memory, and win ties.
  double least_cost = VectorCost(kernel, static_cast<int>(candidates.back()), 1, hints);
  for (size_t i = candidates.size(); i-- > 0;) {
    const auto axis = static_cast<int>(candidates[i]);
    const int lanes = LanesAlong(kernel, axis, target);
    if (const double cost = VectorCost(kernel, axis, lanes, hints); cost < 0.9 * least_cost) {
      least_cost = cost;
      kernel.vector_axis = axis;
      kernel.lanes = lanes;
    }
  }
}

// Makes the vector axis the innermost loop, apart from reduced ones.
void SinkVectorAxis(Kernel& kernel) {
  if (kernel.vector_axis < 0 || kernel.axes[kernel.vector_axis].role == Role::kReduce) return;
  const int last = kernel.rank() - 1 - static_cast<int>(AxesWithRole(kernel, Role::kReduce).size());
  Permutation order = IdentityPermutation(kernel.rank());
  std::rotate(order.begin() + kernel.vector_axis, order.begin() + kernel.vector_axis + 1,
              order.begin() + last + 1);
  ReorderAxes(kernel, order);
  kernel.vector_axis = last;
}

// Up to `most`, preferring a count that leaves no remainder.
int UnrollCount(const Extent& size, int per_point, int most) {
  if (!size.is_constant()) return std::min(most, 4);
  const int64_t points = std::max<int64_t>(1, size.constant() / per_point);
  for (int count = most; count > most / 2; --count) {
    if (points % count == 0) return count;
  }
  return static_cast<int>(std::min<int64_t>(most, points));
}

// Whether neighbours along `axis` read some of the same elements.
bool SharesLoads(const Kernel& kernel, int64_t axis) {
  return std::ranges::any_of(kernel.prologue.statements, [&](const Statement& statement) {
    if (statement.kind != Kind::kLoad) return false;
    const Extents& strides = statement.access.strides;
    return strides[axis] == 0 || strides[axis] == strides.back() ||
           strides[axis] == strides.back() * 2;
  });
}

// Keeps several running values in flight, along an axis on which they share loads if there is one.
void UnrollReduction(Kernel& kernel, const Target& target) {
  if (kernel.vector_axis < 0 || AxesWithRole(kernel, Role::kReduce).empty()) return;
  constexpr int kLongBody = 24;
  const bool is_long =
      OperationCount(kernel.prologue) + OperationCount(kernel.combiner) > kLongBody;
  int sums =
      is_long ? 1 : std::max(1, kMostSums / static_cast<int>(kernel.combiner.results.size()));

  Permutation others = AxesWithRole(kernel, Role::kParallel);
  std::erase(others, kernel.vector_axis);
  const bool shares = !others.empty() && SharesLoads(kernel, others.back());
  Axis& vector = kernel.axes[kernel.vector_axis];
  Axis& taps = kernel.axes.back();
  if (vector.role == Role::kReduce) {
    const int rows =
        shares ? UnrollCount(kernel.axes[others.back()].size, 1, std::max(1, sums / 2)) : 1;
    if (shares) kernel.axes[others.back()].unroll = rows;
    vector.unroll = UnrollCount(vector.size, kernel.lanes, std::clamp(sums / rows, 1, 4));
    return;
  }

  if (!is_long && taps.size.is_constant() && taps.size.constant() <= kMostUnrolledTaps) {
    taps.unroll = static_cast<int>(std::max<int64_t>(1, taps.size.constant()));
    sums = std::min(sums, target.vector_registers - taps.unroll - 2);
  }
  if (!shares) vector.unroll = UnrollCount(vector.size, kernel.lanes, sums);
  if (!others.empty() && vector.unroll * 2 < sums) {
    Axis& other = kernel.axes[others.back()];
    other.unroll = UnrollCount(other.size, 1, sums / vector.unroll);
  }
}

// Leaves the inner axes whole until a task has enough to do, and cuts up the rest.
void ChooseTaskBlocks(Kernel& kernel, Hints hints) {
  if (!AxesWithRole(kernel, Role::kGroup).empty()) return;
  Permutation axes = AxesWithRole(kernel, Role::kParallel);
  int64_t points = 1;
  for (const Axis& axis : kernel.axes) {
    if (axis.role != Role::kParallel) points *= std::max<int64_t>(1, axis.size.Evaluate(hints));
  }
  for (auto index = axes.rbegin(); index != axes.rend(); ++index) {
    Axis& axis = kernel.axes[*index];
    const int64_t size = std::max<int64_t>(1, axis.size.Evaluate(hints));
    const int64_t step = int64_t{axis.unroll} * (*index == kernel.vector_axis ? kernel.lanes : 1);
    const int64_t block = CeilDiv(CeilDiv(kLeastTaskPoints, points), step).constant() * step;
    // A short row of channels stays whole, so that memory is walked in order.
    const bool is_short_row =
        *index == kernel.vector_axis && axes.size() > 1 && size <= kLeastTaskPoints;
    if (!is_short_row && (block < size || (!axis.size.is_constant() && *index == axes[0])))
      axis.block = block;
    points *= axis.block > 0 ? block : size;
  }
}

}  // namespace

void Schedule(Kernel& kernel, const Target& target, Hints hints) {
  switch (kernel.kind) {
    case Kernel::Kind::kContract:
      return ScheduleContraction(kernel, target, hints);
    case Kernel::Kind::kTileTransform:
      kernel.vector_axis = static_cast<int>(AxesWithRole(kernel, Role::kColumn)[0]);
      kernel.lanes = target.vector_bytes / SizeOf(kernel.lhs().dtype);
      break;
    default:
      ChooseVectorAxis(kernel, target, hints);
      SinkVectorAxis(kernel);
      UnrollReduction(kernel, target);
  }
  ChooseTaskBlocks(kernel, hints);
}

Extent TasksPerSlice(const Kernel& kernel) {
  if (kernel.kind == Kernel::Kind::kContract) {
    return PointCount(kernel, BatchAxes(kernel)) * RowBlockCount(kernel) *
           CeilDiv(StripCount(kernel), kernel.tiles.strips_per_task);
  }
  Extent tasks = 1;
  for (const Axis& axis : kernel.axes) {
    if (axis.block > 0) tasks *= CeilDiv(axis.size, axis.block);
  }
  return tasks;
}

Extent Flops(const Kernel& kernel) {
  Extent results = 1;
  Extent depth = 1;
  for (const Axis& axis : kernel.axes) (axis.role == Role::kReduce ? depth : results) *= axis.size;
  if (kernel.kind == Kernel::Kind::kTileTransform) {
    return results * (OperationCount(kernel.epilogue) + 2 * kernel.axes.back().size);
  }
  const int per_point = kernel.kind == Kernel::Kind::kContract
                            ? 2
                            : OperationCount(kernel.prologue) + OperationCount(kernel.combiner);
  return results * (depth * per_point + OperationCount(kernel.epilogue));
}

Extent Bytes(const Kernel& kernel, Hints hints) {
  Extent bytes = 0;
  ForEachAccess(kernel, [&](const Statement& statement) {
    if (!statement.touches_memory()) return;
    // Windows overlap, so an access may span fewer elements than it has points.
    Extent points = 1;
    Extent span = 1;
    for (int axis = 0; axis < kernel.rank(); ++axis) {
      const Extent& stride = statement.access.strides[axis];
      if (stride != 0 || !statement.is_direct()) points *= kernel.axes[axis].size;
      span += (stride.Evaluate(hints) < 0 ? -stride : stride) * (kernel.axes[axis].size - 1);
    }
    const bool overlaps = statement.is_direct() && span.Evaluate(hints) < points.Evaluate(hints);
    bytes += (overlaps ? span : points) * SizeOf(statement.dtype);
  });
  return bytes;
}

}  // namespace weir::codegen
