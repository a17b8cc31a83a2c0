#include "runtime/api/graph/op_runner.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "compiler/formats/proto/graph.pb.h"
#include "compiler/graph/graph.h"
#include "compiler/ops/evaluation.h"
#include "runtime/core/float_mode.h"

namespace weir::graph {
namespace {

constexpr size_t kMaxPrepared = 4096;

// An op is evaluated until that has taken about as long as making and compiling a plan would.
constexpr std::chrono::milliseconds kEvaluationBudget(20);
constexpr ops::EvaluationLimits kEvaluationLimits = {.operations = int64_t{1} << 22};

bool CallsFunctions(const ops::Signature& signature) {
  return std::ranges::count(signature.attrs, ops::AttrDef::Kind::kFunc, &ops::AttrDef::kind) > 0;
}

// A graph of the one node, and a placeholder for each of its inputs.
PlanRequest RequestFor(const NodeDraft& call, const Library& library,
                       const std::vector<Tensor>& inputs) {
  Graph graph;
  for (FunctionRef& function : library.functions()) graph.AddFunction(std::move(function));

  PlanRequest request;
  NodeInputs operands;
  for (const Tensor& input : inputs) {
    const std::string name = StrCat(call.name(), "/input", operands.data.size());
    operands.data.push_back(
        {&graph.Add(NodeDraft("Placeholder", name, {{"dtype", input.dtype()}}), {})});
    request.feeds.push_back({name, input.dtype(), Dims(input.rank(), PartialShape::kUnknown)});
  }
  Node& node = graph.Add(NodeDraft::CopyOf(*call.message()), std::move(operands));
  for (int index = 0; index < node.num_outputs(); ++index)
    request.fetches.push_back(ToString(Output{&node, index}));
  request.targets = {node.name()};
  request.graph = graph.Snapshot();
  return request;
}

}  // namespace

// An op with its attributes, and the dtypes and ranks of its inputs.
struct OpRunner::Prepared {
  std::string key;
  const ops::OpDef* definition = nullptr;
  Attributes attributes;
  size_t num_outputs = 0;
  Kernel kernel;
  // Nothing is left for an op that cannot be evaluated.
  std::atomic<Clock::rep> evaluation_time_left = 0;
};

OpRunner::OpRunner(Workspace& workspace) : workspace_(workspace), plans_(workspace) {}
OpRunner::~OpRunner() = default;

std::shared_ptr<OpRunner::Prepared> OpRunner::Prepare(const NodeDraft& call, const Library& library,
                                                      const std::vector<Tensor>& inputs) {
  std::string key = std::to_string(inputs.size()) + ' ';
  for (const Tensor& input : inputs)
    key += {static_cast<char>(input.dtype()), static_cast<char>(input.rank())};
  key += call.message()->SerializeAsString();

  const std::scoped_lock lock(prepared_mutex_);
  if (const auto found = prepared_.find(key); found != prepared_.end()) return found->second;

  const OpType type = library.Get(call.op());
  std::vector<TensorType> types;
  for (const Tensor& input : inputs) types.push_back({input.dtype()});
  NodeDraft complete = NodeDraft::CopyOf(*call.message());
  auto op = std::make_shared<Prepared>();
  op->key = key;
  op->num_outputs = complete.Complete(type, types).outputs.size();

  if (type.definition != nullptr && !CallsFunctions(*type.signature)) {
    op->definition = type.definition;
    op->attributes = PlainAttributes(complete.message(), *type.signature);
    const bool lowers = ops::LowersAlone(*op->definition, op->attributes);
    const KernelFactory factory = FindKernel(call.op());
    if (factory != nullptr && (!lowers || op->definition->moves_data())) {
      op->kernel = factory({call.name(), call.op(), op->attributes});
    } else if (lowers) {
      op->evaluation_time_left = Clock::duration(kEvaluationBudget).count();
    }
  }
  if (prepared_.size() >= kMaxPrepared) prepared_.clear();
  return prepared_[std::move(key)] = op;
}

std::vector<Tensor> OpRunner::RunKernel(const Prepared& op, std::vector<Tensor> inputs,
                                        const RunOptions& options) {
  std::vector<Tensor> outputs(op.num_outputs);
  const RunContext run = workspace_.ContextFor(options);
  const ScopedFlushDenormals mode(run.flush_denormals);
  KernelContext context(inputs, outputs, workspace_.environment(), run);
  op.kernel(context);
  return outputs;
}

Result<std::vector<Tensor>> OpRunner::Evaluate(Prepared& op, const std::vector<Tensor>& inputs) {
  const std::scoped_lock lock(context_mutex_);
  if (context_ == nullptr)
    context_ = std::make_unique<mlir::MLIRContext>(mlir::MLIRContext::Threading::DISABLED);
  const Clock::time_point start = Clock::now();
  auto outputs =
      ops::EvaluateNode(context_.get(), *op.definition, op.attributes, inputs, kEvaluationLimits);
  op.evaluation_time_left -= (Clock::now() - start).count();
  return outputs;
}

Result<std::vector<Tensor>> OpRunner::Run(const NodeDraft& call, const Library& library,
                                          std::vector<Tensor> inputs, const RunOptions& options) {
  std::shared_ptr<Prepared> op;
  Result<std::vector<Tensor>> outputs = Capture([&] {
    op = Prepare(call, library, inputs);
    if (op->kernel) return RunKernel(*op, std::move(inputs), options);
    if (op->evaluation_time_left > 0) {
      Result<std::vector<Tensor>> evaluated = Evaluate(*op, inputs);
      if (evaluated.status().code() != StatusCode::kResourceExhausted)
        return std::move(evaluated).value();
      op->evaluation_time_left = 0;
    }
    return plans_.Find(op->key, [&] { return RequestFor(call, library, inputs); })
        ->Run(inputs, options);
  });
  // A plan's errors name their node already.
  const bool is_named = outputs.ok() || outputs.status().message().starts_with("node '");
  return is_named ? std::move(outputs) : outputs.status().WithContext(call.op());
}

void OpRunner::Clear() {
  const std::scoped_lock lock(prepared_mutex_);
  prepared_.clear();
  plans_.Clear();
}

}  // namespace weir::graph
