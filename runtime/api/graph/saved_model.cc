#include "runtime/api/graph/saved_model.h"

#include <filesystem>
#include <utility>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/saved_model/saved_state.h"
#include "compiler/graph/import.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/api/graph/op_runner.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/state/variable.h"

namespace weir::graph {
namespace {

Output FindTensor(const Graph& graph, const std::string& name) {
  const TensorName parsed = TensorName::Parse(name);
  Node* node = graph.Find(parsed.node);
  Require(node != nullptr, "it has no node '", parsed.node, "'");
  return {node, parsed.index};
}

void RestoreVariable(const Node& node, const formats::MetaGraph& model, formats::SavedState& state,
                     ResourceStore& resources) {
  const std::string saved_name = formats::ResourceNameOf(*node.message());
  const auto planned = state.plan().variables.find(saved_name);
  // A variable whose value the restore op computes fails the runs that read it.
  if (planned == state.plan().variables.end() || !planned->second) return;

  const Attributes attributes = node.attributes();
  const std::optional<ResourceName> name =
      kernels::ResourceNameOf({node.name(), node.op(), attributes});
  if (!name) return;
  auto variable = std::make_shared<kernels::Variable>(name->name);
  variable->Assign(state
                       .ReadVariable(saved_name, attributes.Get<DType>("dtype"),
                                     model.graph().DeclaredShape(*node.message()))
                       .value(),
                   /*keep_shape=*/false);
  resources.FindOrCreate(*name, [&] { return variable; });
}

void Restore(const formats::MetaGraph& model, GraphSession& session) {
  const Graph& graph = session.graph();
  formats::SavedState state(model);
  for (size_t id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op() != "VarHandleOp" && node.op() != "VariableV2" && node.op() != "Variable")
      continue;
    formats::WithContext(Describe(node), [&] {
      RestoreVariable(node, model, state, session.workspace().resources());
    });
  }

  OpRunner runner(session.workspace());
  for (const formats::SavedTable& table : state.plan().tables) {
    const Tensor handle = session.Run({.fetches = {FindTensor(graph, table.handle)}}).value()[0];
    runner
        .Run(NodeDraft(table.import_op, table.import_op), {},
             {handle, state.Read(table.keys), state.Read(table.values)})
        .value();
  }
}

void RunInitOp(const formats::MetaGraph& model, const std::string& folder, GraphSession& session) {
  const Graph& graph = session.graph();
  Step step;
  for (const std::string& name : model.InitNodes())
    step.targets.push_back(FindTensor(graph, name).node);
  if (step.targets.empty()) return;

  std::map<Output, Tensor> paths;
  for (const formats::Asset& asset : model.Assets()) {
    if (!model.graph().nodes().Find(asset.tensor)) continue;
    paths[FindTensor(graph, asset.tensor)] = Tensor::Scalar(StrCat(folder, "/", asset.path));
  }
  step.feeds.assign(paths.begin(), paths.end());
  session.Run(step).value();
}

std::unique_ptr<GraphSession> Load(const ModelLocation& location,
                                   const std::vector<std::string>& tags,
                                   const SessionOptions& options,
                                   const std::shared_ptr<Graph>& graph, std::string* meta_graph) {
  const formats::ParsedModel file =
      formats::ParseModel(formats::MappedFile::Open(location.file)->contents());
  if (file.format != formats::ProtoFormat::kSavedModel) {
    FailWith(StatusCode::kNotFound, "it is a ", file.format, ", not a SavedModel");
  }
  const formats::MetaGraph model(file, location, tags, ops::BuiltinOps());
  Import(std::make_shared<proto::Graph>(*model.graph().message()), {.allow_any_op = true}, *graph);

  // Where the model is a tree of links, as in Bazel's runfiles, the real folder is the one that
  // counts.
  const std::string folder = std::filesystem::canonical(location.file).parent_path();
  auto session = std::make_unique<GraphSession>(graph, options, folder);
  Restore(model, *session);
  formats::WithContext("the init op", [&] { RunInitOp(model, folder, *session); });
  if (meta_graph != nullptr) *meta_graph = model.message().SerializeAsString();
  return session;
}

}  // namespace

Result<std::unique_ptr<GraphSession>> LoadSavedModel(const std::string& path,
                                                     const std::vector<std::string>& tags,
                                                     const SessionOptions& options,
                                                     const std::shared_ptr<Graph>& graph,
                                                     std::string* meta_graph) {
  return Capture([&] {
    const auto lock = graph->Lock();
    Require(graph->size() == 0, "a SavedModel needs an empty graph to load into");
    const ModelLocation location = LocateModel(path).value();
    std::unique_ptr<GraphSession> session;
    graph->Atomically([&] {
      session = formats::WithContext(
          location.file, [&] { return Load(location, tags, options, graph, meta_graph); });
    });
    return session;
  });
}

}  // namespace weir::graph
