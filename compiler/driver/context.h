// MLIR contexts that know all of Weir's dialects.

#ifndef WEIR_COMPILER_DRIVER_CONTEXT_H_
#define WEIR_COMPILER_DRIVER_CONTEXT_H_

#include <memory>

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

namespace weir::ops {
class OpTable;
}  // namespace weir::ops

namespace weir::driver {

// With the built-in op table.
void RegisterAllDialects(mlir::DialectRegistry& registry);

// Has them loaded. It is for one thread until ShareBetweenThreads.
std::unique_ptr<mlir::MLIRContext> CreateContext();

// The same with the ops of `table`, which must outlive the context.
std::unique_ptr<mlir::MLIRContext> CreateContext(const ops::OpTable& table);

// Lets many threads make IR in `context` at once.
void ShareBetweenThreads(mlir::MLIRContext& context);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CONTEXT_H_
