#include "compiler/driver/context.h"

#include <memory>

#include "compiler/dialect/host/ops.h"
#include "compiler/dialect/registration.h"
#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/tfl/dialect.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/transforms/region_patterns.h"

namespace weir::driver {
namespace {

void RegisterDialects(mlir::DialectRegistry& registry, const ops::OpTable& table) {
  RegisterTensorFlowDialects(registry, table);
  stablehlo::RegisterDialects(registry);
  registry.insert<host::HostDialect, tfl::TflDialect>();
  RegisterRegionPatterns(registry);
}

}  // namespace

void RegisterAllDialects(mlir::DialectRegistry& registry) {
  RegisterDialects(registry, ops::BuiltinOps());
}

std::unique_ptr<mlir::MLIRContext> CreateContext() { return CreateContext(ops::BuiltinOps()); }

std::unique_ptr<mlir::MLIRContext> CreateContext(const ops::OpTable& table) {
  mlir::DialectRegistry registry;
  RegisterDialects(registry, table);
  auto context =
      std::make_unique<mlir::MLIRContext>(registry, mlir::MLIRContext::Threading::DISABLED);
  context->loadAllAvailableDialects();
  context->printOpOnDiagnostic(false);
  return context;
}

void ShareBetweenThreads(mlir::MLIRContext& context) { context.enableMultithreading(); }

}  // namespace weir::driver
