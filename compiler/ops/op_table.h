// The ops that Weir knows, by name.

#ifndef WEIR_COMPILER_OPS_OP_TABLE_H_
#define WEIR_COMPILER_OPS_OP_TABLE_H_

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ops/op_def.h"

namespace weir::ops {

// Each family of ops fills it through one function, `void RegisterXxxOps(OpTable& table)`, and
// builtin_ops.h has the table that holds them all. An OpDef never moves.
class OpTable {
 public:
  // Names the family, for documentation, of the ops that are added next.
  void BeginFamily(std::string_view family) { family_ = family; }

  // Defines a new op. Throws Failure if the name is taken.
  OpDef& Add(std::string_view name);

  // An op that an earlier family defined, to give it a kernel or a lowering. Throws Failure if
  // there is none.
  OpDef& Extend(std::string_view name);

  // The op of this name, which has no "tf." in front, or null.
  const OpDef* Find(std::string_view name) const;

  // In order of their names.
  std::vector<const OpDef*> All() const;

 private:
  std::string family_;
  std::unordered_map<std::string_view, std::unique_ptr<OpDef>> ops_;
};

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_OP_TABLE_H_
