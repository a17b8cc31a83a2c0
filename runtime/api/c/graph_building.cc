// Adds operations, loops and gradients to a graph, and changes those that are there.

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "compiler/gradients/backpropagation.h"
#include "compiler/graph/while_loop.h"
#include "runtime/api/c/attribute_lists.h"
#include "runtime/api/c/descriptions.h"
#include "runtime/api/c/graphs.h"

namespace weir::c {
namespace {

// Where one list of inputs ends shows only in how they were given.
std::vector<graph::Output> FlattenInputs(TF_OperationDescription& description,
                                         const graph::Graph& graph) {
  const std::string& op = description.draft.op();
  // Elsewhere this is TF_NOT_FOUND, as it is in TensorFlow.
  Require(graph.library().Find(op).signature != nullptr || graph::IsTensorFlowOp(op),
          "Op type not registered '", op, "'");
  const graph::OpType type = graph.library().Get(op);
  const std::vector<ops::ArgDef>& args = type.signature->inputs;
  Require(description.inputs.size() == args.size(), "it takes ", args.size(), " inputs, not ",
          description.inputs.size());

  std::vector<graph::Output> inputs;
  for (size_t index = 0; index < args.size(); ++index) {
    const auto& [tensors, is_list] = description.inputs[index];
    Require(is_list == args[index].is_list(), "input '", args[index].name, "' must be ",
            is_list ? "one tensor" : "a list");
    std::vector<DType> dtypes;
    for (const graph::Output tensor : tensors) {
      const Status status = Capture([&] { graph.RequireOwn(tensor); });
      Require(status.ok(), status.message());
      dtypes.push_back(TypeOf(tensor).dtype);
      inputs.push_back(tensor);
    }
    description.draft.Derive(args[index], dtypes);
  }
  return inputs;
}

graph::Node& Finish(TF_OperationDescription& description, graph::Graph& graph) {
  graph::NodeDraft& draft = description.draft;
  if (!description.colocation.empty()) {
    draft.Set("_class", std::vector(description.colocation.begin(), description.colocation.end()));
  }
  const Result<std::vector<graph::Output>> inputs =
      Capture([&] { return FlattenInputs(description, graph); });
  if (!inputs.ok())
    Throw(inputs.status().WithContext(StrCat("node '", draft.name(), "' (", draft.op(), ")")));
  return graph.AddChecked(std::move(draft), {*inputs, std::move(description.control_inputs)});
}

TF_Output* NewArray(const std::vector<graph::Output>& outputs) {
  auto* array = new TF_Output[outputs.size()];
  std::ranges::transform(outputs, array, ToC);
  return array;
}

}  // namespace
}  // namespace weir::c

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op_type, const char* name) {
  return new TF_OperationDescription{graph, {TextOf(op_type), TextOf(name)}};
}

TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status) {
  const std::unique_ptr<TF_OperationDescription> owned(description);
  return WithGraph(owned->graph, status,
                   [&](graph::Graph& graph) { return ToOperation(&Finish(*owned, graph)); });
}

TF_OperationDescription* TF_NewOperationLocked(TF_Graph* graph, const char* op_type,
                                               const char* name) {
  return TF_NewOperation(graph, op_type, name);
}

TF_Operation* TF_FinishOperationLocked(TF_OperationDescription* description, TF_Status* status) {
  return TF_FinishOperation(description, status);
}

void TF_AddInput(TF_OperationDescription* description, TF_Output input) {
  description->inputs.push_back({{FromC(input)}, false});
}

void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count) {
  description->inputs.push_back({ToOutputs(inputs, count), true});
}

void TF_AddControlInput(TF_OperationDescription* description, TF_Operation* input) {
  description->control_inputs.push_back(ToNode(input));
}

void TF_SetDevice(TF_OperationDescription* description, const char* device) {
  description->draft.SetDevice(TextOf(device));
}

void TF_ColocateWith(TF_OperationDescription* description, TF_Operation* other) {
  description->colocation.insert("loc:@" + ToNode(other)->name());
}

void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value,
                      size_t length) {
  description->draft.Set(name, std::string(BytesOf(value, length)));
}

void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value) {
  description->draft.Set(name, value);
}

void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value) {
  description->draft.Set(name, value);
}

void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value) {
  description->draft.Set(name, value != 0);
}

void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value) {
  description->draft.Set(name, AsDType(value));
}

void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims,
                     int num_dims) {
  description->draft.Set(name, ToPartialShape(dims, num_dims));
}

void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value,
                      TF_Status* status) {
  Guard(status, [&] { description->draft.Set(name, ToTensor(value)); });
}

void TF_SetAttrFuncName(TF_OperationDescription* description, const char* name,
                        const char* function, size_t length) {
  description->draft.SetFunction(name, {BytesOf(function, length), ""});
}

void TF_SetAttrPlaceholder(TF_OperationDescription* description, const char* name,
                           const char* placeholder) {
  description->draft.SetPlaceholder(name, placeholder);
}

void TF_SetAttrStringList(TF_OperationDescription* description, const char* name,
                          const void* const* values, const size_t* lengths, int count) {
  if (std::string_view(name) == "_class") description->colocation.clear();
  description->draft.Set(name, StringList(values, lengths, count));
}

void TF_SetAttrIntList(TF_OperationDescription* description, const char* name,
                       const int64_t* values, int count) {
  description->draft.Set(name, ListOf<int64_t>(values, count));
}

void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name,
                         const float* values, int count) {
  description->draft.Set(name, ListOf<float>(values, count));
}

void TF_SetAttrBoolList(TF_OperationDescription* description, const char* name,
                        const unsigned char* values, int count) {
  description->draft.Set(name, ListOf<bool>(values, count));
}

void TF_SetAttrTypeList(TF_OperationDescription* description, const char* name,
                        const TF_DataType* values, int count) {
  description->draft.Set(name, ListOf<DType>(values, count, AsDType));
}

void TF_SetAttrShapeList(TF_OperationDescription* description, const char* name,
                         const int64_t* const* dims, const int* num_dims, int count) {
  description->draft.Set(name, ShapeList(dims, num_dims, count));
}

void TF_SetAttrTensorList(TF_OperationDescription* description, const char* name,
                          TF_Tensor* const* values, int count, TF_Status* status) {
  Guard(status, [&] { description->draft.Set(name, ListOf<Tensor>(values, count, ToTensor)); });
}

void TF_SetAttrValueProto(TF_OperationDescription* description, const char* name, const void* proto,
                          size_t length, TF_Status* status) {
  Guard(status, [&] { description->draft.SetSerialized(name, BytesOf(proto, length)); });
}

void TF_UpdateEdge(TF_Graph* graph, TF_Output source, TF_Input input, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    graph.SetInput({ToNode(input.oper), input.index}, FromC(source));
  });
}

void TF_AddOperationControlInput(TF_Graph* graph, TF_Operation* operation, TF_Operation* input) {
  WithGraph(graph, nullptr, [&](graph::Graph& graph) {
    std::vector<graph::Node*> inputs = ToNode(operation)->control_inputs();
    inputs.push_back(ToNode(input));
    graph.SetControlInputs(*ToNode(operation), std::move(inputs));
  });
}

void TF_RemoveAllControlInputs(TF_Graph* graph, TF_Operation* operation) {
  WithGraph(graph, nullptr,
            [&](graph::Graph& graph) { graph.SetControlInputs(*ToNode(operation), {}); });
}

void TF_SetRequestedDevice(TF_Graph* graph, TF_Operation* operation, const char* device) {
  WithGraph(graph, nullptr, [&](graph::Graph& graph) {
    graph.Edit(*ToNode(operation),
               [&](graph::NodeDraft& draft) { draft.SetDevice(TextOf(device)); });
  });
}

void TF_SetAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    graph.Edit(*ToNode(operation),
               [&](graph::NodeDraft& draft) { draft.SetSerialized(name, BytesOf(attr_value)); });
  });
}

void TF_ClearAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    graph.Edit(*ToNode(operation), [&](graph::NodeDraft& draft) { draft.Erase(name); });
  });
}

TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int count, TF_Status* status) {
  return WithGraph(graph, status, [&](graph::Graph& outer) {
    Require(count > 0, "a loop needs at least one variable");
    const std::vector<graph::Output> variables = ToOutputs(inputs, count);
    std::unique_ptr<TF_Graph> condition(new TF_Graph{.outer = graph, .loop_inputs = variables});
    auto body = std::make_unique<TF_Graph>();
    const auto condition_inputs = AddLoopInputs(outer, variables, "cond_input", *condition->graph);
    const auto body_inputs = AddLoopInputs(outer, variables, "body_input", *body->graph);
    return TF_WhileParams{.ninputs = count,
                          .cond_graph = condition.release(),
                          .cond_inputs = NewArray(condition_inputs),
                          .body_graph = body.release(),
                          .body_inputs = NewArray(body_inputs),
                          .body_outputs = new TF_Output[count]{}};
  });
}

void TF_FinishWhile(const TF_WhileParams* loop, TF_Status* status, TF_Output* outputs) {
  Guard(status, [&] {
    Require(loop->cond_graph != nullptr && loop->cond_graph->outer != nullptr,
            "the loop must come from TF_NewWhile");
    Require(loop->name != nullptr, "the loop has no name");
    const graph::LoopPart condition = {*loop->cond_graph->graph,
                                       ToOutputs(loop->cond_inputs, loop->ninputs),
                                       {FromC(loop->cond_output)}};
    const graph::LoopPart body = {*loop->body_graph->graph,
                                  ToOutputs(loop->body_inputs, loop->ninputs),
                                  ToOutputs(loop->body_outputs, loop->ninputs)};
    graph::Graph& outer = *loop->cond_graph->outer->graph;
    const auto lock = outer.Lock();
    std::ranges::transform(
        AddWhileLoop(loop->name, loop->cond_graph->loop_inputs, condition, body, outer), outputs,
        ToC);
  });
  TF_AbortWhile(loop);
}

void TF_AbortWhile(const TF_WhileParams* loop) {
  delete loop->cond_graph;
  delete loop->body_graph;
  delete[] loop->cond_inputs;
  delete[] loop->body_inputs;
  delete[] loop->body_outputs;
}

void TF_AddGradients(TF_Graph* graph, TF_Output* y, int ny, TF_Output* x, int nx, TF_Output* dx,
                     TF_Status* status, TF_Output* dy) {
  TF_AddGradientsWithPrefix(graph, nullptr, y, ny, x, nx, dx, status, dy);
}

void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* y, int ny,
                               TF_Output* x, int nx, TF_Output* dx, TF_Status* status,
                               TF_Output* dy) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    const std::string scope = prefix != nullptr ? prefix : graph.UnusedName("gradients");
    std::ranges::transform(gradients::AddGradients(graph, scope, ToOutputs(y, ny), ToOutputs(x, nx),
                                                   ToOutputs(dx, ny)),
                           dy, ToC);
  });
}
