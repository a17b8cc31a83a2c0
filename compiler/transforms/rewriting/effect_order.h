// Which ops of a block must stay in order because of their side effects.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_

#include <cstdint>
#include <optional>

#include "compiler/transforms/rewriting/resource_uses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace weir {

// Takes a block's ops one by one, in program order. Reads of a resource may pass one another, and
// so may any uses of resources that are known to differ. All other effects keep their order.
class EffectOrder {
 public:
  EffectOrder() : uses_(&own_uses_.emplace()) {}
  explicit EffectOrder(ResourceUses& uses) : uses_(&uses) {}
  EffectOrder(const EffectOrder&) = delete;
  EffectOrder& operator=(const EffectOrder&) = delete;
  ~EffectOrder() = default;

  // The earlier ops that `op` must wait for, in order, leaving out most that those wait for
  // already.
  llvm::SmallVector<mlir::Operation*> Add(mlir::Operation* op);

 private:
  // Ops go by their positions in `ops_`.
  using Positions = llvm::SmallVector<int64_t>;

  struct History {
    void AddConflicts(bool writes, Positions& before) const;
    void Record(bool writes, int64_t position);

    int64_t write = -1;
    Positions reads_since;
  };

  bool FollowsUnknown(const History& history, bool writes) const;
  void AddKnown(ResourceId id, ResourceUse use, Positions& before);
  void AddUnknown(bool writes, Positions& before);

  std::optional<ResourceUses> own_uses_;
  ResourceUses* uses_;
  llvm::SmallVector<mlir::Operation*> ops_;
  History unknown_;
  llvm::MapVector<ResourceId, History> resources_;  // Since the last write of something unknown.
  llvm::DenseMap<ResourceId, History> channels_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_
