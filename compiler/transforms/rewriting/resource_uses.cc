#include "compiler/transforms/rewriting/resource_uses.h"

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/call_graph.h"

namespace weir {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using Uses = ResourceUses::Uses;

// A function that is called more deeply than this may do anything.
constexpr int kMaxCallDepth = 50;

// These only read the resources that they are given.
constexpr StringRef kReaders[] = {"LookupTableExportV2", "LookupTableFindV2", "LookupTableSizeV2",
                                  "ReadVariableOp",      "ResourceGather",    "ResourceGatherNd",
                                  "VarIsInitializedOp",  "VariableShape"};

// Each of these has a state of its own.
constexpr StringRef kGenerators[] = {"Multinomial",   "RandomShuffle",    "RandomStandardNormal",
                                     "RandomUniform", "RandomUniformInt", "TruncatedNormal"};

// These must not be folded or dropped, but need no place in any order.
constexpr StringRef kUnordered[] = {"AllToAll",
                                    "CrossReplicaSum",
                                    "TPUCompilationResult",
                                    "TPUCompileSucceededAssert",
                                    "TPUPartitionedInputV2",
                                    "TPUPartitionedOutputV2",
                                    "TPUReplicatedInput",
                                    "TPUReplicatedOutput",
                                    "VarHandleOp",
                                    "XlaReplicaId",
                                    "XlaSharding",
                                    "_TPUCompileMlir",
                                    "_XlaCompileMlirPlaceholderProgramKey"};

// The value that `result` always equals, or null.
Value PassedOn(mlir::OpResult result) {
  Operation* op = result.getOwner();
  const unsigned index = result.getResultNumber();
  const StringRef type = tf::OpType(op);
  if (type == "Identity" || type == "IdentityN") return op->getOperand(index);
  if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) {
    mlir::Block& body = loop.getBody().front();
    return body.back().getOperand(index) == body.getArgument(index) ? op->getOperand(index)
                                                                    : nullptr;
  }
  if (llvm::isa<tf_executor::IslandOp, tf_executor::GraphOp, tf_device::LaunchOp,
                tf_device::ClusterOp>(op)) {
    return op->getRegion(0).front().back().getOperand(index);
  }
  return {};
}

Value OriginOf(Value value) {
  while (const auto result = llvm::dyn_cast<mlir::OpResult>(value)) {
    const Value source = PassedOn(result);
    if (!source) break;
    value = source;
  }
  return value;
}

bool IsPrivateParameter(Value value) {
  auto function = llvm::dyn_cast<FuncOp>(value.getParentBlock()->getParentOp());
  return llvm::isa<mlir::BlockArgument>(value) && function && !function.isPublic();
}

ResourceId IdOfName(mlir::MLIRContext* context, const llvm::Twine& name) {
  return mlir::StringAttr::get(context, name).getAsOpaquePointer();
}

ResourceId IdOfVariable(Operation* maker) {
  const auto name = maker->getAttrOfType<mlir::StringAttr>("shared_name");
  // Without a name, a variable goes by that of its node, and copies of a node share it.
  if (!name || name.empty()) return nullptr;
  return IdOfName(maker->getContext(), "variable " + name.getValue());
}

ResourceId IdOfArgument(mlir::BlockArgument argument) {
  Operation* owner = argument.getOwner()->getParentOp();
  if (llvm::isa<tf_device::ReplicateOp>(owner)) return argument.getAsOpaquePointer();
  auto function = llvm::dyn_cast<FuncOp>(owner);
  if (!function || !argument.getOwner()->isEntryBlock()) return nullptr;
  const mlir::Attribute id =
      function.getArgAttr(argument.getArgNumber(), "tf._resource_arg_unique_id");
  return id ? id.getAsOpaquePointer() : argument.getAsOpaquePointer();
}

void Note(Uses& uses, ResourceId id, ResourceUse use) {
  ResourceUse& known = uses[id];
  known = {.writes = known.writes || use.writes, .is_channel = use.is_channel};
}

// Notes the state that an op has for its kind. Returns whether it has any.
bool NoteHiddenState(Operation* op, Uses& uses) {
  const StringRef type = tf::OpType(op);
  mlir::MLIRContext* context = op->getContext();
  if (type.starts_with("TPUExecute")) {
    Note(uses, IdOfName(context, "execution"), {.writes = true});
  } else if (type == "_XlaHostComputeMlir") {
    Note(uses, IdOfName(context, "host computation"), {.writes = true});
  } else if (llvm::is_contained(kGenerators, type)) {
    Note(uses, op, {.writes = true});
  } else if (type.starts_with("_XlaRecvAtHost") || type.starts_with("_XlaSendFromHost") ||
             type == "XlaSendToHost") {
    const auto key = op->getAttrOfType<mlir::StringAttr>("key");
    Note(uses, IdOfName(context, type + " " + (key ? key.getValue() : "")),
         {.writes = true, .is_channel = true});
  } else {
    return false;
  }
  return true;
}

}  // namespace

ResourceId ResourceOf(Value handle) {
  handle = OriginOf(handle);
  if (const auto argument = llvm::dyn_cast<mlir::BlockArgument>(handle)) {
    return IdOfArgument(argument);
  }
  Operation* maker = tf::DefinedBy(handle, "VarHandleOp");
  return maker != nullptr ? IdOfVariable(maker) : nullptr;
}

// Returns whether there are any.
bool ResourceUses::AddHandles(Operation* op, Uses& uses) const {
  const bool writes = !llvm::is_contained(kReaders, tf::OpType(op));
  bool found = false;
  for (const Value operand : op->getOperands()) {
    if (!tf_type::IsResource(operand.getType())) continue;
    const bool may_alias = !symbols_ && IsPrivateParameter(OriginOf(operand));
    Note(uses, may_alias ? nullptr : ResourceOf(operand), {.writes = writes});
    found = true;
  }
  return found;
}

// NOLINTBEGIN(misc-no-recursion): at most kMaxCallDepth deep.
Uses ResourceUses::Of(Operation* op) {
  Uses uses;
  op->walk<mlir::WalkOrder::PreOrder>([&](Operation* inner) {
    const auto is_stateless = inner->getAttrOfType<mlir::BoolAttr>("is_stateless");
    if (is_stateless && is_stateless.getValue()) return mlir::WalkResult::skip();
    Add(inner, uses);
    return mlir::WalkResult::advance();
  });
  return uses;
}

void ResourceUses::Add(Operation* op, Uses& uses) {
  // Their regions run side by side, so no one order of the ops inside describes them.
  if (llvm::isa<tf_device::ReplicateOp, tf_device::ParallelExecuteOp>(op)) {
    Note(uses, nullptr, {.writes = true});
  }
  if (op->hasTrait<mlir::OpTrait::HasRecursiveMemoryEffects>() ||
      op->hasTrait<mlir::OpTrait::IsTerminator>() ||
      llvm::isa<FuncOp, tf_executor::GraphOp, tf_executor::IslandOp>(op) ||
      llvm::is_contained(kUnordered, tf::OpType(op)) || mlir::isMemoryEffectFree(op)) {
    return;
  }

  const bool has_handles = AddHandles(op, uses);
  if (llvm::isa<mlir::CallOpInterface, tf::IfOp, tf::CaseOp, tf::WhileOp>(op)) {
    AddCallees(op, uses);
    // Control flow that calls itself stateful is believed, though no reason for it shows.
    if (uses.empty() && !llvm::isa<mlir::CallOpInterface>(op))
      Note(uses, nullptr, {.writes = true});
  } else if (!NoteHiddenState(op, uses) && (!has_handles || tf::DefinitionOf(op) == nullptr)) {
    Note(uses, nullptr, {.writes = true});
  }
}

void ResourceUses::AddCallees(Operation* op, Uses& uses) {
  if (!symbols_ || depth_ > kMaxCallDepth) return Note(uses, nullptr, {.writes = true});

  Uses anything;
  Note(anything, nullptr, {.writes = true});
  for (FuncOp callee : CalleesOf(op, *symbols_)) {
    // While a function is being looked into, a call of it may do anything.
    if (functions_.try_emplace(callee, anything).second && !callee.isExternal()) {
      ++depth_;
      Uses inner = Of(callee);
      --depth_;
      llvm::DenseSet<ResourceId> arguments;
      for (const mlir::BlockArgument argument : callee.getArguments()) {
        arguments.insert(IdOfArgument(argument));
      }
      inner.remove_if([&](const auto& entry) { return arguments.contains(entry.first); });
      functions_[callee] = std::move(inner);
    }
    for (const auto& [id, use] : functions_[callee]) Note(uses, id, use);
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace weir
