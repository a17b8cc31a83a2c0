// Ops that bring a value into the graph, or pass it on unchanged.

#include <optional>
#include <string_view>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Results PassInputs(Lowering& op) { return op.inputs(); }

void SameFactsAsInputs(ShapeInference& op) {
  for (int64_t i = 0; i < op.num_outputs(); ++i) {
    op.OutputFacts(i) = op.inputs()[i];
  }
}

void ShapeOfAttribute(ShapeInference& op) { op.SetOutput(0, op.Attr<PartialShape>("shape")); }

OpDef& AddIdentity(OpTable& table, std::string_view name, std::string_view input = "input: T",
                   std::string_view output = "output: T") {
  return table.Add(name)
      .In(input)
      .Out(output)
      .Shape(SameFactsAsInputs)
      .Lower(PassInputs)
      .LowersLists();
}

void RegisterSources(OpTable& table) {
  for (const std::string_view name : {"Const", "HostConst"}) {
    table.Add(name)
        .Out("output: dtype")
        .Attr("value: tensor, dtype: type")
        .Shape([](ShapeInference& op) { op.OutputFacts(0) = FactsOf(op.Attr<Tensor>("value")); })
        .Lower([](Lowering& op) { return op.builder().Constant(op.Attr<Tensor>("value")); });
  }

  // A placeholder that is fed has become an argument by the time it could be lowered.
  for (const std::string_view name : {"Placeholder", "PlaceholderV2"}) {
    table.Add(name)
        .Out("output: dtype")
        .Attr("dtype: type, shape: shape = { unknown_rank: true }")
        .Shape(ShapeOfAttribute)
        .Lower([](Lowering& op) -> Array {
          Fail("it must be fed a value of ", op.OutputDType(), op.Attr<PartialShape>("shape"));
        });
  }

  // Stands in one branch of a condition for a result that only the other branch's gradient reads.
  table.Add("FakeParam")
      .Out("output: dtype")
      .Attr("dtype: type, shape: shape")
      .Lower([](Lowering& op) {
        Ints dims = op.Attr<PartialShape>("shape").dims.value_or(Ints());
        std::ranges::replace(dims, PartialShape::kUnknown, 0);
        return op.builder().Zeros(op.OutputDType(), dims);
      });
}

}  // namespace

void RegisterIdentityOps(OpTable& table) {
  RegisterSources(table);

  for (const std::string_view name : {"Identity", "StopGradient", "Snapshot", "GuaranteeConst",
                                      "DebugGradientIdentity", "_EagerConst"}) {
    AddIdentity(table, name).Attr("T: type");
  }
  AddIdentity(table, "IdentityN").Attr("T: list(type) >= 1");
  AddIdentity(table, "PreventGradient").Attr("T: type, message: string = ''");
  AddIdentity(table, "DeepCopy", "x: T", "y: T").Attr("T: type");
  AddIdentity(table, "RefIdentity", "input: Ref(T)", "output: Ref(T)").Attr("T: type");
  AddIdentity(table, "PlaceholderWithDefault", "input: dtype", "output: dtype")
      .Attr("dtype: type, shape: shape = { unknown_rank: true }");

  table.Add("NoOp").Lower([](Lowering& /*op*/) { return Arrays{}; });
}

}  // namespace weir::ops
