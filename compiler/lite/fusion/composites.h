// tfl-prepare-composite-funcs-tf: replaces the body of a function that says what it implements, in
// `tf._implements` or `tf.api_implements`, with the fused op for that.
//
//   func @f(%table, %ids) attributes {tf._implements = "embedding_matmul"} { ... }
//   =>   "tfl.embedding_lookup"(%ids, %table)
//
// A function that does not fit its op keeps its body.

#ifndef WEIR_COMPILER_LITE_FUSION_COMPOSITES_H_
#define WEIR_COMPILER_LITE_FUSION_COMPOSITES_H_

#include <memory>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateFuseCompositesPass();

// Whether any function of `module` says what it implements.
bool HasComposites(mlir::ModuleOp module);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_COMPOSITES_H_
