#include "compiler/codegen/graph/slicing.h"

#include <algorithm>

namespace weir::codegen {

std::optional<Access> AccessTo(const Kernel& kernel, BufferId buffer) {
  std::optional<Access> found;
  ForEachAccess(kernel, [&](const Statement& statement) {
    if (statement.access.buffer == buffer) found = statement.access;
  });
  return found;
}

Permutation OuterAxes(const Kernel& kernel, const Access& access, Extent size) {
  Permutation outer;
  for (Permutation rest = AxesWithRole(kernel, Role::kParallel);;) {
    auto next = std::ranges::find_if(
        rest, [&](int64_t axis) { return access.strides[axis] * kernel.axes[axis].size == size; });
    if (next == rest.end()) return outer;
    size = access.strides[*next];
    outer.push_back(*next);
    rest.erase(next);
  }
}

bool CutIntoSlices(Kernel& kernel, const Access& access, const Extent& size, Extent count) {
  Permutation order;
  for (int64_t axis : OuterAxes(kernel, access, size)) {
    if (count == 1) break;
    const Extent whole = kernel.axes[axis].size;
    if (std::optional<Extent> rest = ExactDiv(count, whole)) {
      count = *rest;
    } else if (std::optional<Extent> inner = ExactDiv(whole, count)) {
      SplitAxis(kernel, axis, std::exchange(count, 1), *inner);
      for (int64_t& earlier : order) earlier += earlier > axis ? 1 : 0;
    } else {
      return false;
    }
    kernel.axes[axis].role = Role::kGroup;
    order.push_back(axis);
  }
  for (int axis = 0; axis < kernel.rank(); ++axis) {
    if (kernel.axes[axis].role != Role::kGroup) order.push_back(axis);
  }
  ReorderAxes(kernel, order);
  return count == 1;
}

bool StaysInSlice(const Kernel& kernel, BufferId buffer, const Extent& slice) {
  bool stays = true;
  ForEachAccess(kernel, [&](const Statement& statement) {
    if (statement.access.buffer != buffer) return;
    Extent last = statement.access.offset;
    Extent step = slice;
    stays = stays && statement.is_direct() && last.IsNonNegative();
    for (int axis = kernel.rank() - 1; axis >= 0; --axis) {
      const Extent& stride = statement.access.strides[axis];
      if (kernel.axes[axis].role == Role::kGroup) {
        stays = stays && stride == std::exchange(step, step * kernel.axes[axis].size);
      } else {
        stays = stays && stride.IsNonNegative();
        last += stride * (kernel.axes[axis].size - 1);
      }
    }
    stays = stays && (slice - 1 - last).IsNonNegative();
  });
  return stays;
}

bool IsBalanced(int64_t tasks, int threads) {
  constexpr int64_t kLeastBusyPercent = 90;
  const int64_t rounds = (tasks + threads - 1) / threads;
  return tasks > 1 && 100 * tasks >= kLeastBusyPercent * rounds * threads;
}

}  // namespace weir::codegen
