#include "runtime/api/cache/cluster_cache.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/api/cache/stop_flag.h"
#include "runtime/core/status.h"

namespace weir::cache {
namespace {

using std::chrono::nanoseconds;

// A cluster that runs this often is worth its first compilation.
constexpr int64_t kHotInterpretations = 2;

// A shape is specialised once it has run this often on generic code, and for longer than that code
// took to compile.
constexpr int64_t kHotGenericRuns = 16;

// No shape depends on the contents of a tensor larger than this.
constexpr int64_t kMaxShapeLikeBytes = int64_t{1} << 16;

uint64_t HashShapes(std::span<const Tensor> arguments) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (const Tensor& argument : arguments) {
    for (const int64_t size : argument.shape()) hash = (hash + size) * kMultiplier;
    hash = (hash + argument.rank()) * kMultiplier;
  }
  return hash;
}

// For use after the run, when the caller may be writing to its own tensors.
std::vector<Tensor> KeepExamples(std::span<const Tensor> arguments) {
  std::vector<Tensor> examples;
  for (const Tensor& argument : arguments) {
    examples.push_back(argument.byte_size() <= kMaxShapeLikeBytes ? argument.Clone() : argument);
  }
  return examples;
}

}  // namespace

struct ClusterCache::Call {
  std::span<const Tensor> arguments;
  bool may_decline = false;
  const RunContext& context;
};

// What to do for calls with one set of shapes. It has either a compilation or a lowering.
struct ClusterCache::Plan {
  bool Fits(std::span<const Tensor> arguments) const {
    return std::ranges::equal(arguments, shapes, {}, &Tensor::shape) &&
           driver::HaveContents(arguments, contents);
  }

  // Whether `better` may be right for its calls. Saying so wrongly costs only a new plan.
  bool MayYieldTo(const driver::CallPattern& better) const {
    if (better.is_generic()) return compilation == nullptr;

    const auto is_size = [](const Extent& extent, int64_t size) { return extent == size; };
    const auto is_shape = [&](const Extents& extents, const Dims& shape) {
      return std::ranges::equal(extents, shape, is_size);
    };
    const auto is_alike = [](const auto& a, const auto& b) {
      return a.second.IdenticalTo(b.second);
    };
    return std::ranges::equal(better.shapes, shapes, is_shape) &&
           (compilation == nullptr || better.contents.size() != contents.size() ||
            std::ranges::equal(better.contents, contents, is_alike));
  }

  std::vector<Dims> shapes;
  // Of the arguments that the code is specialised on or takes as carriers, in order.
  driver::ArgumentContents contents;
  driver::ArgumentContents carriers;
  std::shared_ptr<const Compilation> compilation;
  std::unique_ptr<driver::LoweredCluster> lowering;
  // Set if the lowering is interpreted only until a compilation takes its place.
  std::optional<nanoseconds> compilation_estimate;

  // Whether the compilation is generic, and these shapes may yet earn one of their own.
  std::atomic<bool> may_specialize{false};
  std::atomic<int64_t> generic_runs{0};
  std::atomic<int64_t> generic_nanoseconds{0};
};

ClusterCache::ClusterCache(int cluster, CacheEnvironment& environment, Compilations compilations)
    : cluster_(cluster), environment_(environment), compilations_(std::move(compilations)) {}

bool ClusterCache::Run(std::span<const Tensor> arguments, std::span<Tensor> results,
                       bool may_decline, const RunContext& context) {
  const Call call = {arguments, may_decline, context};
  const auto fits = [&](const Plan& plan) { return plan.Fits(arguments); };
  if (const auto known = plans_.Find(HashShapes(arguments), fits)) {
    return Follow(*known, call, results);
  }
  return Follow(*MakePlan(call), call, results);
}

Compilations ClusterCache::compilations() const {
  const std::lock_guard lock(mutex_);
  return compilations_;
}

// Callers that arrive meanwhile wait here, and then find the compilation rather than repeat it.
std::shared_ptr<ClusterCache::Plan> ClusterCache::MakePlan(const Call& call) {
  const std::unique_lock lock = LockUnlessStopped(mutex_, call.context);
  call.context.ThrowIfStopped();
  history_.Note(call.arguments);

  auto plan = std::make_shared<Plan>();
  for (const Tensor& argument : call.arguments) plan->shapes.push_back(argument.shape());
  plan->compilation = Reuse(call.arguments);
  if (plan->compilation == nullptr) Decide(call, *plan);
  NoteContents(plan->lowering ? plan->lowering->pattern() : plan->compilation->pattern,
               call.arguments, *plan);
  plan->may_specialize = plan->compilation && plan->compilation->pattern.is_generic();
  plans_.Insert(HashShapes(call.arguments), plan);
  return plan;
}

void ClusterCache::NoteContents(const driver::CallPattern& pattern,
                                std::span<const Tensor> arguments, Plan& plan) {
  plan.contents = pattern.contents;
  for (const auto& [position, shape] : pattern.carried) {
    plan.contents.emplace_back(position, arguments[position].Clone());
    plan.carriers.emplace_back(position, driver::CarrierOf(arguments[position]).value());
  }
  std::ranges::sort(plan.contents, {}, &std::pair<int, Tensor>::first);

  for (const auto& [position, value] : plan.contents) {
    if (const std::optional<Tensor> carrier = driver::CarrierOf(value)) {
      carrier_histories_[position].Note({&*carrier, 1});
    }
  }
}

void ClusterCache::Decide(const Call& call, Plan& plan) {
  const Clock::time_point start = Clock::now();
  driver::LoweringOutcome lowered = environment_.compiler.Lower(cluster_, call.arguments);
  if (lowered.unlowerable && call.may_decline) {
    plan.compilation = std::make_shared<const Compilation>(
        Compilation{.pattern = driver::CallPattern::Exactly(call.arguments)});
    return Keep(plan.compilation);
  }
  ThrowIfError(lowered.status);
  NoteContents(lowered.cluster->pattern(), call.arguments, plan);

  if (environment_.engine == Engine::kReference) {
    plan.lowering = std::move(lowered.cluster);
    return;
  }
  if (environment_.engine == Engine::kAuto && may_interpret_) {
    const driver::CostEstimate cost = lowered.cluster->EstimateCost();
    if (cost.interpretation < cost.compilation) {
      plan.lowering = std::move(lowered.cluster);
      plan.compilation_estimate = cost.compilation;
      time_lost_ += Clock::now() - start;
      return;
    }
  }
  CompileNow(call, std::move(lowered.cluster), plan);
}

void ClusterCache::CompileNow(const Call& call, std::unique_ptr<driver::LoweredCluster> specialized,
                              Plan& plan) {
  const driver::OpenParts open = PartsToOpen(call.arguments);
  const StopFlag stop(call.context);
  if (open.any()) plan.compilation = TryToCompile(call.arguments, open, stop.get());
  if (plan.compilation != nullptr) return Keep(plan.compilation);

  auto compiled = environment_.compiler.Compile(std::move(specialized), stop.get());
  if (compiled.ok()) {
    plan.compilation = *compiled;
    return Keep(plan.compilation);
  }

  // The work goes on behind a run that is out of time, or such runs would never get their code.
  const Status stopped = Capture([&] { call.context.ThrowIfStopped(); });
  if (stopped.code() == StatusCode::kDeadlineExceeded && !compiling_in_background_) {
    CompileInBackground(call.arguments, open);
  }
  ThrowIfError(stopped);

  // What the code generator refuses, the reference engine may still run.
  if (environment_.engine == Engine::kCompiled) Throw(compiled.status());
  driver::LoweringOutcome lowered = environment_.compiler.Lower(cluster_, call.arguments);
  ThrowIfError(lowered.status);
  plan.lowering = std::move(lowered.cluster);
}

// Returns false to decline the call.
bool ClusterCache::Follow(Plan& plan, const Call& call, std::span<Tensor> results) {
  if (plan.lowering != nullptr) {
    if (Interpret(plan, call, results)) return true;
    StopInterpreting();
    return Follow(*MakePlan(call), call, results);
  }
  if (plan.compilation->executable == nullptr) return false;
  Execute(plan, call, results);
  return true;
}

void ClusterCache::Execute(Plan& plan, const Call& call, std::span<Tensor> results) {
  const bool is_timed = plan.may_specialize.load(std::memory_order_relaxed);
  const Clock::time_point start = is_timed ? Clock::now() : Clock::time_point();
  std::vector<Tensor> with_carriers;
  if (!plan.carriers.empty()) with_carriers.assign(call.arguments.begin(), call.arguments.end());
  for (const auto& [position, carrier] : plan.carriers) with_carriers[position] = carrier;

  // Kept only for its capacity: a cluster's run never starts another on the same thread.
  thread_local std::vector<Tensor> values;
  values.assign(std::make_move_iterator(results.begin()), std::make_move_iterator(results.end()));
  ThrowIfError(plan.compilation->executable->Run(
      plan.carriers.empty() ? call.arguments : with_carriers, values, call.context));
  std::ranges::move(values, results.begin());
  if (!is_timed) return;

  const int64_t runs = ++plan.generic_runs;
  const nanoseconds spent(plan.generic_nanoseconds += (Clock::now() - start).count());
  if (runs >= kHotGenericRuns && spent > plan.compilation->cost && !compiling_in_background_ &&
      plan.may_specialize.exchange(false)) {
    CompileInBackground(call.arguments, {});
  }
}

// Returns false if it gave up, having taken as long as compiling would. A cluster changes no
// state, so it can start again.
bool ClusterCache::Interpret(Plan& plan, const Call& call, std::span<Tensor> results) {
  const Clock::time_point start = Clock::now();
  RunContext context = call.context;
  if (plan.compilation_estimate) {
    context.deadline = std::min(context.deadline.value_or(Clock::time_point::max()),
                                start + *plan.compilation_estimate);
  }
  Result<std::vector<Tensor>> values = plan.lowering->Interpret(call.arguments, context);
  if (values.status().code() == StatusCode::kDeadlineExceeded &&
      context.deadline != call.context.deadline) {
    return false;
  }
  std::ranges::move(*values, results.begin());
  ++environment_.interpretations;
  if (!plan.compilation_estimate) return true;

  // Whoever holds the lock is busy with the compiler already.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock() || compiling_in_background_) return true;

  // Later compilations must first be earned, or ever new shapes would keep the compiler busy.
  time_lost_ += Clock::now() - start;
  const bool is_hot = has_asked_for_compilation_ ? time_lost_ > *plan.compilation_estimate
                                                 : ++interpretations_ >= kHotInterpretations;
  if (is_hot) {
    has_asked_for_compilation_ = true;
    time_lost_ = {};
    CompileInBackground(call.arguments, PartsToOpen(call.arguments));
  }
  return true;
}

// The estimate was wrong for this cluster, most likely because it has a long loop.
void ClusterCache::StopInterpreting() {
  const std::lock_guard lock(mutex_);
  plans_.RemoveIf([](const Plan& plan) { return plan.compilation_estimate.has_value(); });
  may_interpret_ = false;
}

void ClusterCache::CompileInBackground(std::span<const Tensor> arguments, driver::OpenParts open) {
  compiling_in_background_ = true;
  environment_.worker.Post([this, examples = KeepExamples(arguments), open = std::move(open)] {
    const std::atomic<bool>* stopping = &environment_.worker.stopping();
    std::shared_ptr<const Compilation> compilation = TryToCompile(examples, open, stopping);
    if (compilation == nullptr && open.any()) compilation = TryToCompile(examples, {}, stopping);
    // After a failure the flag stays set, so that the attempt is not made again and again.
    if (compilation == nullptr) return;

    const std::lock_guard lock(mutex_);
    Keep(std::move(compilation));
    compiling_in_background_ = false;
  });
}

// Null on any failure: the caller has another way.
std::shared_ptr<const Compilation> ClusterCache::TryToCompile(std::span<const Tensor> arguments,
                                                              const driver::OpenParts& open,
                                                              const std::atomic<bool>* cancelled) {
  driver::LoweringOutcome lowered = environment_.compiler.Lower(cluster_, arguments, open);
  if (lowered.cluster == nullptr) return nullptr;
  auto compiled = environment_.compiler.Compile(std::move(lowered.cluster), cancelled);
  return compiled.ok() ? std::move(compiled).value() : nullptr;
}

std::shared_ptr<const Compilation> ClusterCache::Reuse(std::span<const Tensor> arguments) {
  for (const bool generic : {false, true}) {
    const auto found = std::ranges::find_if(compilations_, [&](const auto& compilation) {
      return compilation->pattern.is_generic() == generic &&
             compilation->pattern.Matches(arguments);
    });
    if (found == compilations_.end()) continue;
    std::rotate(compilations_.begin(), found, found + 1);
    return compilations_.front();
  }
  return nullptr;
}

void ClusterCache::Keep(std::shared_ptr<const Compilation> compilation) {
  std::shared_ptr<const Compilation> evicted;
  if (compilations_.size() >= kMaxCompilations) {
    // A generic compilation serves more calls, so it is the last to go.
    const auto victim = std::find_if(compilations_.rbegin(), compilations_.rend(),
                                     [](const auto& kept) { return !kept->pattern.is_generic(); });
    evicted = victim == compilations_.rend() ? compilations_.back() : *victim;
    std::erase(compilations_, evicted);
  }

  plans_.RemoveIf([&](const Plan& plan) {
    return (evicted != nullptr && plan.compilation == evicted) ||
           plan.MayYieldTo(compilation->pattern);
  });
  compilations_.insert(compilations_.begin(), std::move(compilation));
  environment_.has_news = true;
}

driver::OpenParts ClusterCache::PartsToOpen(std::span<const Tensor> arguments) {
  history_.Note(arguments);
  const bool opens_all = environment_.generic_shapes;
  driver::OpenParts open = {
      .dimensions =
          opens_all ? environment_.compiler.front_end().DeclaredOpenDimensions(cluster_, arguments)
                    : history_.varied(),
      .contents = std::vector<std::vector<bool>>(arguments.size())};
  for (auto& [position, history] : carrier_histories_) {
    const std::optional<Tensor> carrier = driver::CarrierOf(arguments[position]);
    if (!carrier) continue;

    history.Note({&*carrier, 1});
    const std::vector<bool>& varied = history.varied().front();
    for (size_t axis = 1; axis < varied.size(); ++axis) {
      open.contents[position].push_back(opens_all || varied[axis]);
    }
  }
  return open;
}

}  // namespace weir::cache
