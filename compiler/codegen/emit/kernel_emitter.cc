#include "compiler/codegen/emit/kernel_emitter.h"

#include "compiler/codegen/emit/contraction.h"
#include "compiler/codegen/emit/loop_nest.h"
#include "compiler/codegen/emit/reduction.h"
#include "compiler/codegen/emit/tile_transform.h"

namespace weir::codegen {
namespace {

void EmitMap(FunctionBuilder& function, const Kernel& kernel) {
  BodyEmitter bodies(function, kernel);
  EmitLoopNest(function, bodies, kernel, [&](const Tile& tile) {
    for (const Point& point : tile) bodies.Emit(kernel.epilogue, point);
  });
}

// The two positions come in place of the range of tasks, and the answer in place of the status.
void EmitComparison(FunctionBuilder& function, const Kernel& kernel) {
  const Values positions = {function.begin().value, function.end().value};
  function.FailIf(BodyEmitter(function, kernel).Emit(kernel.epilogue, {}, positions)[0]);
}

}  // namespace

void EmitKernel(mlir::ModuleOp module, llvm::StringRef name, const Kernel& kernel,
                const Target& target) {
  FunctionBuilder function(module, name, target);
  switch (kernel.kind) {
    case Kernel::Kind::kMap:
      EmitMap(function, kernel);
      break;
    case Kernel::Kind::kReduce:
      EmitReduction(function, kernel);
      break;
    case Kernel::Kind::kContract:
      EmitContraction(function, kernel);
      break;
    case Kernel::Kind::kTileTransform:
      EmitTileTransform(function, kernel);
      break;
    case Kernel::Kind::kCompare:
      EmitComparison(function, kernel);
      break;
    case Kernel::Kind::kWinograd:
      FailWith(StatusCode::kInternal, "a Winograd kernel was not expanded");
  }
  function.Return();
}

}  // namespace weir::codegen
