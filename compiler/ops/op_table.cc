#include "compiler/ops/op_table.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/status.h"

namespace weir::ops {

OpDef& OpTable::Add(std::string_view name) {
  Require(!ops_.contains(name), "op ", name, " is defined twice");
  auto def = std::make_unique<OpDef>(name, family_);
  const std::string_view key = def->name();
  return *ops_.emplace(key, std::move(def)).first->second;
}

OpDef& OpTable::Extend(std::string_view name) {
  const auto entry = ops_.find(name);
  Require(entry != ops_.end(), "op ", name, " is extended before it is defined");
  return *entry->second;
}

const OpDef* OpTable::Find(std::string_view name) const {
  const auto entry = ops_.find(name);
  return entry == ops_.end() ? nullptr : entry->second.get();
}

std::vector<const OpDef*> OpTable::All() const {
  std::vector<const OpDef*> defs;
  defs.reserve(ops_.size());
  for (const auto& [name, def] : ops_) {
    defs.push_back(def.get());
  }
  std::ranges::sort(defs, {}, &OpDef::name);
  return defs;
}

}  // namespace weir::ops
