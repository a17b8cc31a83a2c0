// Parses MLIR in TensorFlow's dialects, and runs this workspace's pass on it.

#include "compiler/dialect/registration.h"
#include "compiler/ops/builtin_ops.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "square_products.h"

int main(int argc, char** argv) {
  mlir::DialectRegistry registry;
  weir::RegisterTensorFlowDialects(registry, weir::ops::BuiltinOps());
  mlir::registerPass(CreateSquareProductsPass);
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "An example's passes\n", registry));
}
