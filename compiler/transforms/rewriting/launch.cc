#include "compiler/transforms/rewriting/launch.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_device/ops.h"
#include "llvm/ADT/DenseSet.h"

namespace weir {

using mlir::Operation;
using mlir::Value;

mlir::StringAttr DeviceOf(Operation* op) {
  auto device = op->getAttrOfType<mlir::StringAttr>(kDeviceAttribute);
  const bool names_one = device && !device.empty() && !tf::OpType(op).empty() &&
                         !op->hasTrait<mlir::OpTrait::IsTerminator>();
  return names_one ? device : mlir::StringAttr();
}

void WrapInLaunch(llvm::ArrayRef<Operation*> ops) {
  llvm::DenseSet<Operation*> inside;
  for (Operation* op : ops) op->walk([&](Operation* nested) { inside.insert(nested); });
  const auto is_outside = [&](mlir::OpOperand& use) { return !inside.contains(use.getOwner()); };

  llvm::SmallVector<Value> outputs;
  for (Operation* op : ops) {
    for (const Value result : op->getResults()) {
      if (ops.size() == 1 || llvm::any_of(result.getUses(), is_outside)) outputs.push_back(result);
    }
  }

  const mlir::Location location = ops.front()->getLoc();
  mlir::OpBuilder builder(ops.front());
  auto launch = builder.create<tf_device::LaunchOp>(location, mlir::ValueRange(outputs).getTypes(),
                                                    DeviceOf(ops.front()));
  for (auto [output, result] : llvm::zip(outputs, launch.getResults())) {
    output.replaceUsesWithIf(result, is_outside);
  }

  builder.createBlock(&launch.getBodyRegion());
  auto exit = builder.create<tf_device::ReturnOp>(location, outputs);
  for (Operation* op : ops) {
    op->moveBefore(exit);
    op->removeAttr(kDeviceAttribute);
  }
}

}  // namespace weir
