// A model that is in memory rather than in files.

#ifndef WEIR_COMPILER_DRIVER_MODEL_SOURCE_H_
#define WEIR_COMPILER_DRIVER_MODEL_SOURCE_H_

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"

namespace weir::driver {

class ModelSource {
 public:
  virtual ~ModelSource() = default;

  // A module of the form that Model::Import gives. Throws a Failure.
  virtual mlir::OwningOpRef<mlir::ModuleOp> Import(mlir::MLIRContext& context) = 0;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_MODEL_SOURCE_H_
