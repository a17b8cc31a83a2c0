#include "compiler/graph/graph_only_ops.h"

#include <optional>
#include <string>
#include <string_view>

#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/shape_inference.h"

namespace weir::graph {
namespace {

using ops::InferredShape;
using ops::OpDef;
using ops::OpTable;
using ops::ShapeInference;

void PassFacts(ShapeInference& op) {
  for (int64_t index = 0; index < op.num_outputs(); ++index)
    op.OutputFacts(index) = op.InputFacts(0);
}

void InferMerge(ShapeInference& op) {
  ops::TensorFacts facts = op.inputs().front();
  for (const ops::TensorFacts& input : op.inputs()) facts = Unite(facts, input);
  op.OutputFacts(0) = facts;
  op.SetOutput(1, InferredShape::Scalar());
}

// A loop may change the shape of its variables.
void InferEnter(ShapeInference& op) {
  op.OutputFacts(0).handle = op.InputFacts(0).handle;
  if (op.Attr<bool>("is_constant")) PassFacts(op);
}

void InferAssignment(ShapeInference& op) {
  if (op.attributes().Has("validate_shape") && !op.Attr<bool>("validate_shape")) {
    return op.SetOutput(0, op.Input(1));
  }
  const std::optional<InferredShape> shape = Intersect(op.Input(0), op.Input(1));
  Require(shape.has_value(), "the variable has shape ", op.Input(0).dims(), ", but the value ",
          op.Input(1).dims());
  op.SetOutput(0, *shape);
}

// `type` is "T", or "Ref(T)" for the ops whose names have the prefix "Ref".
void AddControlFlow(OpTable& table, const std::string& prefix, const std::string& type) {
  const auto add = [&](const char* name) -> OpDef& {
    return table.Add(prefix + name).Attr("T: type").Shape(PassFacts);
  };
  const auto add_step = [&](const char* name) -> OpDef& {
    return add(name).In("data: " + type).Out("output: " + type);
  };

  add("Switch")
      .In("data: " + type + ", pred: bool")
      .Out("output_false: " + type + ", output_true: " + type);
  add("Merge")
      .In("inputs: N * T")
      .Out("output: " + type + ", value_index: int32")
      .Attr("N: int >= 1")
      .Shape(InferMerge);
  add_step("Enter")
      .Attr("frame_name: string, is_constant: bool = false, parallel_iterations: int = 10")
      .Shape(InferEnter);
  add_step("Exit");
  add_step("NextIteration");
}

void AddVariables(OpTable& table) {
  for (const char* name : {"Variable", "VariableV2"}) {
    table.Add(name)
        .Out("ref: Ref(dtype)")
        .Attr("shape: shape, dtype: type, container: string = '', shared_name: string = ''")
        .Stateful()
        .Shape([](ShapeInference& op) {
          const auto& shape = op.Attr<PartialShape>("shape");
          // The older op writes an unknown shape as an empty one.
          if (op.name() != "Variable" || shape.dims != Dims()) op.SetOutput(0, shape);
        });
  }
  table.Add("IsVariableInitialized")
      .In("ref: Ref(dtype)")
      .Out("is_initialized: bool")
      .Attr("dtype: type")
      .Shape(ops::ScalarOutputs);
  table.Add("CountUpTo")
      .In("ref: Ref(T)")
      .Out("output: T")
      .Attr("limit: int, T: index")
      .Shape(ops::ScalarOutputs);
}

void AddUpdates(OpTable& table) {
  const auto add = [&](const std::string& name) -> OpDef& {
    return table.Add(name).In("ref: Ref(T)").Out("output_ref: Ref(T)").Shape(ops::SameAsInput);
  };
  constexpr char kUnlocked[] = "use_locking: bool = false";
  constexpr char kLocked[] = "use_locking: bool = true";

  add("Assign")
      .In("value: T")
      .Attr("T: type, validate_shape: bool = true")
      .Attr(kLocked)
      .Shape(InferAssignment);
  for (const char* name : {"AssignAdd", "AssignSub"}) {
    add(name).In("value: T").Attr("T: numeric").Attr(kUnlocked).Shape(InferAssignment);
  }
  for (const std::string verb : {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max", "NdUpdate",
                                 "NdAdd", "NdSub", "NdMin", "NdMax"}) {
    add("Scatter" + verb)
        .In("indices: Tindices, updates: T")
        .Attr("T: type, Tindices: index")
        .Attr(verb.ends_with("Update") ? kLocked : kUnlocked);
  }
  add("StridedSliceAssign")
      .In("begin: Index, end: Index, strides: Index, value: T")
      .Attr("T: type, Index: index, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0")
      .Attr("new_axis_mask: int = 0, shrink_axis_mask: int = 0");
}

// ApplyAdam is ResourceApplyAdam with references in place of resources, and so on.
void AddOptimizers(OpTable& table) {
  constexpr std::string_view kPrefix = "Resource";
  for (const OpDef* original : ops::BuiltinOps().All()) {
    if (!original->name().starts_with("ResourceApply")) continue;
    OpDef& op = table.Add(original->name().substr(kPrefix.size()));
    op.Out("out: Ref(T)").Attr("T: numeric").Shape(ops::SameAsInput);
    for (const ops::ArgDef& input : original->signature().inputs) {
      op.In(input.name + (input.dtype == DType::kResource ? ": Ref(T)" : ": T"));
    }
    for (const ops::AttrDef& attr : original->signature().attrs) {
      if (attr.kind != ops::AttrDef::Kind::kBool) continue;
      op.Attr(attr.name +
              (std::get<bool>(*attr.default_value) ? ": bool = true" : ": bool = false"));
    }
  }
}

OpTable MakeTable() {
  OpTable table;
  AddControlFlow(table, "", "T");
  AddControlFlow(table, "Ref", "Ref(T)");
  table.Add("_SwitchN")
      .In("data: T, output_index: int32")
      .Out("outputs: num_outs * T")
      .Attr("num_outs: int >= 1, T: type")
      .Shape(PassFacts);
  table.Add("LoopCond").In("input: bool").Out("output: bool").Shape(ops::ScalarOutputs);
  table.Add("ControlTrigger");

  AddVariables(table);
  AddUpdates(table);
  AddOptimizers(table);
  return table;
}

}  // namespace

const OpTable& GraphOnlyOps() {
  static const OpTable* const table = new OpTable(MakeTable());
  return *table;
}

}  // namespace weir::graph
