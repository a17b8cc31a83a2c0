#include "compiler/bridge/spmd/specialization.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/bridge/spmd/sharding_rule.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"
#include "compiler/reference/interpreter.h"
#include "compiler/support/tensor_attribute.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::spmd {
namespace {

using collectives::DeviceId;
using hlo::Array;
using hlo::Arrays;
using mlir::Operation;
using stablehlo::OpKind;

std::optional<std::vector<Tensor>> ContentsOf(mlir::ValueRange values) {
  if (!llvm::all_of(values,
                    [](mlir::Value x) { return x.getDefiningOp<stablehlo::ConstantOp>(); })) {
    return std::nullopt;
  }
  std::vector<Tensor> tensors;
  for (const mlir::Value value : values) {
    tensors.push_back(
        FromElementsAttr(value.getDefiningOp<stablehlo::ConstantOp>().value()).value());
  }
  return tensors;
}

bool OnlyPadsTheEnd(stablehlo::PadOp pad) {
  const auto is_zero = [](int64_t amount) { return amount == 0; };
  return llvm::all_of(pad.edge_padding_low(), is_zero) &&
         llvm::all_of(pad.interior_padding(), is_zero);
}

class Specializer {
 public:
  Specializer(mlir::func::FuncOp function, DeviceId device)
      : rewriter_(function), device_(device) {}

  void Visit(Operation* op) {
    const OpKind kind = stablehlo::KindOf(op);
    if (kind == OpKind::kPartitionId || kind == OpKind::kReplicaId) {
      const int id = kind == OpKind::kReplicaId ? device_.replica : device_.partition;
      return ReplaceByConstant(op, Tensor::Scalar<uint32_t>(id));
    }
    if (llvm::none_of(op->getOperands(), [&](mlir::Value x) { return folded_.contains(x); }))
      return;

    const bool is_arithmetic =
        stablehlo::IsElementwise(kind) || kind == OpKind::kReshape || kind == OpKind::kDynamicSlice;
    if (is_arithmetic && ElementCount(ShapeOf(op->getResult(0))) == 1) {
      if (const auto operands = ContentsOf(op->getOperands())) {
        return ReplaceByConstant(op, reference::Evaluate(op, *operands).value().front());
      }
    }
    if (auto slice = llvm::dyn_cast<stablehlo::DynamicSliceOp>(op)) {
      if (const auto starts = ContentsOf(slice.start_indices())) MakeStatic(slice, *starts);
    }
  }

 private:
  void ReplaceByConstant(Operation* op, const Tensor& value) {
    const auto make = [&](hlo::Emitter& emitter, const Arrays&) {
      return Arrays{emitter.Constant(value)};
    };
    const expand::Values constant = rewriter_.Build(op, {}, make);
    folded_.insert(constant.front());
    op->replaceAllUsesWith(constant);
  }

  // The slice comes before any padding, so that only the last tile is ever copied.
  void MakeStatic(stablehlo::DynamicSliceOp slice, const std::vector<Tensor>& starts) {
    const Ints shape = ShapeOf(slice.operand());
    const Ints sizes = slice.slice_sizes();
    auto pad = slice.operand().getDefiningOp<stablehlo::PadOp>();
    const mlir::ValueRange inputs =
        pad && OnlyPadsTheEnd(pad) ? pad->getOperands() : slice->getOperands().take_front();

    const auto make = [&](hlo::Emitter&, const Arrays& arrays) {
      Ints first;
      Ints limit;
      Ints missing;
      for (const auto [axis, size] : llvm::enumerate(arrays.front().shape().values())) {
        const auto start = static_cast<int64_t>(std::clamp<double>(
            starts[axis].ToDoubles().front(), 0, static_cast<double>(shape[axis] - sizes[axis])));
        first.push_back(std::min(start, size));
        limit.push_back(std::min(start + sizes[axis], size));
        missing.push_back(sizes[axis] - (limit.back() - first.back()));
      }
      const Array part = hlo::Slice(arrays.front(), first, limit);
      return Arrays{arrays.size() == 1 ? part
                                       : Pad(part, arrays.back(), Ints(sizes.size()), missing)};
    };
    slice->replaceAllUsesWith(rewriter_.Build(slice, inputs, make));
  }

  expand::Rewriter rewriter_;
  DeviceId device_;
  // The constants that stand for what follows from the device's id.
  llvm::DenseSet<mlir::Value> folded_;
};

}  // namespace

DeviceId FirstAlike(mlir::func::FuncOp function, DeviceId device) {
  DeviceId first;
  function.walk([&](Operation* op) {
    if (stablehlo::KindOf(op) == OpKind::kReplicaId) first.replica = device.replica;
    if (stablehlo::KindOf(op) == OpKind::kPartitionId) first.partition = device.partition;
  });
  return first;
}

void Specialize(mlir::func::FuncOp function, DeviceId device) {
  std::vector<Operation*> ops;
  function.getBody().walk([&](Operation* op) { ops.push_back(op); });
  Specializer specializer(function, device);
  for (Operation* op : ops) specializer.Visit(op);

  function.getBody().walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([](Operation* op) {
    if (op->getNumRegions() == 0 && mlir::isOpTriviallyDead(op)) op->erase();
  });
}

}  // namespace weir::spmd
