// The marks on the ops of a cluster that run on the host. TensorFlow calls that outside
// compilation.

#ifndef WEIR_COMPILER_BRIDGE_TPU_HOST_MARKS_H_
#define WEIR_COMPILER_BRIDGE_TPU_HOST_MARKS_H_

#include "compiler/bridge/tpu/attributes.h"
#include "mlir/IR/Operation.h"

namespace weir::tpu {

inline bool IsMarkedForHost(mlir::Operation* op) { return op->hasAttr(kOutsideCompilation); }

inline void MarkForHost(mlir::Operation* op, const llvm::Twine& label) {
  op->setAttr(kOutsideCompilation, mlir::StringAttr::get(op->getContext(), label));
}

// Whether `op`, which may be null, or an op around it is marked.
inline bool RunsOnHost(mlir::Operation* op) {
  while (op != nullptr && !IsMarkedForHost(op)) op = op->getParentOp();
  return op != nullptr;
}

// Whether an op inside `op` is marked.
inline bool HoldsHostOps(mlir::Operation* op) {
  const auto check = [&](mlir::Operation* inner) {
    return inner != op && IsMarkedForHost(inner) ? mlir::WalkResult::interrupt()
                                                 : mlir::WalkResult::advance();
  };
  return op->walk(check).wasInterrupted();
}

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_HOST_MARKS_H_
