// Finds the devices on which a cluster compiles and runs.

#ifndef WEIR_COMPILER_BRIDGE_TPU_DEVICE_ASSIGNMENT_H_
#define WEIR_COMPILER_BRIDGE_TPU_DEVICE_ASSIGNMENT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/bridge/tpu/device_name.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::tpu {

// The devices that the module's `tf.devices` lists. Reports a list that is malformed.
mlir::FailureOr<std::vector<DeviceName>> ListedDevices(mlir::ModuleOp module);

struct DeviceAssignment {
  DeviceName compiler;
  std::vector<std::vector<DeviceName>> cores;  // Of each replica.
  std::string proto;  // XLA's DeviceAssignmentProto. Empty if the cluster has no topology.
};

// Deals `devices` to the cores of a cluster, by its `topology` and `device_assignment`. Without a
// topology there is one core to a replica, and either one replica or one on each TPU. Reports
// whatever does not fit.
mlir::FailureOr<DeviceAssignment> AssignDevices(mlir::Operation* cluster, int64_t replicas,
                                                llvm::ArrayRef<DeviceName> devices);

// For each core of a cluster, the device, or the alias of one, that runs its host ops.
mlir::FailureOr<std::vector<std::string>> HostsOf(mlir::Operation* cluster,
                                                  llvm::ArrayRef<DeviceName> devices);

bool HasTpu(llvm::ArrayRef<DeviceName> devices);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_DEVICE_ASSIGNMENT_H_
