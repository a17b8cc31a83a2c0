#include "tools/weir_translate/translations.h"

#include <vector>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/foreign_files.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/graphdef/export.h"
#include "compiler/formats/mlir_text.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/formats/saved_model/import.h"
#include "compiler/formats/saved_model/select.h"
#include "compiler/formats/tflite/reader.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/support/diagnostics.h"
#include "mlir/IR/Verifier.h"

namespace weir::translate {
namespace {

using formats::GraphEntry;

// Empty text has no parts.
std::vector<std::string> Split(llvm::StringRef text, char separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!text.empty()) text.split(parts, separator);
  return {parts.begin(), parts.end()};
}

DType ParseDType(const std::string& name) {
  proto::DataType type = proto::DT_INVALID;
  Require(proto::DataType_Parse(name, &type), "expected a dtype such as DT_FLOAT, not '", name,
          "'");
  return formats::ToDType(type);
}

PartialShape ParseShape(const std::string& text) {
  if (text == "*") return {};
  Dims dims;
  for (const std::string& size : Split(text, ',')) {
    int64_t& dim = dims.emplace_back(PartialShape::kUnknown);
    Require(size == "?" || (!llvm::StringRef(size).getAsInteger(10, dim) && dim >= -1),
            "expected a shape such as 1,?,3, not '", text, "'");
  }
  return {dims};
}

GraphEntry EntryOf(const GraphFlags& flags) {
  GraphEntry entry{.function = "main",
                   .targets = Split(flags.control_output_arrays, ','),
                   .prune = flags.prune_unused_nodes};
  for (const std::string& name : Split(flags.input_arrays, ','))
    entry.inputs.push_back({name, name});
  for (const std::string& name : Split(flags.output_arrays, ','))
    entry.outputs.push_back({name, name});

  const std::vector<std::string> types = Split(flags.input_data_types, ',');
  const std::vector<std::string> shapes = Split(flags.input_shapes, ':');
  for (const size_t count : {types.size(), shapes.size()}) {
    Require(count == 0 || count == entry.inputs.size(),
            "expected a dtype and a shape for each of the ", entry.inputs.size(),
            " input arrays, or for none");
  }
  for (auto [input, type] : llvm::zip(entry.inputs, types)) {
    if (!type.empty()) input.dtype = ParseDType(type);
  }
  for (auto [input, shape] : llvm::zip(entry.inputs, shapes)) input.shape = ParseShape(shape);
  return entry;
}

formats::MetaGraph OpenMetaGraph(const std::string& path, const std::vector<std::string>& tags) {
  const ModelLocation location = LocateModel(path).value();
  const auto file = formats::MappedFile::Open(location.file);
  return formats::WithContext(location.file, [&] {
    formats::RefuseForeignFile(file->contents());
    return formats::MetaGraph(formats::ParseModel(file->contents()), location, tags,
                              ops::BuiltinOps());
  });
}

std::string VerifyAndPrint(mlir::ModuleOp module) {
  ThrowIfError(CaptureDiagnostics(module.getContext(), [&] { return mlir::verify(module); }));
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, mlir::OpPrintingFlags().assumeVerified());
  return text;
}

}  // namespace

std::string GraphDefToMlir(const std::string& path, const GraphFlags& flags,
                           mlir::MLIRContext& context) {
  const GraphEntry entry = EntryOf(flags);
  const formats::MetaGraph model = OpenMetaGraph(path, {});
  return formats::WithContext(path, [&] {
    const mlir::OwningOpRef<mlir::ModuleOp> module =
        mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
    formats::GraphImporter(model.graph(), *module, {entry.function}).Import(entry);
    return VerifyAndPrint(*module);
  });
}

std::string SavedModelToMlir(const std::string& path, const std::string& tags,
                             const std::string& signatures, mlir::MLIRContext& context) {
  const formats::MetaGraph model = OpenMetaGraph(path, Split(tags, ','));
  return formats::WithContext(path, [&] {
    std::vector<std::string> names = Split(signatures, ',');
    if (names.empty()) {
      for (const Signature& signature : model.Signatures()) names.push_back(signature.name);
    }
    Require(!names.empty(), "it has no signatures; use --graphdef-to-mlir");

    std::vector<GraphEntry> entries;
    for (const std::string& name : names) {
      entries.push_back(formats::Select(model, {.signature = name}));
      entries.back().function = name;
    }
    return VerifyAndPrint(*formats::ImportMetaGraph(model, entries, context));
  });
}

std::string TfliteToMlir(const std::string& path, mlir::MLIRContext& context) {
  const auto mapped = formats::MappedFile::Open(path);
  return formats::WithContext(path, [&] {
    const tflite::File file(mapped->contents(), mapped);
    return VerifyAndPrint(*tflite::Read(file, file.Entries(), context));
  });
}

std::string MlirToGraphDef(const std::string& path, mlir::MLIRContext& context) {
  const auto file = formats::MappedFile::Open(path);
  return formats::WithContext(path, [&] {
    const mlir::OwningOpRef<mlir::ModuleOp> module =
        formats::ParseMlir(file->contents(), path, context);
    return formats::ExportGraphDef(*module, formats::Encoding::kText).value();
  });
}

}  // namespace weir::translate
