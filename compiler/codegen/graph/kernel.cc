#include "compiler/codegen/graph/kernel.h"

#include <algorithm>

namespace weir::codegen {
namespace {

std::vector<BufferId> BuffersOf(const Kernel& kernel, Statement::Kind kind) {
  std::vector<BufferId> buffers;
  ForEachAccess(kernel, [&](const Statement& statement) {
    if (statement.kind == kind && !std::ranges::count(buffers, statement.access.buffer)) {
      buffers.push_back(statement.access.buffer);
    }
  });
  return buffers;
}

bool CanMerge(const Kernel& kernel, int outer, int inner) {
  const Role role = kernel.axes[outer].role;
  const bool ordered = role == Role::kReduce || role == Role::kSerial;
  bool mergeable =
      outer != inner && role == kernel.axes[inner].role && (!ordered || inner == outer + 1);
  if (!mergeable) return false;
  ForEachAccess(kernel, [&](const Statement& statement) {
    const Extents& strides = statement.access.strides;
    mergeable = mergeable && strides[outer] == strides[inner] * kernel.axes[inner].size;
  });
  return mergeable;
}

// Whether the emitter of the kernel's kind counts on this axis being there.
bool IsStructural(const Kernel& kernel, const Axis& axis) {
  if (axis.role == Role::kReduce) return kernel.kind == Kernel::Kind::kTileTransform;
  return axis.role != Role::kParallel && axis.role != Role::kSerial;
}

void DropUnitAxes(Kernel& kernel) {
  Permutation kept = IdentityPermutation(kernel.rank());
  std::erase_if(kept, [&](int64_t axis) {
    return kernel.axes[axis].size == 1 && !IsStructural(kernel, kernel.axes[axis]);
  });
  if (std::ssize(kept) != kernel.rank()) ReorderAxes(kernel, kept);
}

bool MergeOnePair(Kernel& kernel) {
  for (int outer = 0; outer < kernel.rank(); ++outer) {
    if (IsStructural(kernel, kernel.axes[outer])) continue;
    for (int inner = 0; inner < kernel.rank(); ++inner) {
      if (!CanMerge(kernel, outer, inner)) continue;
      kernel.axes[inner].size *= std::exchange(kernel.axes[outer].size, 1);
      DropUnitAxes(kernel);
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Axis> ParallelAxes(const Extents& shape) {
  std::vector<Axis> axes;
  for (const Extent& size : shape) axes.push_back({size});
  return axes;
}

Permutation AxesWithRole(const Kernel& kernel, Role role) {
  Permutation axes = IdentityPermutation(kernel.rank());
  std::erase_if(axes, [&](int64_t axis) { return kernel.axes[axis].role != role; });
  return axes;
}

Extent PointCount(const Kernel& kernel, std::span<const int64_t> axes) {
  Extent count = 1;
  for (int64_t axis : axes) count *= kernel.axes[axis].size;
  return count;
}

Permutation RowAxes(const Kernel& kernel) {
  Permutation axes = AxesWithRole(kernel, Role::kParallel);
  std::erase_if(axes, [&](int64_t axis) { return kernel.rhs().strides[axis] != 0; });
  return axes;
}

Permutation BatchAxes(const Kernel& kernel) {
  Permutation axes = AxesWithRole(kernel, Role::kParallel);
  std::erase_if(axes, [&](int64_t axis) { return kernel.rhs().strides[axis] == 0; });
  return axes;
}

int ProductsPerLane(DType operand_type) { return std::max(1, 4 / SizeOf(operand_type)); }

Extent LayOutPanels(Kernel& kernel, std::span<const int64_t> batch_axes, int panel_width) {
  Access& access = kernel.rhs();
  access.offset = 0;
  access.strides.assign(kernel.rank(), 0);
  auto lay_out = [&](std::span<const int64_t> axes, Extent stride) {
    for (size_t i = axes.size(); i-- > 0;) {
      const Axis& axis = kernel.axes[axes[i]];
      const bool fills_lanes = axis.role == Role::kReduce && axes[i] + 1 == kernel.rank();
      const int multiple = fills_lanes ? ProductsPerLane(kernel.lhs().dtype) : 1;
      access.strides[axes[i]] =
          std::exchange(stride, stride * CeilDiv(axis.size, multiple) * multiple);
    }
    return stride;
  };
  const Extent panels = CeilDiv(lay_out(AxesWithRole(kernel, Role::kColumn), 1), panel_width);
  kernel.panel_width = panel_width;
  kernel.panel_stride = lay_out(AxesWithRole(kernel, Role::kReduce), panel_width).constant();
  return lay_out(batch_axes, panels * kernel.panel_stride);
}

void ForEachAccess(Kernel& kernel, const std::function<void(Statement&)>& visit) {
  for (Body* body : {&kernel.initial, &kernel.prologue, &kernel.epilogue}) {
    for (Statement& statement : body->statements) {
      if (statement.has_access()) visit(statement);
    }
  }
}

void ForEachAccess(const Kernel& kernel, const std::function<void(const Statement&)>& visit) {
  ForEachAccess(const_cast<Kernel&>(kernel), std::function<void(Statement&)>(std::cref(visit)));
}

std::vector<BufferId> LoadedBuffers(const Kernel& kernel) {
  return BuffersOf(kernel, Statement::Kind::kLoad);
}

std::vector<BufferId> StoredBuffers(const Kernel& kernel) {
  return BuffersOf(kernel, Statement::Kind::kStore);
}

std::vector<Access> NumberOperands(Kernel& kernel) {
  std::vector<Access> operands;
  ForEachAccess(kernel, [&](Statement& statement) {
    if (!statement.touches_memory()) return;
    Access& access = statement.access;
    auto operand = std::ranges::find(operands, access.buffer, &Access::buffer);
    if (operand == operands.end()) operand = operands.insert(operand, access);
    access.buffer = static_cast<BufferId>(operand - operands.begin());
    access.offset = access.offset - operand->offset;
  });
  return operands;
}

Access LeadingAccess(const Kernel& kernel) {
  const Statement* leading = nullptr;
  for (const Statement& statement : kernel.epilogue.statements) {
    if (statement.kind == Statement::Kind::kStore || (!leading && statement.touches_memory())) {
      leading = &statement;
    }
  }
  return leading ? leading->access : Access{.strides = Extents(kernel.rank())};
}

void ReorderAxes(Kernel& kernel, std::span<const int64_t> order) {
  auto reorder = [&]<typename T>(std::vector<T>& items, const T& fresh) {
    std::vector<T> reordered;
    reordered.reserve(order.size());
    for (int64_t source : order) reordered.push_back(source < 0 ? fresh : items[source]);
    items = std::move(reordered);
  };
  reorder(kernel.axes, Axis{1});
  ForEachAccess(kernel,
                [&](Statement& statement) { reorder(statement.access.strides, Extent(0)); });
}

void SplitAxis(Kernel& kernel, int64_t axis, const Extent& outer, const Extent& inner) {
  const std::array<Axis, 2> halves = {
      {{outer, kernel.axes[axis].role}, {inner, kernel.axes[axis].role}}};
  ForEachAccess(kernel, [&](Statement& statement) {
    Extents& strides = statement.access.strides;
    strides.insert(strides.begin() + axis, strides[axis] * halves[1].size);
  });
  kernel.axes[axis] = halves[1];
  kernel.axes.insert(kernel.axes.begin() + axis, halves[0]);
}

void Normalize(Kernel& kernel, Hints hints) {
  if (kernel.kind == Kernel::Kind::kWinograd) return;
  DropUnitAxes(kernel);

  const Access leading = LeadingAccess(kernel);
  auto key = [&](int64_t axis) {
    const Role role = kernel.axes[axis].role;
    const int64_t stride = std::abs(leading.strides[axis].Evaluate(hints));
    return std::pair(role, role == Role::kParallel && stride != 0 ? -stride : INT64_MIN);
  };
  Permutation order = IdentityPermutation(kernel.rank());
  std::ranges::stable_sort(order, {}, key);
  if (!std::ranges::is_sorted(order)) ReorderAxes(kernel, order);

  while (MergeOnePair(kernel)) {
  }
}

}  // namespace weir::codegen
