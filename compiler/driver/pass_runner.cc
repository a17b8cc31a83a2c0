#include "compiler/driver/pass_runner.h"

#include <memory>
#include <string>
#include <utility>

#include "compiler/support/diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

namespace weir::driver {

Status RunPipeline(Pipeline pipeline, mlir::ModuleOp module, const IrDump& dump) {
  mlir::MLIRContext* context = module.getContext();
  for (std::unique_ptr<mlir::Pass>& pass : pipeline) {
    const std::string name = pass->getArgument().str();
    mlir::PassManager manager(context, mlir::ModuleOp::getOperationName(),
                              mlir::PassManager::Nesting::Implicit);
    // Verifying after each pass would cost more than most passes do.
    manager.enableVerifier(false);
    manager.addPass(std::move(pass));
    Status status = CaptureDiagnostics(context, [&] { return manager.run(module); });
    if (!status.ok()) return status;
    dump.Write(name, module);
  }
  return CaptureDiagnostics(context, [&] { return mlir::verify(module); });
}

}  // namespace weir::driver
