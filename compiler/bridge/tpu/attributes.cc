#include "compiler/bridge/tpu/attributes.h"

#include "compiler/bridge/tpu/device_name.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/rewriting/launch.h"

namespace weir::tpu {

using llvm::StringRef;
using mlir::Operation;

StringRef Text(Operation* op, StringRef name) {
  const auto text = op->getAttrOfType<mlir::StringAttr>(name);
  return text ? text.getValue() : StringRef();
}

bool Flag(Operation* op, StringRef name) {
  const auto flag = op->getAttrOfType<mlir::BoolAttr>(name);
  return flag && flag.getValue();
}

int64_t Number(Operation* op, StringRef name, int64_t otherwise) {
  const auto number = op->getAttrOfType<mlir::IntegerAttr>(name);
  return number ? number.getValue().trySExtValue().value_or(otherwise) : otherwise;
}

llvm::SmallVector<int64_t> Numbers(Operation* op, StringRef name) {
  llvm::SmallVector<int64_t> numbers;
  const auto list = op->getAttrOfType<mlir::ArrayAttr>(name);
  if (!list || !llvm::all_of(list, llvm::IsaPred<mlir::IntegerAttr>)) return numbers;
  for (const llvm::APInt& number : list.getAsValueRange<mlir::IntegerAttr>()) {
    numbers.push_back(number.trySExtValue().value_or(-1));
  }
  return numbers;
}

mlir::LogicalResult Missing(Operation* op, StringRef name) {
  return op->emitOpError("requires attribute '") << name << "'";
}

mlir::FailureOr<int64_t> CoresPerReplica(Operation* cluster) {
  if (!cluster->hasAttrOfType<mlir::IntegerAttr>(kNumCoresPerReplica)) {
    return Missing(cluster, kNumCoresPerReplica);
  }
  const int64_t cores = Number(cluster, kNumCoresPerReplica, 0);
  if (cores >= 1 && cores <= kMaxDevices) return cores;
  return cluster->emitOpError("requires '")
         << kNumCoresPerReplica << "' to be from 1 to " << kMaxDevices;
}

mlir::LogicalResult VerifyClusterAttributes(Operation* op) {
  const auto cluster = op->getAttrOfType<mlir::StringAttr>(kReplicationInfo);
  const auto device_type = op->getAttrOfType<mlir::StringAttr>(kCompileDeviceType);
  if (!cluster && !device_type) return mlir::success();
  if (!cluster || !device_type) {
    return op->emitOpError("is expected to have either both or none of '")
           << kReplicationInfo << "' and '" << kCompileDeviceType << "' attributes.";
  }
  if (cluster.empty()) {
    return op->emitOpError("has an empty '") << kReplicationInfo << "' attribute.";
  }
  if (!llvm::is_contained({"", "CPU", "GPU", "TPU"}, device_type.getValue())) {
    return op->emitOpError("has invalid '")
           << kCompileDeviceType << "' value '" << device_type.getValue() << "'";
  }
  return mlir::success();
}

void ForgetPlacement(Operation* op) {
  op->removeAttr(kReplicationInfo);
  op->removeAttr(kCompileDeviceType);
  if (!llvm::isa<tf_device::LaunchOp, tf_device::LaunchFuncOp>(op) &&
      !ReplicatedCore(Text(op, kDeviceAttribute))) {
    op->removeAttr(kDeviceAttribute);
  }
}

bool IsDeviceType(mlir::Type type) {
  const std::optional<DType> dtype = tf::DTypeOf(type);
  return dtype && SizeOf(*dtype) != 0;
}

mlir::Type ProgramKeyType(mlir::MLIRContext* context) {
  return mlir::RankedTensorType::get({3}, tf::ElementType(DType::kString, context));
}

}  // namespace weir::tpu
