#include "compiler/formats/model.h"

#include "compiler/formats/checkpoint/sorted_table.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/foreign_files.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/graph_model.h"
#include "compiler/formats/lite_model.h"
#include "compiler/formats/mlir_model.h"
#include "compiler/formats/mlir_text.h"
#include "compiler/formats/model_files.h"
#include "compiler/formats/tflite/file.h"

namespace weir {
namespace {

std::unique_ptr<Model> OpenUnpacked(const std::string& path, const std::vector<std::string>& tags,
                                    mlir::MLIRContext& context, const ops::OpTable& ops) {
  const ModelLocation location = LocateModel(path).value();
  const auto file = formats::MappedFile::Open(location.file);
  const std::string_view contents = file->contents();
  return formats::WithContext(location.file, [&] {
    if (tflite::LooksLikeTflite(contents)) {
      return formats::OpenLiteModel(file, location.file, context);
    }
    formats::RefuseForeignFile(contents);
    Require(!formats::LooksLikeSortedTable(contents),
            "it is a checkpoint, which holds weights but no graph; open its .meta file or its "
            "SavedModel");
    if (formats::LooksLikeMlir(contents)) {
      return formats::OpenMlirModel(contents, location.file, context);
    }
    return formats::OpenGraphModel(contents, location, tags, context, ops);
  });
}

}  // namespace

Result<std::unique_ptr<Model>> Model::Open(const std::string& path,
                                           const std::vector<std::string>& tags,
                                           mlir::MLIRContext& context, const ops::OpTable& ops) {
  return Capture([&] {
    const UnpackedModel source(path);
    std::unique_ptr<Model> model =
        source.Read([&] { return OpenUnpacked(source.path(), tags, context, ops); });
    model->source_ = source;
    return model;
  });
}

template <typename Body>
auto Model::Reading(const Body& body) const {
  const auto read = [&] { return formats::WithContext(path_, body); };
  return Capture([&] { return source_ ? source_->Read(read) : read(); });
}

Result<ModelSummary> Model::Summarize() const {
  return Reading([&] { return SummarizeOrThrow(); });
}

Result<mlir::OwningOpRef<mlir::ModuleOp>> Model::Import(const Selection& selection) const {
  return Reading([&] {
    Require(selection.checkpoint.empty() || LayoutOrThrow(selection.checkpoint).has_value(),
            "a model of this format takes a checkpoint only when it is run");
    return ImportOrThrow(selection);
  });
}

Result<mlir::OwningOpRef<mlir::ModuleOp>> Model::ImportTogether(
    std::span<const Selection> selections) const {
  if (selections.size() == 1) return Import(selections.front());
  return Reading([&] { return ImportTogetherOrThrow(selections); });
}

mlir::OwningOpRef<mlir::ModuleOp> Model::ImportTogetherOrThrow(
    std::span<const Selection> /*selections*/) const {
  Unsupported("a model of this format is converted one signature at a time; choose one");
}

std::string Model::FunctionName(size_t selection) {
  return selection == 0 ? "main" : StrCat("main_", selection);
}

Result<std::optional<formats::CheckpointLayout>> Model::Layout(
    const std::string& checkpoint) const {
  return Reading([&] { return LayoutOrThrow(checkpoint); });
}

}  // namespace weir
