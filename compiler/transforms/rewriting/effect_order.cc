#include "compiler/transforms/rewriting/effect_order.h"

namespace weir {

using mlir::Operation;

void EffectOrder::History::AddConflicts(bool writes, Positions& before) const {
  if (writes && !reads_since.empty()) {
    llvm::append_range(before, reads_since);
  } else if (write >= 0) {
    before.push_back(write);
  }
}

void EffectOrder::History::Record(bool writes, int64_t position) {
  if (writes) {
    write = position;
    reads_since.clear();
  } else {
    reads_since.push_back(position);
  }
}

llvm::SmallVector<Operation*> EffectOrder::Add(Operation* op) {
  const ResourceUses::Uses uses = uses_->Of(op);
  const auto* unknown = uses.find(nullptr);
  const bool has_unknown = unknown != uses.end();
  Positions before;
  if (has_unknown) AddUnknown(unknown->second.writes, before);
  for (const auto& [id, use] : uses) {
    const bool is_covered =
        has_unknown && !use.is_channel && (unknown->second.writes || !use.writes);
    if (!is_covered) AddKnown(id, use, before);
  }

  llvm::erase(before, std::ssize(ops_));
  llvm::sort(before);
  before.erase(llvm::unique(before), before.end());
  ops_.push_back(op);
  return llvm::map_to_vector(before, [&](int64_t position) { return ops_[position]; });
}

// Whether waiting for the conflicts in `history` is waiting for those of unknown resources too.
bool EffectOrder::FollowsUnknown(const History& history, bool writes) const {
  if (!writes) return history.write >= 0;
  if (!unknown_.reads_since.empty()) return history.write > unknown_.reads_since.back();
  return history.write >= 0 || !history.reads_since.empty();
}

void EffectOrder::AddKnown(ResourceId id, ResourceUse use, Positions& before) {
  History& history = use.is_channel ? channels_[id] : resources_[id];
  history.AddConflicts(use.writes, before);
  if (!use.is_channel && !FollowsUnknown(history, use.writes)) {
    unknown_.AddConflicts(use.writes, before);
  }
  history.Record(use.writes, std::ssize(ops_));
}

void EffectOrder::AddUnknown(bool writes, Positions& before) {
  bool follows = false;
  for (const History& history : llvm::make_second_range(resources_)) {
    history.AddConflicts(writes, before);
    follows |= FollowsUnknown(history, writes);
  }
  if (!follows) unknown_.AddConflicts(writes, before);
  if (writes) resources_.clear();
  unknown_.Record(writes, std::ssize(ops_));
}

}  // namespace weir
