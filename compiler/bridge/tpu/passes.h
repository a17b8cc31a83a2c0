// The passes of the TPU bridge, in the order in which they run. Each is described at the top of the
// file of its name.

#ifndef WEIR_COMPILER_BRIDGE_TPU_PASSES_H_
#define WEIR_COMPILER_BRIDGE_TPU_PASSES_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::tpu {

std::unique_ptr<mlir::Pass> CreateValidateInputsPass();
std::unique_ptr<mlir::Pass> CreateCanonicalizeAttributesPass();

std::unique_ptr<mlir::Pass> CreateConvertPartitionedOpsPass();
std::unique_ptr<mlir::Pass> CreateReorderPartitionedInputsPass();
std::unique_ptr<mlir::Pass> CreateFormClustersPass();
std::unique_ptr<mlir::Pass> CreateCleanUpClusterAttributesPass();
std::unique_ptr<mlir::Pass> CreateDecomposeResourceOpsInClustersPass();

std::unique_ptr<mlir::Pass> CreateMarkHostOpsPass();
std::unique_ptr<mlir::Pass> CreateExtractHeadAndTailPass();
std::unique_ptr<mlir::Pass> CreateExtractHostOpsPass();

std::unique_ptr<mlir::Pass> CreateSinkConstantsPass();
std::unique_ptr<mlir::Pass> CreateOutlineClustersPass();
std::unique_ptr<mlir::Pass> CreateReadWrittenVariablesPass();
std::unique_ptr<mlir::Pass> CreateIdentifyShardingsPass();
std::unique_ptr<mlir::Pass> CreatePartitionVariablesPass();
std::unique_ptr<mlir::Pass> CreateAnnotateReplicationPass();

std::unique_ptr<mlir::Pass> CreateCompileAndExecutePass();
std::unique_ptr<mlir::Pass> CreateHoistReplicateInvariantsPass();
std::unique_ptr<mlir::Pass> CreateMergeVariablesWithExecutePass();
std::unique_ptr<mlir::Pass> CreateReformatVariablesPass();

std::unique_ptr<mlir::Pass> CreateReplicateToIslandsPass();
std::unique_ptr<mlir::Pass> CreateParallelExecuteToIslandsPass();

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_PASSES_H_
