#include "compiler/formats/graph_model.h"

#include <utility>

#include "compiler/formats/saved_model/import.h"
#include "compiler/formats/saved_model/saved_state.h"
#include "compiler/formats/saved_model/select.h"
#include "compiler/formats/variable_pipeline.h"

namespace weir::formats {
namespace {

class GraphModel final : public Model {
 public:
  GraphModel(MetaGraph meta_graph, std::string path, mlir::MLIRContext& context)
      : Model(std::move(path)), meta_graph_(std::move(meta_graph)), context_(context) {}

 private:
  ModelSummary SummarizeOrThrow() const override {
    ModelSummary summary{.format = std::string(ToString(meta_graph_.format())),
                         .tags = meta_graph_.tags(),
                         .signatures = meta_graph_.Signatures()};
    if (summary.signatures.empty()) summary.signatures = {LikelySignature(meta_graph_.graph())};

    const proto::Graph& graph = *meta_graph_.graph().message();
    for (const proto::Node& node : graph.node()) ++summary.op_counts[node.op()];
    for (const proto::Function& function : graph.library().function()) {
      for (const proto::Node& node : function.node_def()) ++summary.op_counts[node.op()];
    }
    return summary;
  }

  mlir::OwningOpRef<mlir::ModuleOp> ImportOrThrow(const Selection& selection) const override {
    return ImportTogetherOrThrow({&selection, 1});
  }

  mlir::OwningOpRef<mlir::ModuleOp> ImportTogetherOrThrow(
      std::span<const Selection> selections) const override {
    Require(!selections.empty(), "nothing is selected");
    std::vector<GraphEntry> entries;
    for (const Selection& selection : selections) {
      entries.push_back(Select(meta_graph_, selection));
      entries.back().function = FunctionName(entries.size() - 1);
    }
    mlir::OwningOpRef<mlir::ModuleOp> module =
        ImportMetaGraph(meta_graph_, entries, context_, selections.front().checkpoint);
    ThrowIfError(FreezeVariables(*module));
    return module;
  }

  std::optional<CheckpointLayout> LayoutOrThrow(const std::string& checkpoint) const override {
    return SavedState(meta_graph_, checkpoint).Layout();
  }

  MetaGraph meta_graph_;
  mlir::MLIRContext& context_;
};

}  // namespace

std::unique_ptr<Model> OpenGraphModel(std::string_view contents, const ModelLocation& location,
                                      const std::vector<std::string>& tags,
                                      mlir::MLIRContext& context, const ops::OpTable& ops) {
  return std::make_unique<GraphModel>(MetaGraph(ParseModel(contents), location, tags, ops),
                                      location.file, context);
}

}  // namespace weir::formats
