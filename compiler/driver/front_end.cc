#include "compiler/driver/front_end.h"

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/bridge/clustering/cluster_former.h"
#include "compiler/bridge/legalize.h"
#include "compiler/bridge/spmd/annotations.h"
#include "compiler/dialect/host/translate.h"
#include "compiler/driver/context.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/model_source.h"
#include "compiler/driver/pass_runner.h"
#include "compiler/driver/pipelines.h"
#include "compiler/driver/replication.h"
#include "compiler/expand/expand.h"
#include "compiler/formats/model.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

// Whatever devices a model names, this one runs it.
constexpr char kOnlyDevice[] = "/device:CPU:0";

struct ClusteredModule {
  explicit ClusteredModule(const FrontEndOptions& options) : own_ops(options.ops) {}

  const ops::OpTable& ops() const { return own_ops ? *own_ops : ops::BuiltinOps(); }
  FuncOp main() const { return mlir::ModuleOp(*module).lookupSymbol<FuncOp>(kMainFunction); }

  std::shared_ptr<const ops::OpTable> own_ops;
  std::unique_ptr<mlir::MLIRContext> context = CreateContext(ops());
  mlir::OwningOpRef<mlir::ModuleOp> module;
  bool is_stablehlo = false;
  // Of a stablehlo model that is written for several devices.
  std::optional<collectives::Grid> grid;
  ModelDescription description;
};

void ImportAndCluster(const std::string& path, const Selection& selection,
                      const FrontEndOptions& options, ClusteredModule& result) {
  if (options.source != nullptr) {
    result.module = options.source->Import(*result.context);
  } else {
    result.module = Model::Open(path, selection.tags, *result.context, result.ops())
                        .value()
                        ->Import(selection)
                        .value();
  }
  const mlir::ModuleOp module = *result.module;
  options.dump.Write("imported", module);
  Require(result.main() && !result.main().isExternal(), path, " has no function to run");
  ModelDescription& description = result.description;
  description.inputs = DescribeInputs(result.main());

  result.is_stablehlo = HasStablehlo(module);
  if (result.is_stablehlo) {
    result.grid = spmd::NormalizeAnnotations(module);
    description.clusters = {DescribeCluster(result.main(), mlir::SymbolTable(module))};
  } else {
    OutlineReplicatedCalls(module, options.dump);
    module->setAttr(clustering::kDevicesAttr, mlir::Builder(module).getStrArrayAttr({kOnlyDevice}));
    ThrowIfError(RunPipeline(StandardPipeline(options.fold), module, options.dump));
    ThrowIfError(RunPipeline(ClusteringPipeline(), module, options.dump));
    DescribeNodes(module, description);
  }
  description.outputs = DescribeOutputs(result.main());
}

// One message, with one entry for all the nodes that have the same op and the same trouble.
void RequireSupported(const std::vector<NodeDescription>& unsupported) {
  if (unsupported.empty()) return;

  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const NodeDescription& node : unsupported)
    groups[{node.op, node.reason}].push_back(node.node);
  std::vector<std::string> entries;
  for (const auto& [kind, nodes] : groups) {
    const std::string others = nodes.size() > 1 ? StrCat(" and ", nodes.size() - 1, " more") : "";
    entries.push_back(
        StrCat("node '", nodes[0], "' (", kind.first, ")", others, ": ", kind.second));
  }
  Unsupported(StrJoin(entries, "; "));
}

// A program that hands its arguments to its one cluster.
executor::Program ProgramOfOneCluster(FuncOp cluster) {
  const auto arguments = static_cast<int32_t>(cluster.getNumArguments());
  const auto results = static_cast<int32_t>(cluster.getNumResults());
  executor::Instruction run = {
      .opcode = executor::Opcode::kCluster, .first_result = arguments, .result_count = results};
  executor::Function main = {
      .name = kMainFunction, .argument_count = arguments, .register_count = arguments + results};
  for (int32_t index = 0; index < main.register_count; ++index) {
    (index < arguments ? run.operands : main.results)
        .push_back({executor::Operand::Source::kLastUse, index});
  }
  main.instructions = {std::move(run)};
  return {.functions = {std::move(main)}, .clusters = {cluster.getName().str()}};
}

LoweringOutcome CopyStablehlo(mlir::ModuleOp module, std::span<const Tensor> arguments) {
  mlir::Operation* main = module.clone().lookupSymbol(kMainFunction);
  auto cluster =
      std::make_unique<LoweredCluster>(kMainFunction, main, CallPattern::Exactly(arguments));
  const Status status = expand::PrepareForeignProgram(main, arguments);
  return {.cluster = status.ok() ? std::move(cluster) : nullptr, .status = status};
}

bridge::ExampleArgument ExampleOf(const Tensor& argument, const OpenParts& open, size_t index) {
  const bool has_open_contents =
      !open.contents.empty() && llvm::is_contained(open.contents[index], true);
  const std::optional<Tensor> carrier = has_open_contents ? CarrierOf(argument) : std::nullopt;
  if (!carrier) {
    return bridge::ExampleArgument::Of(
        argument, open.dimensions.empty() ? std::vector<bool>() : open.dimensions[index]);
  }

  bridge::ExampleArgument example = bridge::ExampleArgument::Of(*carrier, open.contents[index]);
  example.open.insert(example.open.begin(), false);
  example.carried_shape = argument.shape();
  return example;
}

LoweringOutcome LowerTensorFlow(FuncOp function, std::span<const Tensor> arguments,
                                const OpenParts& open, const ops::OpTable& table) {
  std::vector<bridge::ExampleArgument> examples;
  for (size_t index = 0; index < arguments.size(); ++index) {
    examples.push_back(ExampleOf(arguments[index], open, index));
  }
  bridge::LegalizeResult result = bridge::Legalize(function, examples, table);
  bridge::Legalized& program = result.program;
  CallPattern pattern = {std::move(program.argument_shapes), std::move(program.guards)};
  // The caller may write to its tensor once the run is over.
  for (const int index : program.specialized_arguments) {
    pattern.contents.emplace_back(index, arguments[index].Clone());
  }
  for (const auto [index, example] : llvm::enumerate(examples)) {
    if (example.carried_shape) pattern.carried.emplace_back(index, *example.carried_shape);
  }
  if (!result.status.ok()) return {nullptr, result.status, result.unlowerable, std::move(pattern)};

  program.module.release();
  return {
      std::make_unique<LoweredCluster>(function.getName().str(), program.main, std::move(pattern))};
}

}  // namespace

Result<ModelDescription> DescribeModel(const std::string& path, const Selection& selection,
                                       const FrontEndOptions& options) {
  return Capture([&] {
    ClusteredModule clustered(options);
    ImportAndCluster(path, selection, options, clustered);
    return std::move(clustered.description);
  });
}

Result<std::vector<DrawnFunction>> DrawModel(const std::string& path, const Selection& selection,
                                             const FrontEndOptions& options) {
  return Capture([&] {
    ClusteredModule clustered(options);
    ImportAndCluster(path, selection, options, clustered);
    return DrawFunctions(*clustered.module);
  });
}

struct FrontEnd::State : ClusteredModule {
  using ClusteredModule::ClusteredModule;

  IrDump dump;
  HostModel host_model;
  // In the order of the program's clusters.
  std::vector<FuncOp> clusters;
};

FrontEnd::FrontEnd(const std::string& path, const Selection& selection,
                   const FrontEndOptions& options)
    : state_(std::make_unique<State>(options)) {
  state_->dump = options.dump;
  ImportAndCluster(path, selection, options, *state_);
  ModelDescription description = std::move(state_->description);
  RequireSupported(description.unsupported_nodes);

  const mlir::ModuleOp module = *state_->module;
  HostModel& model = state_->host_model;
  model.inputs = std::move(description.inputs);
  model.outputs = std::move(description.outputs);
  model.flush_denormals = !state_->is_stablehlo;
  if (state_->is_stablehlo) {
    model.program = ProgramOfOneCluster(state_->main());
    if (state_->grid) Replicate(model.program, *state_->grid);
  } else {
    ThrowIfError(RunPipeline(HostPipeline(), module, options.dump));
    model.program = host::Translate(module).value();
  }

  const mlir::SymbolTable symbols(module);
  for (const std::string& name : model.program.clusters) {
    state_->clusters.push_back(symbols.lookup<FuncOp>(name));
  }
  ShareBetweenThreads(*state_->context);
}

FrontEnd::~FrontEnd() = default;

const HostModel& FrontEnd::host_model() const { return state_->host_model; }

std::vector<ClusterInterface> FrontEnd::DescribeClusters() const {
  const mlir::SymbolTable symbols(*state_->module);
  std::vector<ClusterInterface> interfaces;
  for (const FuncOp cluster : state_->clusters) {
    interfaces.push_back({DescribeCluster(cluster, symbols), DescribeInputs(cluster)});
  }
  return interfaces;
}

std::vector<std::vector<bool>> FrontEnd::DeclaredOpenDimensions(
    int cluster, std::span<const Tensor> arguments) const {
  std::vector<std::vector<bool>> open;
  for (const auto [argument, type] :
       llvm::zip(arguments, state_->clusters[cluster].getArgumentTypes())) {
    std::vector<bool>& flags = open.emplace_back(argument.rank(), true);
    const auto declared = llvm::dyn_cast<mlir::RankedTensorType>(type);
    if (!declared || declared.getRank() != argument.rank()) continue;
    for (int axis = 0; axis < argument.rank(); ++axis) flags[axis] = declared.isDynamicDim(axis);
  }
  return open;
}

LoweringOutcome FrontEnd::Lower(int cluster, std::span<const Tensor> arguments,
                                const OpenParts& open) const {
  LoweringOutcome outcome = state_->is_stablehlo ? CopyStablehlo(*state_->module, arguments)
                                                 : LowerTensorFlow(state_->clusters[cluster],
                                                                   arguments, open, state_->ops());
  if (outcome.cluster) {
    state_->dump.Write(outcome.cluster->name() + "-stablehlo", outcome.cluster->function());
  }
  return outcome;
}

}  // namespace weir::driver
