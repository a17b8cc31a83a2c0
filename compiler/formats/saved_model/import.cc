#include "compiler/formats/saved_model/import.h"

#include <string>
#include <vector>

#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/saved_model/saved_state.h"
#include "compiler/formats/variable_pipeline.h"
#include "compiler/support/diagnostics.h"
#include "mlir/IR/Verifier.h"

namespace weir::formats {
namespace {

using mlir::func::FuncOp;

constexpr char kInitFunction[] = "__weir_init_op";
constexpr char kRestoreFunction[] = "__weir_restore_tables";
constexpr char kHandlesFunction[] = "__weir_saved_tables";

mlir::ArrayAttr ListOf(mlir::MLIRContext* context, llvm::StringRef name) {
  return mlir::Builder(context).getStrArrayAttr(name);
}

void Export(FuncOp function) {
  function->setAttr(tf_saved_model::kExportedNames,
                    ListOf(function.getContext(), function.getName()));
}

void ExportEntry(const GraphEntry& entry, FuncOp function) {
  Export(function);
  const auto paths = [&](const std::vector<GraphEntry::Port>& ports) {
    return llvm::map_to_vector(ports, [&](const GraphEntry::Port& port) {
      const mlir::NamedAttribute path(tf_saved_model::kIndexPath,
                                      ListOf(function.getContext(), port.name));
      return mlir::DictionaryAttr::get(function.getContext(), path);
    });
  };
  function.setAllArgAttrs(paths(entry.inputs));
  function.setAllResultAttrs(paths(entry.outputs));
}

// Null if the model has none.
FuncOp ImportInitOp(const MetaGraph& model, GraphImporter& importer) {
  GraphEntry entry{.function = kInitFunction, .targets = model.InitNodes()};
  if (entry.targets.empty()) return nullptr;

  std::map<std::string, std::string> paths;
  for (const Asset& asset : model.Assets()) {
    if (model.graph().nodes().Find(asset.tensor)) paths.emplace(asset.tensor, asset.path);
  }
  for (const auto& [tensor, path] : paths) {
    entry.inputs.push_back({tensor, tensor, DType::kString, {Dims()}});
  }

  FuncOp function = importer.Import(entry);
  function->removeAttr("tf.entry_function");
  mlir::OpBuilder builder(function);
  for (const auto& [index, asset] : llvm::enumerate(paths)) {
    const mlir::StringAttr symbol = builder.getStringAttr(StrCat("__weir_asset", index));
    builder.create<tf_saved_model::AssetOp>(mlir::NameLoc::get(builder.getStringAttr(asset.first)),
                                            symbol, builder.getStringAttr(asset.second));
    function.setArgAttr(index, tf_saved_model::kBoundInput, mlir::FlatSymbolRefAttr::get(symbol));
  }
  return function;
}

// A private function that returns the handle of each saved table.
FuncOp ImportTableHandles(const RestorePlan& plan, GraphImporter& importer) {
  GraphEntry entry{.function = kHandlesFunction};
  for (const SavedTable& table : plan.tables) entry.outputs.push_back({table.handle, table.handle});
  FuncOp function = importer.Import(entry);
  function->removeAttr("tf.entry_function");
  function.setPrivate();
  return function;
}

void AddInitializers(mlir::ModuleOp module, FuncOp restore, FuncOp init) {
  auto builder = mlir::OpBuilder::atBlockBegin(module.getBody());
  llvm::SmallVector<mlir::Attribute> symbols;
  for (auto [function, type] : {std::pair(restore, "restore_op"), std::pair(init, "init_op")}) {
    if (!function) continue;
    Export(function);
    function->setAttr(tf_saved_model::kInitializerType, builder.getStringAttr(type));
    symbols.push_back(mlir::FlatSymbolRefAttr::get(function));
  }
  if (symbols.empty()) return;
  builder.create<tf_saved_model::SessionInitializerOp>(module.getLoc(),
                                                       builder.getArrayAttr(symbols));
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> ImportMetaGraph(const MetaGraph& model,
                                                  std::span<const GraphEntry> entries,
                                                  mlir::MLIRContext& context,
                                                  const std::string& checkpoint) {
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  llvm::StringSet<> reserved = {"init", kInitFunction, kRestoreFunction, kHandlesFunction};
  for (const GraphEntry& entry : entries) reserved.insert(entry.function);
  GraphImporter importer(model.graph(), *module, std::move(reserved));

  std::vector<FuncOp> functions;
  for (const GraphEntry& entry : entries) functions.push_back(importer.Import(entry));
  const FuncOp init = WithContext("the init op", [&] { return ImportInitOp(model, importer); });
  SavedState state(model, checkpoint);
  const FuncOp handles =
      state.plan().tables.empty() ? nullptr : ImportTableHandles(state.plan(), importer);

  ThrowIfError(CaptureDiagnostics(&context, [&] { return mlir::verify(*module); }));
  ThrowIfError(ConvertReferenceVariables(*module));

  for (const auto [entry, function] : llvm::zip(entries, functions)) ExportEntry(entry, function);
  AddInitializers(*module, handles ? state.RestoreTables(kRestoreFunction, handles) : nullptr,
                  init);
  if (!state.plan().variables.empty()) {
    LiftVariables(*module, std::bind_front(&SavedState::ReadVariable, &state));
  }
  module.get()->setAttr(tf_saved_model::kSemantics, mlir::UnitAttr::get(&context));
  return module;
}

}  // namespace weir::formats
