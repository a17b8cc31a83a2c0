#include "compiler/driver/context.h"

#include <memory>

#include "compiler/dialect/host/ops.h"
#include "compiler/dialect/registration.h"
#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::driver {

void RegisterAllDialects(mlir::DialectRegistry& registry) {
  RegisterTensorFlowDialects(registry, ops::BuiltinOps());
  stablehlo::RegisterDialects(registry);
  registry.insert<host::HostDialect>();
}

std::unique_ptr<mlir::MLIRContext> CreateContext() {
  mlir::DialectRegistry registry;
  RegisterAllDialects(registry);
  auto context =
      std::make_unique<mlir::MLIRContext>(registry, mlir::MLIRContext::Threading::DISABLED);
  context->loadAllAvailableDialects();
  context->printOpOnDiagnostic(false);
  return context;
}

void ShareBetweenThreads(mlir::MLIRContext& context) { context.enableMultithreading(); }

}  // namespace weir::driver
