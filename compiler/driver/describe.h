// Reads descriptions off the IR.

#ifndef WEIR_COMPILER_DRIVER_DESCRIBE_H_
#define WEIR_COMPILER_DRIVER_DESCRIBE_H_

#include <vector>

#include "compiler/driver/description.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::driver {

// The names come from `tf.entry_function`, or else are arg0... and result0... These throw a Failure
// for a type that no tensor has.
std::vector<TensorDescription> DescribeInputs(mlir::func::FuncOp function);
std::vector<TensorDescription> DescribeOutputs(mlir::func::FuncOp function);

ClusterDescription DescribeCluster(mlir::func::FuncOp function, const mlir::SymbolTable& symbols);

// Adds the clusters and the other nodes of a module that ClusteringPipeline has made.
void DescribeNodes(mlir::ModuleOp module, ModelDescription& description);

// Whether the module is StableHLO rather than TensorFlow.
bool HasStablehlo(mlir::ModuleOp module);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_DESCRIBE_H_
