// Makes TensorFlow's dialects available in a context.

#ifndef WEIR_COMPILER_DIALECT_REGISTRATION_H_
#define WEIR_COMPILER_DIALECT_REGISTRATION_H_

#include "compiler/ops/op_table.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

namespace weir {

// Adds func, tf_type, tf, tf_executor, tf_device and tf_saved_model. The `tf` ops are those of
// `table`, which must outlive every context that uses the registry.
void RegisterTensorFlowDialects(mlir::DialectRegistry& registry, const ops::OpTable& table);

// Registers them and loads them at once, for code that builds IR rather than parses it.
void LoadTensorFlowDialects(mlir::MLIRContext& context, const ops::OpTable& table);

}  // namespace weir

#endif  // WEIR_COMPILER_DIALECT_REGISTRATION_H_
