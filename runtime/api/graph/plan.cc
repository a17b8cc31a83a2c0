#include "runtime/api/graph/plan.h"

#include <map>
#include <optional>
#include <utility>

#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/driver/model_source.h"
#include "compiler/formats/graphdef/import.h"
#include "compiler/formats/saved_model/saved_state.h"
#include "compiler/formats/variable_pipeline.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/support/diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "runtime/api/cache/model_cache.h"
#include "runtime/api/inputs.h"
#include "runtime/core/float_mode.h"
#include "runtime/kernels/state/variable.h"

namespace weir::graph {
namespace {

// While `value` is held, an update has to copy it first. So the address of the elements tells
// whether the variable has changed.
struct FrozenVariable {
  bool has_changed() const {
    const Result<Tensor> current = Capture([&] { return variable->Read(); });
    return !current.ok() || current->data() != value.data() || current->shape() != value.shape();
  }

  std::shared_ptr<const kernels::Variable> variable;
  Tensor value;
};

formats::GraphEntry EntryFor(const PlanRequest& request) {
  formats::GraphEntry entry = {.function = driver::kMainFunction, .targets = request.targets};
  for (const TensorDescription& feed : request.feeds) {
    entry.inputs.push_back({feed.name, feed.name, feed.dtype, {feed.shape}});
  }
  for (const std::string& fetch : request.fetches) entry.outputs.push_back({fetch, fetch});
  return entry;
}

// Its references are needed only for the one import, while the plan is made.
class GraphSource final : public driver::ModelSource {
 public:
  GraphSource(const PlanRequest& request, const ResourceStore& resources,
              const Plan::MayFreeze& may_freeze)
      : request_(request), resources_(resources), may_freeze_(may_freeze) {}

  mlir::OwningOpRef<mlir::ModuleOp> Import(mlir::MLIRContext& context) override {
    const formats::Graph graph(request_.graph, ops::BuiltinOps());
    mlir::OwningOpRef<mlir::ModuleOp> module =
        mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
    formats::GraphImporter(graph, *module, {driver::kMainFunction, driver::kInitFunction})
        .Import(EntryFor(request_));
    ThrowIfError(CaptureDiagnostics(&context, [&] { return mlir::verify(*module); }));
    ThrowIfError(formats::ConvertReferenceVariables(*module));

    // A handle that is fed could write to any variable.
    const auto is_object = [](const TensorDescription& feed) {
      return feed.dtype == DType::kResource || feed.dtype == DType::kVariant;
    };
    if (llvm::none_of(request_.feeds, is_object)) Freeze(*module);
    return module;
  }

  const std::map<std::string, FrozenVariable>& frozen() const { return frozen_; }

 private:
  std::optional<Tensor> ValueOf(const std::string& name, DType dtype, const PartialShape& shape) {
    const auto variable = std::dynamic_pointer_cast<kernels::Variable>(resources_.Find({"", name}));
    if (variable == nullptr || !variable->initialized() || !may_freeze_(name)) return std::nullopt;
    Tensor value = variable->Read();
    if (!IsPlainData(dtype) || value.dtype() != dtype || !shape.Admits(value.shape()))
      return std::nullopt;
    frozen_[name] = {variable, value};
    return value;
  }

  void Freeze(mlir::ModuleOp module) {
    // A global tensor whose name is taken would get another, and so lose its variable.
    const mlir::SymbolTable functions(module);
    formats::LiftVariables(
        module, [&](const std::string& name, DType dtype, const PartialShape& shape) {
          const bool is_taken = name == driver::kInitFunction || functions.lookup(name) != nullptr;
          return is_taken ? std::nullopt : ValueOf(name, dtype, shape);
        });
    if (frozen_.empty()) return;
    module->setAttr(tf_saved_model::kSemantics, mlir::UnitAttr::get(module.getContext()));
    ThrowIfError(formats::FreezeVariables(module));

    // This would give the variables that stay mutable the values that they have already.
    mlir::Operation* init = module.lookupSymbol(driver::kInitFunction);
    if (init == nullptr) return;
    init->walk([&](mlir::Operation* op) {
      if (auto name = op->getAttrOfType<mlir::StringAttr>("shared_name")) frozen_.erase(name.str());
    });
    init->erase();
  }

  const PlanRequest& request_;
  const ResourceStore& resources_;
  const Plan::MayFreeze& may_freeze_;
  std::map<std::string, FrozenVariable> frozen_;
};

SessionOptions OptionsFor(const PlanRequest& request, SessionOptions options) {
  // The reference engine does not report to a profiler.
  if (request.is_traced) options.engine = Engine::kCompiled;
  return options;
}

}  // namespace

struct Plan::State {
  State(const PlanRequest& request, Workspace& workspace, const MayFreeze& may_freeze)
      : workspace(workspace),
        source(request, workspace.resources(), may_freeze),
        cache("the graph", {}, OptionsFor(request, workspace.options()), &source),
        executor(cache.host_model().program, FindKernel, workspace.environment(), cache),
        main(cache.host_model().program.FindFunction(driver::kMainFunction)) {}

  const Workspace& workspace;
  GraphSource source;
  cache::ModelCache cache;
  executor::Executor executor;
  int main;
};

Plan::Plan(const PlanRequest& request, Workspace& workspace, const MayFreeze& may_freeze)
    : state_(std::make_unique<State>(request, workspace, may_freeze)) {}

Plan::~Plan() = default;

std::vector<std::string> Plan::ChangedVariables() const {
  std::vector<std::string> names;
  for (const auto& [name, variable] : state_->source.frozen()) {
    if (variable.has_changed()) names.push_back(name);
  }
  return names;
}

std::vector<Tensor> Plan::Run(std::span<const Tensor> feeds, const RunOptions& options) {
  const driver::HostModel& model = state_->cache.host_model();
  CheckInputs(model.inputs, feeds);
  std::vector<Tensor> fetched(model.outputs.size());
  const ScopedFlushDenormals mode(true);
  state_->executor.Run(state_->main, feeds, fetched, state_->workspace.ContextFor(options));
  return fetched;
}

}  // namespace weir::graph
