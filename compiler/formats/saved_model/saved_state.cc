#include "compiler/formats/saved_model/saved_state.h"

#include <map>
#include <string>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/formats/files/error_context.h"
#include "llvm/ADT/MapVector.h"

namespace weir::formats {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;
using tf_saved_model::GlobalTensorOp;

std::string NameOfVariable(Operation* handle) {
  const auto text = [&](llvm::StringRef name) {
    auto attribute = handle->getAttrOfType<mlir::StringAttr>(name);
    return attribute ? attribute.getValue() : "";
  };
  return VariableName(text("container"), text("shared_name"));
}

// Erases a VarHandleOp, and its island too unless a control edge needs that.
void ReplaceHandle(Operation* handle, mlir::Value argument) {
  auto island = llvm::cast<tf_executor::IslandOp>(handle->getParentOp());
  handle->replaceAllUsesWith(mlir::ValueRange(argument));
  handle->erase();
  if (island.getControlInputs().empty() && island.getControl().use_empty()) {
    island.getOutputs().front().replaceAllUsesWith(argument);
    island.erase();
  } else {
    island.getOutputs().front().setType(argument.getType());
  }
}

// Gives `function` one bound input for each global tensor of which it makes handles.
void BindInputs(FuncOp function,
                const llvm::MapVector<Operation*, std::vector<Operation*>>& handles_of_globals) {
  llvm::SmallVector<mlir::DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  mlir::Builder builder(function);
  for (const auto& [op, handles] : handles_of_globals) {
    auto global = llvm::cast<GlobalTensorOp>(op);
    const mlir::Value argument =
        function.front().addArgument(handles.front()->getResult(0).getType(), global.getLoc());
    attributes.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
        tf_saved_model::kBoundInput, mlir::FlatSymbolRefAttr::get(global.getSymNameAttr()))));
    for (Operation* handle : handles) ReplaceHandle(handle, argument);
  }
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(), function.getResultTypes()));
  function.setAllArgAttrs(attributes);
}

}  // namespace

void LiftVariables(mlir::ModuleOp module, VariableValues value_of) {
  std::vector<Operation*> handles;
  module.walk([&](Operation* op) {
    if (tf::OpType(op) == "VarHandleOp") handles.push_back(op);
  });

  mlir::SymbolTable symbols(module);
  mlir::OpBuilder builder(module.getContext());
  const auto first_function = module.begin();
  std::map<std::string, GlobalTensorOp> globals;
  llvm::MapVector<Operation*, llvm::MapVector<Operation*, std::vector<Operation*>>> to_bind;
  for (Operation* handle : handles) {
    const std::string name = NameOfVariable(handle);
    const mlir::TensorType type = tf_type::SubtypeOf(handle->getResult(0).getType());
    GlobalTensorOp& global = globals[name];
    if (!global) {
      const std::optional<Tensor> value = WithContext(StrCat("variable '", name, "'"), [&] {
        return value_of(name, tf::DTypeOf(type).value_or(DType::kInvalid), tf::ShapeOf(type));
      });
      if (!value) continue;
      global = builder.create<GlobalTensorOp>(handle->getLoc(), name,
                                              tf::ToAttribute(*value, module.getContext()), type,
                                              /*is_mutable=*/true);
      symbols.insert(global, first_function);
    }

    auto function = handle->getParentOfType<FuncOp>();
    if (function.isPublic() && type == global.getType()) {
      to_bind[function][global].push_back(handle);
    } else {
      handle->setAttr("container", builder.getStringAttr(""));
      handle->setAttr("shared_name", global.getSymNameAttr());
    }
  }
  for (const auto& [function, bindings] : to_bind)
    BindInputs(llvm::cast<FuncOp>(function), bindings);
}

SavedState::SavedState(const MetaGraph& model, const std::string& checkpoint) : model_(model) {
  if (!model.restore_op().empty()) {
    plan_ = WithContext("the restore op",
                        [&] { return PlanRestore(model.graph(), model.restore_op()); });
  }
  if (checkpoint.empty()) return;

  prefix_ = FindCheckpoint(checkpoint);
  checkpoint_.emplace(prefix_);
  PlanVariablesByName();
  Require(!plan_.variables.empty() || !plan_.tables.empty(), "it has no variable that ", prefix_,
          " holds; are its weights constants?");
}

void SavedState::PlanVariablesByName() {
  for (const proto::Node& node : model_.graph().message()->node()) {
    if (node.op() != "VarHandleOp" && node.op() != "VariableV2" && node.op() != "Variable")
      continue;
    const std::string name = ResourceNameOf(node);
    if (checkpoint_->Has(name)) plan_.variables.try_emplace(name, SavedTensor{.key = name});
  }
}

CheckpointLayout SavedState::Layout() const {
  CheckpointLayout layout = {.prefix = prefix_};
  if (prefix_.empty() && (!plan_.variables.empty() || !plan_.tables.empty())) {
    layout.prefix = model_.CheckpointPrefix();
  }
  for (const auto& [name, saved] : plan_.variables) {
    if (saved) layout.variables.emplace(name, *saved);
  }
  const NodeGraph& nodes = model_.graph().nodes();
  for (const SavedTable& table : plan_.tables) {
    layout.tables[ResourceNameOf(nodes[nodes.Resolve(table.handle).node])] = {table.keys,
                                                                              table.values};
  }
  return layout;
}

FuncOp SavedState::RestoreTables(llvm::StringRef name, FuncOp handles) {
  mlir::OpBuilder builder(handles);
  auto function = builder.create<FuncOp>(handles.getLoc(), name, builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  Operation* call =
      tf::CreateOp(builder, handles.getLoc(), "StatefulPartitionedCall", handles.getResultTypes(),
                   {}, {{"f", mlir::FlatSymbolRefAttr::get(handles)}});

  for (const auto [table, handle] : llvm::zip(plan_.tables, call->getResults())) {
    const mlir::Location location = mlir::NameLoc::get(builder.getStringAttr(table.handle));
    const auto constant = [&](const SavedTensor& saved) -> mlir::Value {
      return builder.create<tf::ConstOp>(location,
                                         tf::ToAttribute(Read(saved), builder.getContext()));
    };
    tf::CreateOp(builder, location, table.import_op, {},
                 {handle, constant(table.keys), constant(table.values)});
  }
  builder.create<mlir::func::ReturnOp>(handles.getLoc());
  return function;
}

Tensor SavedState::Read(const SavedTensor& saved) {
  if (!checkpoint_) checkpoint_.emplace(model_.CheckpointPrefix());
  return checkpoint_->Read(saved.key, saved.slice);
}

std::optional<Tensor> SavedState::ReadVariable(const std::string& name, DType dtype,
                                               const PartialShape& shape) {
  const auto planned = plan_.variables.find(name);
  if (planned == plan_.variables.end()) return std::nullopt;
  const std::optional<SavedTensor>& saved = planned->second;
  if (!saved) Unsupported("its value is not copied straight from the checkpoint");
  Tensor value = Read(*saved);
  if (saved->reshaped && shape.fully_known()) value = value.Reshaped(*shape.dims);
  Require(value.dtype() == dtype && shape.Admits(value.shape()), "the checkpoint has ", value,
          " where the graph expects ", dtype, shape);
  return value;
}

}  // namespace weir::formats
