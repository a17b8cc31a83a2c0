// The `metadata` of a `_TPUCompileMlir` op: a TPUCompileMetadataProto.

#ifndef WEIR_COMPILER_BRIDGE_TPU_COMPILE_METADATA_H_
#define WEIR_COMPILER_BRIDGE_TPU_COMPILE_METADATA_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/bridge/tpu/device_assignment.h"
#include "compiler/dialect/tf_device/ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::tpu {

struct CompileMetadata {
  std::string bytes;
  std::vector<Sharding> inputs;
  std::vector<Sharding> outputs;
};

// Describes a cluster, whose program has this text. Reports an attribute that is missing or bad.
mlir::FailureOr<CompileMetadata> DescribeCluster(tf_device::ClusterFuncOp call,
                                                 mlir::func::FuncOp function,
                                                 const DeviceAssignment& devices,
                                                 llvm::StringRef program);

// The same metadata in Protobuf's text format.
std::string MetadataAsText(llvm::StringRef bytes);

// A variable that is the program's argument `input`, and gets its result `output` (or -1).
struct VariablePorts {
  int64_t input = 0;
  int64_t output = -1;
};

// Lets the compiler choose the format of these variables. Reports metadata that lacks them.
mlir::LogicalResult AllowReformatting(mlir::Operation* compile,
                                      llvm::ArrayRef<VariablePorts> variables);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_COMPILE_METADATA_H_
