// Finds a graph's operations, their edges, and what is known of their tensors.

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "compiler/graph/graph_only_ops.h"
#include "runtime/api/c/graphs.h"
#include "runtime/api/c/tensors.h"
#include "runtime/api/graph/graph_session.h"
#include "tensorflow/c/c_api_experimental.h"

namespace weir::c {
namespace {

constexpr int kReferenceOffset = 100;

TF_DataType TypeAt(const std::vector<graph::TensorType>& types, int index) {
  if (index < 0 || index >= std::ssize(types)) return {};
  return static_cast<TF_DataType>(ToDataType(types[index].dtype) +
                                  (types[index].is_ref ? kReferenceOffset : 0));
}

template <typename From, typename To, typename Convert>
int CopyOut(const std::vector<From>& items, To* array, int capacity, Convert convert) {
  const std::span<To> room = ArrayOf(array, capacity);
  std::transform(items.begin(), items.begin() + std::min(items.size(), room.size()), room.begin(),
                 convert);
  return static_cast<int>(items.size());
}

// Nothing unless inference knows every element, as it may of a shape.
std::optional<Tensor> InferredValue(const ops::TensorFacts& facts) {
  if (!facts.contents) return std::nullopt;
  std::vector<int64_t> elements;
  for (const std::optional<int64_t>& element : *facts.contents) {
    if (!element) return std::nullopt;
    elements.push_back(*element);
  }
  return Tensor::FromIntegers(facts.dtype, facts.shape.dims(), elements);
}

// A step that computes `output`, unless that needs a placeholder, state or control flow.
std::optional<graph::Step> ConstantStep(graph::Graph& graph, graph::Output output) {
  graph::Step step = {.fetches = {output}};
  std::set<graph::Output> seen;
  for (std::vector<graph::Output> pending = {output}; !pending.empty();) {
    const graph::Output next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;

    const graph::Node& node = *next.node;
    if (node.op() == "PlaceholderWithDefault") return std::nullopt;
    if (const std::optional<Tensor> value = InferredValue(graph.FactsOf(next))) {
      step.feeds.emplace_back(next, *value);
    } else if (node.type().is_stateful || node.op().starts_with("Placeholder") ||
               graph::GraphOnlyOps().Find(node.op()) != nullptr || !node.control_inputs().empty()) {
      return std::nullopt;
    } else {
      pending.insert(pending.end(), node.inputs().begin(), node.inputs().end());
    }
  }
  return step;
}

}  // namespace
}  // namespace weir::c

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

const char* TF_Version() { return "2.19.1"; }

TF_Graph* TF_NewGraph() { return new TF_Graph; }
void TF_DeleteGraph(TF_Graph* graph) { delete graph; }

TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name) {
  return WithGraph(graph, nullptr,
                   [&](graph::Graph& graph) { return ToOperation(graph.Find(TextOf(name))); });
}

TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position) {
  return WithGraph(graph, nullptr, [&](graph::Graph& graph) {
    return ToOperation(*position < graph.size() ? &graph[(*position)++] : nullptr);
  });
}

int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status) {
  int rank = -1;
  WithGraph(graph, status, [&](graph::Graph& graph) {
    rank = static_cast<int>(graph.FactsOf(FromC(output)).shape.rank());
  });
  return rank;
}

void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                            TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    const ops::InferredShape shape = graph.FactsOf(FromC(output)).shape;
    Require(shape.rank() == num_dims, "Expected rank is ", num_dims, " but actual rank is ",
            shape.rank());
    std::ranges::copy(shape.dims(), dims);
  });
}

void TF_GraphSetTensorShape(TF_Graph* graph, TF_Output output, const int64_t* dims, int num_dims,
                            TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    graph.RefineShape(FromC(output), ToPartialShape(dims, num_dims));
  });
}

unsigned char TF_TryEvaluateConstant(TF_Graph* graph, TF_Output output, TF_Tensor** result,
                                     TF_Status* status) {
  *result = WithGraph(graph, status, [&](graph::Graph& locked) -> TF_Tensor* {
    locked.RequireOwn(FromC(output));
    const std::optional<graph::Step> step = ConstantStep(locked, FromC(output));
    if (!step) return nullptr;
    graph::GraphSession session(graph->graph, {.threads = 1});
    return NewUnsharedTensor(session.Run(*step).value().front());
  });
  return *result != nullptr;
}

const char* TF_OperationName(TF_Operation* operation) { return ToNode(operation)->name().c_str(); }
const char* TF_OperationOpType(TF_Operation* operation) { return ToNode(operation)->op().c_str(); }

int TF_OperationNumInputs(TF_Operation* operation) {
  return static_cast<int>(ToNode(operation)->inputs().size());
}

TF_DataType TF_OperationInputType(TF_Input input) {
  return TypeAt(ToNode(input.oper)->types().inputs, input.index);
}

TF_Output TF_OperationInput(TF_Input input) {
  const bool exists = input.index >= 0 && input.index < TF_OperationNumInputs(input.oper);
  return exists ? ToC(ToNode(input.oper)->inputs()[input.index]) : TF_Output{nullptr, -1};
}

void TF_OperationAllInputs(TF_Operation* operation, TF_Output* inputs, int capacity) {
  CopyOut(ToNode(operation)->inputs(), inputs, capacity, ToC);
}

int TF_OperationNumOutputs(TF_Operation* operation) { return ToNode(operation)->num_outputs(); }

TF_DataType TF_OperationOutputType(TF_Output output) {
  return TypeAt(ToNode(output.oper)->types().outputs, output.index);
}

int TF_OperationOutputNumConsumers(TF_Output output) {
  return TF_OperationOutputConsumers(output, nullptr, 0);
}

int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int capacity) {
  std::vector<graph::Input> uses = ToNode(output.oper)->consumers();
  std::erase_if(
      uses, [&](graph::Input use) { return use.node->inputs()[use.index].index != output.index; });
  return CopyOut(uses, consumers, capacity,
                 [](graph::Input use) { return TF_Input{ToOperation(use.node), use.index}; });
}

int TF_OperationNumControlInputs(TF_Operation* operation) {
  return TF_OperationGetControlInputs(operation, nullptr, 0);
}

int TF_OperationGetControlInputs(TF_Operation* operation, TF_Operation** inputs, int capacity) {
  return CopyOut(ToNode(operation)->control_inputs(), inputs, capacity, ToOperation);
}

int TF_OperationNumControlOutputs(TF_Operation* operation) {
  return TF_OperationGetControlOutputs(operation, nullptr, 0);
}

int TF_OperationGetControlOutputs(TF_Operation* operation, TF_Operation** outputs, int capacity) {
  return CopyOut(ToNode(operation)->control_consumers(), outputs, capacity, ToOperation);
}

int TF_OperationInputListLength(TF_Operation* operation, const char* name, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    const graph::Node& node = *ToNode(operation);
    return LengthOf(&ops::Signature::inputs, name, *node.message(), node.type());
  });
}

int TF_OperationOutputListLength(TF_Operation* operation, const char* name, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    const graph::Node& node = *ToNode(operation);
    return LengthOf(&ops::Signature::outputs, name, *node.message(), node.type());
  });
}

int TF_OpIsStateful(const char* op_type, TF_Status* status) {
  return Guard(status, [&] { return graph::Library().Get(op_type).is_stateful; });
}

const char* TF_GetNumberAttrForOpListInput(const char* op_type, int input, TF_Status* status) {
  return Guard(status, [&] {
    const std::vector<ops::ArgDef>& args =
        graph::Library().Get(op_type).definition->signature().inputs;
    Require(input >= 0 && input < std::ssize(args), op_type, " has no input ", input);
    if (args[input].count_attr.empty())
      FailWith(StatusCode::kNotFound, "input ", input, " of ", op_type, " is no counted list");
    return args[input].count_attr.c_str();
  });
}
