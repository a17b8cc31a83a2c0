// weir-opt: parses MLIR, runs the passes named on the command line, and prints the result.

#include "tools/weir_opt/main.h"

#include "compiler/bridge/legalize_tf.h"
#include "compiler/bridge/quantized_types.h"
#include "compiler/bridge/spmd/pipeline.h"
#include "compiler/bridge/tpu/pipeline.h"
#include "compiler/driver/context.h"
#include "compiler/driver/pipelines.h"
#include "compiler/driver/tflite_pipeline.h"
#include "compiler/expand/passes.h"
#include "compiler/lite/quantize/passes.h"
#include "compiler/lite/raise/raise.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/transforms/fold_hook.h"
#include "compiler/transforms/registration.h"
#include "compiler/transforms/variables/registration.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int weir::opt::Main(int argc, char** argv) {
  mlir::DialectRegistry registry;
  weir::driver::RegisterAllDialects(registry);
  weir::RegisterFoldHook(registry);
  // Tests written for tf-opt spell many constants so.
  registry.insert<mlir::arith::ArithDialect>();

  mlir::registerCanonicalizer();
  mlir::registerCSE();
  mlir::registerInliner();
  mlir::registerSymbolDCE();
  weir::RegisterTransformPasses();
  weir::expand::RegisterPasses();
  weir::spmd::RegisterPasses();
  weir::RegisterVariablePasses();
  weir::tpu::RegisterPasses();
  weir::driver::RegisterPipelines();
  weir::driver::RegisterTflitePipeline();
  weir::lite::RegisterQuantizationPasses();
  mlir::registerPass(weir::lite::CreateRaiseToTensorFlowPass);
  mlir::registerPass(weir::CreateQuantizedTypesPass);
  mlir::registerPass([] { return weir::CreateLegalizeTfPass(weir::ops::BuiltinOps()); });

  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Runs Weir's passes on MLIR text\n", registry));
}
