// Which state an op reads and writes, at the grain at which TensorFlow orders ops.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_RESOURCE_USES_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_RESOURCE_USES_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/MapVector.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir {

// Equal for the handles of one variable or table. Null stands for any state at all.
using ResourceId = const void*;

// As in TensorFlow, the arguments of a function are different resources unless their
// `tf._resource_arg_unique_id` says otherwise, and so are those of a `replicate`.
ResourceId ResourceOf(mlir::Value handle);

struct ResourceUse {
  bool writes = false;

  // A channel between a host and a device: unknown effects are taken not to touch it.
  bool is_channel = false;
};

class ResourceUses {
 public:
  using Uses = llvm::SmallMapVector<ResourceId, ResourceUse, 2>;

  // Without a module, a stateful call may do anything, and a private function may be given one
  // variable twice. With one, a call does what its callees do.
  ResourceUses() = default;
  explicit ResourceUses(mlir::ModuleOp module) : symbols_(module) {}

  // Those of `op` and of all that it holds and calls. A callee is looked into only once.
  Uses Of(mlir::Operation* op);

 private:
  void Add(mlir::Operation* op, Uses& uses);
  bool AddHandles(mlir::Operation* op, Uses& uses) const;
  void AddCallees(mlir::Operation* op, Uses& uses);

  std::optional<mlir::SymbolTable> symbols_;
  llvm::DenseMap<mlir::Operation*, Uses> functions_;
  int depth_ = 0;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_RESOURCE_USES_H_
