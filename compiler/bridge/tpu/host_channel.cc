#include "compiler/bridge/tpu/host_channel.h"

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {

using mlir::OpBuilder;
using mlir::Operation;

HostChannel::HostChannel(tf_device::ClusterOp cluster, mlir::Block& host, int64_t core,
                         bool has_tpus)
    : device_type_(cluster->getAttr(kCompileDeviceType)), core_(core) {
  TfBuilder builder(cluster);
  builder.setInsertionPointToStart(&host);
  identity_.push_back(
      builder.Op("_XlaCompileMlirPlaceholderProgramKey", ProgramKeyType(cluster.getContext()), {}));
  if (!cluster->getParentOfType<tf_device::ReplicateOp>()) return;
  identity_.push_back(
      has_tpus ? builder.Op("_TPUDeviceOrdinalPlaceholder",
                            mlir::RankedTensorType::get({}, builder.getI64Type()), {},
                            builder.getNamedAttr("logical_core", builder.getI64IntegerAttr(core)))
               : builder.Constant(Tensor::Scalar(int64_t{0})));
}

Operation* HostChannel::Receive(OpBuilder& builder, mlir::Location location, mlir::TypeRange types,
                                llvm::StringRef key) const {
  return Transfer(builder, location, "_XlaRecvAtHost", types, {}, key);
}

Operation* HostChannel::Send(OpBuilder& builder, mlir::Location location, mlir::ValueRange values,
                             llvm::StringRef key) const {
  return Transfer(builder, location, "_XlaSendFromHost", {}, values, key);
}

void HostChannel::Close() {
  for (const mlir::Value value : identity_) value.getDefiningOp()->erase();
  identity_.clear();
}

bool HostChannel::IsTransfer(Operation* op) {
  const llvm::StringRef type = tf::OpType(op);
  return type.starts_with("_XlaRecvAtHost") || type.starts_with("_XlaSendFromHost");
}

Operation* HostChannel::Transfer(OpBuilder& builder, mlir::Location location, std::string op_type,
                                 mlir::TypeRange types, mlir::ValueRange values,
                                 llvm::StringRef key) const {
  mlir::NamedAttrList attributes;
  attributes.set("key", builder.getStringAttr(key));
  attributes.set("_xla_has_host_transfer", builder.getBoolAttr(true));
  if (device_type_) attributes.set("device_type", device_type_);
  if (identity_.size() == 1) {
    attributes.set("device_ordinal", builder.getI64IntegerAttr(core_));
  } else {
    op_type += "V2";
  }
  llvm::SmallVector<mlir::Value> operands = values;
  llvm::append_range(operands, identity_);
  return tf::CreateOp(builder, location, op_type, types, operands, attributes);
}

}  // namespace weir::tpu
