#include "compiler/formats/saved_model/meta_graph.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/formats/proto/tensors.h"
#include "compiler/formats/suggestion.h"
#include "llvm/Support/FileSystem.h"

namespace weir::formats {
namespace {

constexpr std::string_view kInitSignature = "__saved_model_init_op";
constexpr std::string_view kInternalSignaturePrefix = "__saved_model_";

const proto::MetaGraph& PickByTags(const ParsedModel& file, const std::vector<std::string>& tags) {
  const auto& graphs = file.message->meta_graphs();
  if (graphs.size() == 1 && (tags.empty() || file.format != ProtoFormat::kSavedModel)) {
    return graphs[0];
  }

  std::set<std::string> wanted(tags.begin(), tags.end());
  if (wanted.empty()) wanted = {"serve"};
  std::vector<std::string> offered;
  for (const proto::MetaGraph& graph : graphs) {
    const auto& listed = graph.meta_info_def().tags();
    if (std::set<std::string>(listed.begin(), listed.end()) == wanted) return graph;
    offered.push_back(StrJoin(listed, ","));
  }
  const std::string given = StrJoin(wanted, ",");
  FailWith(StatusCode::kNotFound, "no graph has the tags '", given, "'",
           ExpectedOneOf(given, offered));
}

// A sparse or ragged tensor is offered as its components.
void AddTensors(const std::string& name, const proto::TensorInfo& info,
                std::vector<SignatureTensor>& tensors) {
  const std::optional<DType> dtype =
      info.dtype() == proto::DT_INVALID ? std::nullopt : std::optional(ToDType(info.dtype()));
  if (info.has_coo_sparse()) {
    const proto::TensorInfo::Sparse& sparse = info.coo_sparse();
    tensors.push_back({name + "/indices", sparse.indices_tensor_name(), DType::kInt64, {}});
    tensors.push_back({name + "/values", sparse.values_tensor_name(), dtype, {}});
    tensors.push_back({name + "/dense_shape", sparse.dense_shape_tensor_name(), DType::kInt64, {}});
  } else if (info.has_composite_tensor()) {
    for (int i = 0; i < info.composite_tensor().components_size(); ++i) {
      AddTensors(StrCat(name, "/", i), info.composite_tensor().components(i), tensors);
    }
  } else {
    const PartialShape shape =
        info.has_tensor_shape() ? ToPartialShape(info.tensor_shape()) : PartialShape();
    tensors.push_back({name, info.name(), dtype, shape.dims});
  }
}

std::vector<SignatureTensor> ToTensors(
    const google::protobuf::RepeatedPtrField<proto::SignatureDef::Entry>& entries) {
  std::vector<SignatureTensor> tensors;
  for (const proto::SignatureDef::Entry& entry : entries) {
    AddTensors(entry.key(), entry.value(), tensors);
  }
  std::ranges::sort(tensors, {}, &SignatureTensor::name);
  return tensors;
}

Asset ToAsset(const proto::AssetFile& file) {
  return {file.tensor_info().name(), "assets/" + file.filename()};
}

}  // namespace

MetaGraph::MetaGraph(const ParsedModel& file, ModelLocation location,
                     const std::vector<std::string>& tags, const ops::OpTable& table)
    : format_(file.format),
      location_(std::move(location)),
      message_(PickByTags(file, tags)),
      graph_({file.message, &message_.graph_def()}, table,
             message_.meta_info_def().stripped_op_list().op()) {}

std::vector<std::string> MetaGraph::tags() const {
  return {message_.meta_info_def().tags().begin(), message_.meta_info_def().tags().end()};
}

std::vector<Signature> MetaGraph::Signatures() const {
  std::vector<Signature> signatures;
  for (const proto::MetaGraph::SignatureEntry& entry : message_.signature_def()) {
    if (entry.key().starts_with(kInternalSignaturePrefix)) continue;
    signatures.push_back(
        {entry.key(), ToTensors(entry.value().inputs()), ToTensors(entry.value().outputs())});
  }
  std::ranges::sort(signatures, {}, &Signature::name);
  return signatures;
}

std::vector<std::string> MetaGraph::InitNodes() const {
  for (const proto::MetaGraph::SignatureEntry& entry : message_.signature_def()) {
    const auto& outputs = entry.value().outputs();
    if (entry.key() == kInitSignature && !outputs.empty()) return {outputs[0].value().name()};
  }

  std::vector<std::string_view> collections = {"saved_model_main_op", "legacy_init_op"};
  // A graph that was saved in training has no init op, but may still have tables.
  if (format_ == ProtoFormat::kMetaGraph) collections.emplace_back("table_initializer");
  for (const std::string_view collection : collections) {
    const auto& nodes = FindCollection(collection).node_list().value();
    if (!nodes.empty()) return {nodes.begin(), nodes.end()};
  }
  return {};
}

std::vector<Asset> MetaGraph::Assets() const {
  std::vector<Asset> assets;
  for (const proto::AssetFile& file : message_.asset_file_def()) assets.push_back(ToAsset(file));
  if (!assets.empty()) return assets;

  for (const google::protobuf::Any& any : FindCollection("saved_model_assets").any_list().value()) {
    proto::AssetFile file;
    Require(file.ParseFromString(any.value()), "its list of assets is damaged");
    assets.push_back(ToAsset(file));
  }
  return assets;
}

std::string MetaGraph::CheckpointPrefix() const {
  const bool saved_model = format_ == ProtoFormat::kSavedModel;
  std::string prefix = saved_model ? location_.VariablesPrefix() : location_.CheckpointPrefix();
  if (!llvm::sys::fs::exists(prefix + ".index")) {
    FailWith(StatusCode::kNotFound, "its weights are missing: there is no ", prefix, ".index; ",
             saved_model ? "copy the whole SavedModel folder, with its variables/"
                         : "keep the checkpoint's .index and .data files beside the .meta file");
  }
  return prefix;
}

const proto::Collection& MetaGraph::FindCollection(std::string_view name) const {
  for (const proto::MetaGraph::CollectionEntry& entry : message_.collection_def()) {
    if (entry.key() == name) return entry.value();
  }
  return proto::Collection::default_instance();
}

}  // namespace weir::formats
