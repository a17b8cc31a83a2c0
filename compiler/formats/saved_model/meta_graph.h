// One graph of a model, with its signatures, its initialisers and the place of its checkpoint. A
// bare GraphDef is a meta graph that has none of those.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_META_GRAPH_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_META_GRAPH_H_

#include <memory>
#include <string>
#include <vector>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/model_files.h"
#include "compiler/formats/proto/parse.h"
#include "compiler/formats/signature.h"

namespace weir::formats {

struct Asset {
  // The tensor to feed with `path`, which is relative to the model's folder.
  std::string tensor;
  std::string path;
};

// Errors are thrown as a Failure.
class MetaGraph {
 public:
  // Without `tags`, takes the only graph, or else the one tagged "serve".
  MetaGraph(const ParsedModel& file, ModelLocation location, const std::vector<std::string>& tags,
            const ops::OpTable& table);

  ProtoFormat format() const { return format_; }
  const proto::MetaGraph& message() const { return message_; }
  const Graph& graph() const { return graph_; }
  std::vector<std::string> tags() const;

  // In order of their names, as are their inputs and outputs.
  std::vector<Signature> Signatures() const;

  // The nodes that must run once before anything else.
  std::vector<std::string> InitNodes() const;
  std::vector<Asset> Assets() const;

  // Empty if the graph has no saver.
  const std::string& restore_op() const { return message_.saver_def().restore_op_name(); }
  // Fails, saying what is missing, if no checkpoint is there.
  std::string CheckpointPrefix() const;

 private:
  const proto::Collection& FindCollection(std::string_view name) const;

  ProtoFormat format_;
  ModelLocation location_;
  // Kept alive by `graph_`.
  const proto::MetaGraph& message_;
  Graph graph_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_META_GRAPH_H_
