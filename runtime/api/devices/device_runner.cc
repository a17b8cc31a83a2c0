#include "runtime/api/devices/device_runner.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "runtime/core/float_mode.h"

namespace weir::devices {
namespace {

using collectives::Grid;

// For each cluster of the model.
constexpr size_t kMaxPlans = 16;

bool IsUnseeded(const executor::Node& node) {
  return node.attributes.Has("seed") && node.attributes.Has("seed2") &&
         node.attributes.Get<int64_t>("seed") == 0 && node.attributes.Get<int64_t>("seed2") == 0;
}

// The options' replicas and shards are all partitions of one program.
Grid GridOf(const SessionOptions& options) {
  return {.partitions = Grid::Of(options.replicas, options.shards).size()};
}

}  // namespace

// The host's side of one replica. It has kernels of its own, and so its own random numbers.
class DeviceRunner::Replica final : public executor::ClusterRunner {
 public:
  Replica(DeviceRunner& runner, int number)
      : runner_(runner),
        program_(runner.SeededProgram(number + 1)),
        executor_(program_, KernelsButReplication(runner.find_kernel_), runner.environment_,
                  *this) {}

  void Call(const Crew& crew, int function, std::span<const Tensor> arguments,
            std::span<Tensor> results, const RunContext& context) {
    crew_ = &crew;
    executor_.Run(function, arguments, results, context);
    for (int partition = 0; partition < crew.grid.partitions; ++partition) {
      crew.team.Retire(crew.replica * crew.grid.partitions + partition);
    }
  }

  bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& /*context*/) override {
    const auto divided = runner_.Divide(cluster, crew_->grid, arguments, may_decline);
    if (divided != nullptr) divided->Run(*crew_, arguments, results);
    return divided != nullptr;
  }

 private:
  // A replica that made replicas would wait for its own team.
  static executor::KernelFinder KernelsButReplication(const executor::KernelFinder& find) {
    return [&](std::string_view op) {
      return op == collectives::kReplicatedCallOp ? nullptr : find(op);
    };
  }

  DeviceRunner& runner_;
  executor::Program program_;
  executor::Executor executor_;
  const Crew* crew_ = nullptr;
};

DeviceRunner::DeviceRunner(cache::ModelCache& cache, const SessionOptions& options,
                           executor::KernelFinder find_kernel, KernelEnvironment environment)
    : cache_(cache),
      options_(options),
      find_kernel_(std::move(find_kernel)),
      environment_(std::move(environment)),
      job_(options.job != nullptr ? *options.job : alone_) {
  const auto replicates = [](const executor::Node& node) {
    return node.op == collectives::kReplicatedCallOp;
  };
  Require(GridOf(options).size() == 1 || std::ranges::none_of(program().nodes, replicates),
          "the model has replicas and shardings of its own, so it cannot be given others");
  if (job_.size() == 1) return;

  seed_ = job_.AgreeOn(int64_t{std::random_device()()} + 1);
  seeded_program_ = SeededProgram(0);
}

DeviceRunner::~DeviceRunner() = default;

const executor::Program& DeviceRunner::program() const {
  return seed_ == 0 ? cache_.host_model().program : seeded_program_;
}

void DeviceRunner::NoteInputs(std::span<const Tensor> inputs) {
  const auto batch = std::ranges::find_if(inputs, [](const Tensor& x) { return x.rank() > 0; });
  if (batch != inputs.end()) batch_size_.store(batch->dim(0), std::memory_order_relaxed);
}

bool DeviceRunner::Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
                       bool may_decline, const RunContext& context) {
  if (options_.replicas > 1 || options_.shards > 1) {
    const Grid grid = GridOf(options_);
    const auto divided = Divide(cluster, grid, arguments, may_decline);
    if (divided == nullptr) return false;
    if (!divided->cluster().is_undivided()) {
      WithTeam(grid, context, [&](const Crew& crew) { divided->Run(crew, arguments, results); });
      return true;
    }
  }
  return cache_.Run(cluster, arguments, results, may_decline, context);
}

void DeviceRunner::Call(const std::string& function, Grid grid, std::span<const Tensor> arguments,
                        std::span<Tensor> results, const RunContext& context) {
  const int index = program().FindFunction(function);
  Require(index >= 0, "there is no public function '", function, "'");
  Require(arguments.size() % grid.replicas == 0 && results.size() % grid.replicas == 0, "each of ",
          grid.replicas, " replicas needs equally many arguments and results");
  const size_t argument_count = arguments.size() / grid.replicas;
  const size_t result_count = results.size() / grid.replicas;
  std::vector<int> numbers(grid.replicas);
  std::iota(numbers.begin(), numbers.end(), 0);

  WithTeam(grid, context, [&](const Crew& first) {
    while (replicas_.size() < numbers.size()) {
      replicas_.push_back(std::make_unique<Replica>(*this, replicas_.size()));
    }
    first.team.RunEach(numbers, [&](int number) {
      Crew crew = first;
      crew.replica = number;
      replicas_[number]->Call(crew, index,
                              arguments.subspan(number * argument_count, argument_count),
                              results.subspan(number * result_count, result_count), context);
    });
  });
}

// The local devices share out the session's threads.
void DeviceRunner::WithTeam(Grid grid, const RunContext& context,
                            const std::function<void(const Crew&)>& body) {
  const std::scoped_lock lock(team_mutex_);
  if (job_.size() == 1) job_.DropMail();
  collectives::Team team(job_, grid.size(), context, traffic_);

  const int sharers = team.local_device_count();
  const int threads = context.pool != nullptr && sharers > 1 ? context.pool->size() / sharers : 0;
  std::map<int, ThreadPool>& pools = pools_[threads];
  for (int device = 0; threads > 1 && device < grid.size(); ++device) {
    if (team.IsLocal(device)) pools.try_emplace(device, threads);
  }
  const auto context_of = [&](int device) {
    RunContext own = context;
    if (sharers > 1) own.pool = threads > 1 ? &pools.at(device) : nullptr;
    return own;
  };
  body({.team = team, .grid = grid, .context_of = context_of});
}

std::shared_ptr<DividedCluster> DeviceRunner::Divide(int cluster, Grid grid,
                                                     std::span<const Tensor> arguments,
                                                     bool may_decline) {
  const std::scoped_lock lock(plans_mutex_);
  const auto known = std::ranges::find_if(plans_, [&](const Plan& plan) {
    return plan.cluster == cluster && plan.grid == grid && plan.pattern.Matches(arguments);
  });
  if (known != plans_.end()) {
    std::rotate(plans_.begin(), known, known + 1);
    return plans_.front().divided;
  }

  const ScopedFlushDenormals mode(false);
  driver::LoweringOutcome lowered = cache_.compiler().Lower(cluster, arguments);
  Plan plan = {
      .cluster = cluster, .grid = grid, .pattern = driver::CallPattern::Exactly(arguments)};
  if (!lowered.unlowerable || !may_decline) {
    ThrowIfError(lowered.status);
    const spmd::AutoSharding request = {options_.replicas, options_.shards, batch_size_};
    auto partitioned = std::make_unique<driver::PartitionedCluster>(std::move(lowered.cluster),
                                                                    grid, request, cache_.dump());
    plan.pattern = partitioned->pattern();
    plan.divided = std::make_shared<DividedCluster>(std::move(partitioned), cache_.compiler(),
                                                    options_.engine);
  }
  if (plans_.size() >= kMaxPlans * program().clusters.size()) plans_.pop_back();
  plans_.push_front(std::move(plan));
  return plans_.front().divided;
}

executor::Program DeviceRunner::SeededProgram(int64_t stream) const {
  executor::Program program = cache_.host_model().program;
  int64_t next = stream * std::ssize(program.nodes);
  for (executor::Node& node : program.nodes) {
    if (seed_ == 0 || !IsUnseeded(node)) continue;
    node.attributes.Set("seed", seed_);
    node.attributes.Set("seed2", next++);
  }
  return program;
}

}  // namespace weir::devices
