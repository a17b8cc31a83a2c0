// The ops by which a cluster and the host program that runs beside it exchange tensors.

#ifndef WEIR_COMPILER_BRIDGE_TPU_HOST_CHANNEL_H_
#define WEIR_COMPILER_BRIDGE_TPU_HOST_CHANNEL_H_

#include <cstdint>
#include <string>

#include "compiler/dialect/tf_device/ops.h"
#include "mlir/IR/Builders.h"

namespace weir::tpu {

class HostChannel {
 public:
  // Starts `host`, the program for one core of `cluster`, with what identifies that core's program.
  HostChannel(tf_device::ClusterOp cluster, mlir::Block& host, int64_t core, bool has_tpus);

  // The host's ends of the transfers called `key`.
  mlir::Operation* Receive(mlir::OpBuilder& builder, mlir::Location location, mlir::TypeRange types,
                           llvm::StringRef key) const;
  mlir::Operation* Send(mlir::OpBuilder& builder, mlir::Location location, mlir::ValueRange values,
                        llvm::StringRef key) const;

  // Erases those first ops, which no transfer has come to use.
  void Close();

  static bool IsTransfer(mlir::Operation* op);

 private:
  mlir::Operation* Transfer(mlir::OpBuilder& builder, mlir::Location location, std::string op_type,
                            mlir::TypeRange types, mlir::ValueRange values,
                            llvm::StringRef key) const;

  mlir::Attribute device_type_;
  int64_t core_;

  // The program's key and, if the cluster is replicated, the ordinal of the replica's device.
  llvm::SmallVector<mlir::Value, 2> identity_;
};

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_HOST_CHANNEL_H_
