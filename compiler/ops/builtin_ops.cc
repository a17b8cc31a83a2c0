#include "compiler/ops/builtin_ops.h"

#include <string_view>

#include "compiler/ops/op_table.h"

namespace weir::ops {

// Each is defined in the file of its name.
void RegisterControlFlowOps(OpTable& table);
void RegisterIdentityOps(OpTable& table);
void RegisterShapeOps(OpTable& table);
void RegisterTensorListOps(OpTable& table);

namespace {

OpTable MakeTable() {
  OpTable table;
  const auto add = [&](std::string_view family, void (*register_ops)(OpTable&)) {
    table.BeginFamily(family);
    register_ops(table);
  };

  // A family that extends an op comes after the one that defines it.
  add("Constants and identities", RegisterIdentityOps);
  add("Shapes", RegisterShapeOps);
  add("Control flow", RegisterControlFlowOps);
  add("Tensor lists", RegisterTensorListOps);
  return table;
}

}  // namespace

const OpTable& BuiltinOps() {
  static const OpTable* const table = new OpTable(MakeTable());
  return *table;
}

}  // namespace weir::ops
