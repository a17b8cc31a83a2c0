// Imports GraphDefs.

#include "compiler/graph/import.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "runtime/api/c/graphs.h"
#include "tensorflow/c/c_api_experimental.h"

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

struct TF_ImportGraphDefOptions : graph::ImportOptions {};

struct TF_ImportGraphDefResults {
  explicit TF_ImportGraphDefResults(graph::ImportResults imported) : results(std::move(imported)) {
    for (const graph::Output output : results.outputs) outputs.push_back(ToC(output));
    for (graph::Node* node : results.nodes) operations.push_back(ToOperation(node));
    for (const auto& [node, index] : results.missing_replacements) {
      missing_names.push_back(node.c_str());
      missing_indexes.push_back(index);
    }
  }

  const graph::ImportResults results;
  std::vector<TF_Output> outputs;
  std::vector<TF_Operation*> operations;
  std::vector<const char*> missing_names;
  std::vector<int> missing_indexes;
};

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions() { return new TF_ImportGraphDefOptions; }
void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options) { delete options; }

void TF_ImportGraphDefOptionsSetPrefix(TF_ImportGraphDefOptions* options, const char* prefix) {
  options->prefix = TextOf(prefix);
}

void TF_ImportGraphDefOptionsSetDefaultDevice(TF_ImportGraphDefOptions* options,
                                              const char* device) {
  options->default_device = TextOf(device);
}

void TF_ImportGraphDefOptionsSetUniquifyNames(TF_ImportGraphDefOptions* options,
                                              unsigned char enable) {
  options->uniquify_names = enable != 0;
}

void TF_ImportGraphDefOptionsSetUniquifyPrefix(TF_ImportGraphDefOptions* options,
                                               unsigned char enable) {
  options->uniquify_prefix = enable != 0;
}

void TF_ImportGraphDefOptionsSetValidateColocationConstraints(TF_ImportGraphDefOptions* /*options*/,
                                                              unsigned char /*enable*/) {}

void TF_ImportGraphDefOptionsAddInputMapping(TF_ImportGraphDefOptions* options, const char* name,
                                             int index, TF_Output replacement) {
  options->replacements[{name, index}] = FromC(replacement);
}

void TF_ImportGraphDefOptionsRemapControlDependency(TF_ImportGraphDefOptions* options,
                                                    const char* name, TF_Operation* replacement) {
  constexpr int kControl = graph::TensorName::kControl;
  TF_ImportGraphDefOptionsAddInputMapping(options, name, kControl, {replacement, kControl});
}

void TF_ImportGraphDefOptionsAddControlDependency(TF_ImportGraphDefOptions* options,
                                                  TF_Operation* operation) {
  options->control_inputs.push_back(ToNode(operation));
}

void TF_ImportGraphDefOptionsAddReturnOutput(TF_ImportGraphDefOptions* options, const char* name,
                                             int index) {
  options->return_outputs.push_back({name, index});
}

int TF_ImportGraphDefOptionsNumReturnOutputs(const TF_ImportGraphDefOptions* options) {
  return static_cast<int>(options->return_outputs.size());
}

void TF_ImportGraphDefOptionsAddReturnOperation(TF_ImportGraphDefOptions* options,
                                                const char* name) {
  options->return_nodes.emplace_back(name);
}

int TF_ImportGraphDefOptionsNumReturnOperations(const TF_ImportGraphDefOptions* options) {
  return static_cast<int>(options->return_nodes.size());
}

TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResults(TF_Graph* graph,
                                                            const TF_Buffer* graph_def,
                                                            const TF_ImportGraphDefOptions* options,
                                                            TF_Status* status) {
  return WithGraph(graph, status, [&](graph::Graph& graph) {
    const graph::ImportOptions defaults;
    return new TF_ImportGraphDefResults(
        ImportSerialized(BytesOf(graph_def), options != nullptr ? *options : defaults, graph));
  });
}

void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* options, TF_Status* status) {
  delete TF_GraphImportGraphDefWithResults(graph, graph_def, options, status);
}

void TF_GraphImportGraphDefWithReturnOutputs(TF_Graph* graph, const TF_Buffer* graph_def,
                                             const TF_ImportGraphDefOptions* options,
                                             TF_Output* outputs, int count, TF_Status* status) {
  WithGraph(graph, status, [&](graph::Graph& graph) {
    const size_t wanted = options->return_outputs.size();
    Require(ArrayOf(outputs, count).size() == wanted, "the options ask for ", wanted,
            " outputs, not ", count);
    std::ranges::transform(ImportSerialized(BytesOf(graph_def), *options, graph).outputs, outputs,
                           ToC);
  });
}

void TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results, int* count,
                                           TF_Output** outputs) {
  *count = static_cast<int>(results->outputs.size());
  *outputs = results->outputs.data();
}

void TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results, int* count,
                                              TF_Operation*** operations) {
  *count = static_cast<int>(results->operations.size());
  *operations = results->operations.data();
}

void TF_ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results,
                                                        int* count, const char*** names,
                                                        int** indexes) {
  *count = static_cast<int>(results->missing_names.size());
  *names = results->missing_names.data();
  *indexes = results->missing_indexes.data();
}

void TF_DeleteImportGraphDefResults(TF_ImportGraphDefResults* results) { delete results; }
