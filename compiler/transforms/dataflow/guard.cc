#include "compiler/transforms/dataflow/guard.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace weir {

const Guard* Guard::AtDepth(int wanted) const {
  const Guard* guard = this;
  while (guard->depth > wanted) guard = guard->parent;
  return guard;
}

std::optional<unsigned> Guard::BranchOf(Selector wanted) const {
  for (const Guard* guard = this; guard->depth > 0; guard = guard->parent) {
    if (guard->selector == wanted) return guard->branch;
  }
  return std::nullopt;
}

const Guard* Guards::With(const Guard* guard, Selector selector, unsigned branch) {
  if (guard == nullptr) return nullptr;
  if (const std::optional<unsigned> known = guard->BranchOf(selector)) {
    return *known == branch ? guard : nullptr;
  }
  std::unique_ptr<Guard>& child = guards_[{guard, selector, branch}];
  if (!child) child = std::make_unique<Guard>(guard, selector, branch, guard->depth + 1);
  return child.get();
}

const Guard* Guards::Without(const Guard* guard, Selector selector) {
  if (guard == nullptr) return nullptr;
  return guard->selector == selector ? guard->parent : Extend(always(), guard, selector);
}

const Guard* Guards::Both(const Guard* a, const Guard* b) {
  if (a == nullptr || b == nullptr) return nullptr;
  if (a->depth < b->depth) std::swap(a, b);
  return b->depth == 0 || a->AtDepth(b->depth) == b ? a : Extend(a, b, Selector());
}

bool Guards::Equivalent(const Guard* a, const Guard* b) {
  return a == b || (a != nullptr && b != nullptr && a->depth == b->depth && Both(a, b) == a);
}

// Outer choices go first, since an inner selector may exist only once they hold.
const Guard* Guards::Extend(const Guard* guard, const Guard* choices, Selector except) {
  llvm::SmallVector<const Guard*> path;
  for (; choices->depth > 0; choices = choices->parent) path.push_back(choices);
  for (const Guard* choice : llvm::reverse(path)) {
    if (choice->selector != except) guard = With(guard, choice->selector, choice->branch);
  }
  return guard;
}

}  // namespace weir
