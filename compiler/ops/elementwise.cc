#include "compiler/ops/elementwise.h"

#include <string>
#include <utility>

#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

OpDef& Declare(OpTable& table, std::string_view name, std::string_view dtypes,
               Arguments arguments) {
  OpDef& def = table.Add(name).In(arguments.in).Out(arguments.out);
  return dtypes.empty() ? def : def.Attr("T: " + std::string(dtypes));
}

}  // namespace

OpDef& AddUnary(OpTable& table, std::string_view name, std::string_view dtypes, UnaryFn function,
                Arguments arguments) {
  return Declare(table, name, dtypes, arguments)
      .Shape(SameAsInput)
      .Lower([function = std::move(function)](Lowering& op) { return function(op.Input(0)); });
}

OpDef& AddBinary(OpTable& table, std::string_view name, std::string_view dtypes, BinaryFn function,
                 Arguments arguments) {
  return Declare(table, name, dtypes, arguments)
      .Shape(BroadcastOfInputs)
      .Lower([function = std::move(function)](Lowering& op) {
        return function(op.Input(0), op.Input(1));
      });
}

void RequireSameShape(Array a, Array b) {
  Require(a.shape() == b.shape(), "the inputs must have one shape, but are ", a, " and ", b);
}

}  // namespace weir::ops
