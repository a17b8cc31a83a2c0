#include "compiler/formats/proto/parse.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <string>

#include "compiler/formats/files/text_file.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "llvm/ADT/StringExtras.h"
#include "runtime/core/status.h"

namespace weir::formats {
namespace {

namespace pb = google::protobuf;

// As for the binary form.
constexpr int kDeepestNesting = 100;

struct LeadingField {
  std::string_view name;
  ProtoFormat format;
};

constexpr LeadingField kLeadingFields[] = {
    {"node", ProtoFormat::kGraphDef},
    {"library", ProtoFormat::kGraphDef},
    {"versions", ProtoFormat::kGraphDef},
    {"version", ProtoFormat::kGraphDef},
    {"meta_info_def", ProtoFormat::kMetaGraph},
    {"graph_def", ProtoFormat::kMetaGraph},
    {"saved_model_schema_version", ProtoFormat::kSavedModel},
    {"meta_graphs", ProtoFormat::kSavedModel},
};

class FirstError final : public pb::io::ErrorCollector {
 public:
  void RecordError(int line, pb::io::ColumnNumber column, std::string_view message) override {
    if (text.empty()) text = StrCat("line ", line + 1, ", column ", column + 1, ": ", message);
  }

  std::string text;
};

// Text spells out the message inside an Any. Only assets matter; the others are read as messages
// whose fields are all unknown.
class AnyTypes final : public pb::TextFormat::Finder {
 public:
  const pb::Descriptor* FindAnyType(const pb::Message& /*message*/, const std::string& /*prefix*/,
                                    const std::string& name) const override {
    return name == "tensorflow.AssetFileDef" ? proto::AssetFile::descriptor()
                                             : proto::MetaGraph::Saver::descriptor();
  }
};

// An arena makes a model's many small messages quick to build and to free.
std::shared_ptr<proto::SavedModel> NewModel() {
  const auto arena = std::make_shared<pb::Arena>();
  return {arena, pb::Arena::Create<proto::SavedModel>(arena.get())};
}

// The part of `model` that a file of `format` holds.
pb::Message& PartFor(ProtoFormat format, proto::SavedModel& model) {
  if (format == ProtoFormat::kSavedModel) return model;
  proto::MetaGraph& meta = *model.add_meta_graphs();
  if (format == ProtoFormat::kMetaGraph) return meta;
  return *meta.mutable_graph_def();
}

// One format's bytes often parse as another's, but then leave nonsense where op types belong.
bool HasNodes(const proto::SavedModel& model) {
  if (model.meta_graphs().empty()) return false;
  const auto& nodes = model.meta_graphs(0).graph_def().node();
  return !nodes.empty() && !nodes[0].op().empty() &&
         std::ranges::all_of(nodes[0].op(), llvm::isPrint);
}

std::optional<ProtoFormat> FormatOfText(llvm::StringRef text) {
  text = SkipComments(text, "#");
  const llvm::StringRef name = text.take_while([](char c) { return llvm::isAlpha(c) || c == '_'; });
  const llvm::StringRef after = SkipComments(text.drop_front(name.size()), "#");
  const auto* field =
      std::ranges::find(kLeadingFields, std::string_view(name), &LeadingField::name);
  if (field == std::end(kLeadingFields) || after.find_first_of("{:<") != 0) return std::nullopt;
  return field->format;
}

ParsedModel ParseText(std::string_view text, ProtoFormat format) {
  FirstError error;
  const AnyTypes any_types;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetFinder(&any_types);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kDeepestNesting);

  const std::shared_ptr<proto::SavedModel> model = NewModel();
  const bool parsed = parser.ParseFromString(text, &PartFor(format, *model));
  Require(parsed, "this text ", format, " is malformed at ", error.text);
  Require(!model->meta_graphs().empty(), "this SavedModel has no graph");
  return {format, model};
}

ParsedModel ParseBinary(std::string_view bytes) {
  constexpr char kSchemaVersionTag = '\x08';
  for (const ProtoFormat format :
       {ProtoFormat::kGraphDef, ProtoFormat::kMetaGraph, ProtoFormat::kSavedModel}) {
    if (bytes.starts_with(kSchemaVersionTag) && format != ProtoFormat::kSavedModel) continue;
    const std::shared_ptr<proto::SavedModel> model = NewModel();
    if (PartFor(format, *model).ParseFromString(bytes) && HasNodes(*model)) return {format, model};
  }

  const bool starts_well = bytes.find_first_of("\x08\x0a\x12") == 0 && !LooksLikeText(bytes);
  Require(!starts_well, "it starts like a TensorFlow model, but is cut short or damaged; ",
          "did its download finish?");
  Fail(
      "it is not a model; expected a SavedModel, a GraphDef, a .meta or .tflite file, or MLIR "
      "text");
}

}  // namespace

std::string_view ToString(ProtoFormat format) {
  if (format == ProtoFormat::kGraphDef) return "GraphDef";
  return format == ProtoFormat::kMetaGraph ? "MetaGraph" : "SavedModel";
}

ParsedModel ParseModel(std::string_view contents) {
  Require(contents.size() <= INT_MAX, "it is larger than the 2 GiB that a graph's file can be");
  const std::string_view text = WithoutByteOrderMark(contents);
  const std::optional<ProtoFormat> format = FormatOfText(text);
  return format ? ParseText(text, *format) : ParseBinary(contents);
}

std::string PrintAsText(const proto::Graph& graph) {
  std::string text;
  Require(pb::TextFormat::PrintToString(graph, &text), "the graph cannot be printed");
  return text;
}

}  // namespace weir::formats
