// The attributes through which a graph asks for replication, and the bridge's passes talk.

#ifndef WEIR_COMPILER_BRIDGE_TPU_ATTRIBUTES_H_
#define WEIR_COMPILER_BRIDGE_TPU_ATTRIBUTES_H_

#include <cstdint>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace weir::tpu {

// The name of an op's cluster, as graphs have it and as the bridge does.
inline constexpr llvm::StringLiteral kTpuReplicate = "_tpu_replicate";
inline constexpr llvm::StringLiteral kReplicationInfo = "_replication_info";
inline constexpr llvm::StringLiteral kCompileDeviceType = "_xla_compile_device_type";

// Marks an op of a cluster that runs on the host.
inline constexpr llvm::StringLiteral kOutsideCompilation = "_xla_outside_compilation";

inline constexpr llvm::StringLiteral kXlaSharding = "_XlaSharding";
inline constexpr llvm::StringLiteral kPartitionDims = "partition_dims";
inline constexpr llvm::StringLiteral kIsPacked = "is_packed";

// Of TPUReplicateMetadata, and from there of clusters.
inline constexpr llvm::StringLiteral kNumReplicas = "num_replicas";
inline constexpr llvm::StringLiteral kNumCoresPerReplica = "num_cores_per_replica";
inline constexpr llvm::StringLiteral kAllowSoftPlacement = "allow_soft_placement";
inline constexpr llvm::StringLiteral kUseSpmd = "use_spmd_for_xla_partitioning";

// Of `tf_device.cluster_func`: a sharding for each operand, and for each result.
inline constexpr llvm::StringLiteral kInputShardings = "input_sharding_configuration";
inline constexpr llvm::StringLiteral kOutputShardings = "output_sharding_configuration";

// Of `tf_device.replicate`: the arguments that are variables with one value on all replicas.
inline constexpr llvm::StringLiteral kMirroredVariables = "_mirrored_variable_indices";

// Of the arguments of a cluster's function.
inline constexpr llvm::StringLiteral kSameAcrossReplicas = "mhlo.is_same_data_across_replicas";

// Of TPUExecuteAndUpdateVariables: which operands are variables, and the result that each gets.
inline constexpr llvm::StringLiteral kReadIndices = "device_var_reads_indices";
inline constexpr llvm::StringLiteral kUpdateIndices = "device_var_updates_indices";

inline constexpr llvm::StringLiteral kTpu = "TPU";

// No cluster has more replicas, nor a replica more cores.
inline constexpr int64_t kMaxDevices = 1 << 16;

// An attribute that is absent or of another kind reads as empty, false or `otherwise`.
llvm::StringRef Text(mlir::Operation* op, llvm::StringRef name);
bool Flag(mlir::Operation* op, llvm::StringRef name);
int64_t Number(mlir::Operation* op, llvm::StringRef name, int64_t otherwise);
llvm::SmallVector<int64_t> Numbers(mlir::Operation* op, llvm::StringRef name);

// Reports that `op` lacks the attribute.
mlir::LogicalResult Missing(mlir::Operation* op, llvm::StringRef name);

// The `num_cores_per_replica` of a cluster. Reports it if absent or out of range.
mlir::FailureOr<int64_t> CoresPerReplica(mlir::Operation* cluster);

// Checks that `op` names both its cluster and a known type of device, or neither.
mlir::LogicalResult VerifyClusterAttributes(mlir::Operation* op);

// Removes those two, and the op's device unless that says on which core of a replica it runs.
void ForgetPlacement(mlir::Operation* op);

// Whether a device can hold a tensor of this type: numbers, but no strings or handles.
bool IsDeviceType(mlir::Type type);

// The type of the key by which an execute op finds its compiled program.
mlir::Type ProgramKeyType(mlir::MLIRContext* context);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_ATTRIBUTES_H_
