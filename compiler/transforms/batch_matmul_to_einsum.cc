#include "compiler/transforms/batch_matmul_to_einsum.h"

#include <optional>
#include <string>

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/batch_matmul.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

void Rewrite(mlir::Operation* op) {
  const std::optional<BatchMatMul> product = BatchMatMul::Match(op);
  if (!product || product->x.getType().getRank() != product->y.getType().getRank()) return;

  const std::string equation = StrCat(product->transposes_x ? "...km" : "...mk", ",",
                                      product->transposes_y ? "...nk" : "...kn", "->...mn");
  TfBuilder builder(op);
  ReplaceOp(op, builder.Op("Einsum", op->getResult(0).getType(), op->getOperands(),
                           {{"equation", builder.getStringAttr(equation)}}));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateBatchMatmulToEinsumPass() {
  return MakeFunctionPass({"tf-batch-matmul-to-tf-einsum", "Write batched products as Einsum"},
                          [](mlir::func::FuncOp function) {
                            function.walk(Rewrite);
                            return mlir::success();
                          });
}

}  // namespace weir
