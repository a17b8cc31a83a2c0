#include "compiler/graph/library.h"

#include <algorithm>
#include <utility>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/graph/graph_only_ops.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::graph {
namespace {

// Each has a space before and after it.
constexpr std::string_view kOtherTensorFlowOps =
#include "compiler/graph/other_tensorflow_ops.inc"
    ;

const ops::OpDef* FindOp(std::string_view name) {
  const ops::OpDef* definition = GraphOnlyOps().Find(name);
  return definition != nullptr ? definition : ops::BuiltinOps().Find(name);
}

}  // namespace

const std::string& NameOf(const proto::Function& function) { return function.signature().name(); }

std::vector<const ops::OpDef*> AllOps() {
  std::vector<const ops::OpDef*> all = GraphOnlyOps().All();
  for (const ops::OpDef* definition : ops::BuiltinOps().All()) {
    if (FindOp(definition->name()) == definition) all.push_back(definition);
  }
  std::ranges::sort(all, {}, &ops::OpDef::name);
  return all;
}

bool IsTensorFlowOp(std::string_view name) {
  return FindOp(name) != nullptr ||
         kOtherTensorFlowOps.find(StrCat(' ', name, ' ')) != std::string_view::npos;
}

void Library::Add(FunctionRef function) {
  const std::string name = NameOf(*function);
  Require(!name.empty(), "a function has no name");
  Require(FindOp(name) == nullptr, "cannot add function '", name, "': an op has that name");
  if (const FunctionRef present = FindFunction(name)) {
    Require(present == function || present->SerializeAsString() == function->SerializeAsString(),
            "cannot add function '", name, "': a different function has that name");
    return;
  }

  const proto::OpSignature& signature = function->signature();
  OpType type = {.signature = std::make_shared<ops::Signature>(formats::ToSignature(signature)),
                 .is_stateful = signature.is_stateful()};
  functions_[name] = {std::move(function), std::move(type)};
}

void Library::Remove(std::string_view name) {
  Require(functions_.erase(std::string(name)) > 0, "there is no function '", name, "' to remove");
  gradients_.erase(std::string(name));
}

void Library::SetGradient(const std::string& function, const std::string& gradient) {
  const std::string& present = gradients_.emplace(function, gradient).first->second;
  Require(present == gradient, "function '", function, "' already has the gradient '", present,
          "'");
}

FunctionRef Library::FindFunction(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second.function;
}

std::string Library::FindGradient(const std::string& function) const {
  const auto found = gradients_.find(function);
  return found == gradients_.end() ? "" : found->second;
}

std::vector<FunctionRef> Library::functions() const {
  std::vector<FunctionRef> all;
  for (const auto& [name, entry] : functions_) all.push_back(entry.function);
  return all;
}

OpType Library::Find(std::string_view op) const {
  if (const ops::OpDef* definition = FindOp(op)) {
    // The table is never destroyed, so the pointer needs no owner.
    return {
        definition, {std::shared_ptr<void>(), &definition->signature()}, definition->is_stateful()};
  }
  const auto found = functions_.find(op);
  return found == functions_.end() ? OpType{.is_stateful = true} : found->second.type;
}

OpType Library::Get(std::string_view op) const {
  OpType type = Find(op);
  if (type.signature != nullptr) return type;
  if (IsTensorFlowOp(op)) Unsupported("the op ", op, " is not supported");
  FailWith(StatusCode::kNotFound, "Op type not registered '", op, "'");
}

}  // namespace weir::graph
