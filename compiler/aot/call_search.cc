#include "compiler/aot/call_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "compiler/aot/example_call.h"
#include "compiler/aot/size_solver.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace weir::aot {
namespace {

using Relation = Condition::Relation;

// The limits. They count work rather than time, so that the result is always the same.
constexpr size_t kMostCases = 48;
constexpr int64_t kMostOpsAfterFirstCase = 6'000;
constexpr int kMostLowerings = 400;
constexpr int kMostSolverRuns = 2'000;

struct ProgramSize {
  int64_t ops = 0;
  int64_t empty_tensors = 0;
};

// The arguments are not counted, since a carrier is empty too.
ProgramSize Measure(const driver::LoweredCluster& cluster) {
  const auto is_empty = [](mlir::Value value) {
    const auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
    return tensor && llvm::is_contained(tensor.getShape(), 0);
  };
  ProgramSize size;
  cluster.function()->walk([&](mlir::Operation* op) {
    ++size.ops;
    size.empty_tensors += llvm::count_if(op->getResults(), is_empty);
  });
  return size;
}

bool TiesTwoSizes(const Condition& condition) {
  return condition.relation == Relation::kZero && condition.extent.terms().size() > 1;
}

bool IsDeclared(const Condition& condition, const ExampleCall& call) {
  const std::optional<int> size = (condition.extent - condition.extent.constant()).AsSymbol();
  return size && !call.least[*size];
}

class Search {
 public:
  Search(const driver::FrontEnd& front_end, int cluster)
      : front_end_(front_end), cluster_(cluster) {}

  CallCases Run(std::span<const TensorDescription> arguments) {
    const std::vector<ExampleCall> starts = ExampleCall::Typical(arguments);
    for (const ExampleCall& start : starts) tasks_.emplace(0, Task{Remember(start, {})});

    while (!tasks_.empty() && IsWithinLimits()) {
      const auto [distance, task] = *tasks_.begin();
      tasks_.erase(tasks_.begin());
      if (const std::optional<ExampleCall> call = CallFor(task)) Visit(*call, distance);
    }
    cases_.is_complete = tasks_.empty();
    return std::move(cases_);
  }

 private:
  struct Visited {
    ExampleCall call;
    // Nothing if it is yet to be lowered.
    std::optional<CallDomain> domain;
  };

  // To lower a call, or one like it that breaks a condition of its domain.
  struct Task {
    const Visited* origin = nullptr;
    size_t condition = 0;
  };

  bool IsWithinLimits() const {
    return cases_.lowered.size() < kMostCases && later_ops_ < kMostOpsAfterFirstCase &&
           lowerings_ < kMostLowerings && solver_runs_ < kMostSolverRuns;
  }

  const Visited* Remember(ExampleCall call, std::optional<CallDomain> domain) {
    return &visited_.emplace_back(std::move(call), std::move(domain));
  }

  std::optional<ExampleCall> CallFor(const Task& task) {
    ExampleCall call = task.origin->call;
    if (!task.origin->domain) return call;

    const auto is_new = [&](const Dims& sizes) {
      return std::ranges::none_of(visited_, [&](const Visited& other) {
        return other.domain && other.call.ranks == call.ranks && other.call.read == call.read &&
               other.domain->Admits(sizes);
      });
    };
    const std::span<const Condition> conditions = task.origin->domain->conditions;
    ++solver_runs_;
    std::optional<Dims> sizes = Solve({call.sizes, call.least, conditions.first(task.condition),
                                       conditions[task.condition].Negated(), is_new});
    if (!sizes) return std::nullopt;
    call.sizes = std::move(*sizes);
    return call;
  }

  bool IsKnown(std::span<const Tensor> arguments) const {
    Dims sizes;
    const auto contains = [&](const auto& known) {
      return known.domain.Contains(arguments, sizes);
    };
    return std::ranges::any_of(cases_.lowered, contains) ||
           std::ranges::any_of(cases_.failing, contains);
  }

  void Visit(const ExampleCall& call, int distance) {
    const Result<std::vector<Tensor>> arguments = Capture([&] { return call.Arguments(); });
    if (!arguments.ok() || IsKnown(*arguments)) return;

    ++lowerings_;
    driver::LoweringOutcome outcome = front_end_.Lower(cluster_, *arguments, call.Open());
    driver::CallPattern pattern =
        outcome.cluster ? outcome.cluster->pattern() : outcome.failing_calls;
    if (pattern.shapes.empty()) pattern = driver::CallPattern::Exactly(*arguments);
    const CallDomain domain = call.DomainOf(pattern);

    std::vector<int> unread;
    for (const auto& [position, value] : pattern.contents) {
      if (std::ranges::count(call.read, position) == 0) unread.push_back(position);
    }
    const auto can_be_read = [&](int position) {
      const Tensor& argument = (*arguments)[position];
      return (IsInteger(argument.dtype()) || argument.dtype() == DType::kBool) &&
             argument.size() <= kMostSizesInArgument;
    };

    const bool failed = outcome.cluster == nullptr || !unread.empty();
    if (!std::ranges::all_of(unread, can_be_read)) {
      const Tensor& culprit = (*arguments)[*std::ranges::find_if_not(unread, can_be_read)];
      const Status status(StatusCode::kUnimplemented,
                          StrCat("a shape depends on the values of a ", culprit,
                                 ", but a library "
                                 "can follow only up to ",
                                 kMostSizesInArgument, " integers"));
      cases_.failing.push_back({domain, status, /*unlowerable=*/true, /*is_exact=*/true});
    } else if (!unread.empty()) {
      tasks_.emplace(distance, Task{Remember(call.Reading(unread), {})});
    } else if (failed) {
      const bool is_exact = !pattern.is_generic();
      cases_.failing.push_back({domain, outcome.status, outcome.unlowerable, is_exact});
    } else {
      Keep(call, domain, std::move(outcome.cluster));
    }
    PlanNeighbours(Remember(call, domain), domain.conditions, distance, failed);
  }

  void Keep(const ExampleCall& call, const CallDomain& domain,
            std::unique_ptr<driver::LoweredCluster> cluster) {
    const ProgramSize size = Measure(*cluster);
    if (cases_.lowered.empty()) {
      first_size_ = size;
    } else {
      later_ops_ += size.ops;
    }

    bool is_degenerate = size.empty_tensors > first_size_.empty_tensors;
    for (size_t index = 0; index < call.sizes.size(); ++index) {
      is_degenerate |= call.least[index] == 0 && call.sizes[index] == 0;
    }
    cases_.lowered.push_back(
        {domain, std::move(cluster), is_degenerate && !cases_.lowered.empty()});
  }

  // Until there is a first case, mending the condition at which a lowering failed costs nothing.
  // Sizes that were equal seldom differ, and a failing call's other neighbours seldom succeed.
  void PlanNeighbours(const Visited* origin, std::span<const Condition> conditions, int distance,
                      bool failed) {
    for (size_t index = 0; index < conditions.size(); ++index) {
      if (IsDeclared(conditions[index], origin->call)) continue;
      int cost = failed || TiesTwoSizes(conditions[index]) ? 2 : 1;
      if (failed && index + 1 == conditions.size()) cost = cases_.lowered.empty() ? 0 : 1;
      tasks_.emplace(distance + cost, Task{origin, index});
    }
  }

  const driver::FrontEnd& front_end_;
  const int cluster_;
  std::deque<Visited> visited_;
  // By their distance from a typical call, and then in the order of their making.
  std::multimap<int, Task> tasks_;

  CallCases cases_;
  ProgramSize first_size_;
  int64_t later_ops_ = 0;
  int lowerings_ = 0;
  int solver_runs_ = 0;
};

}  // namespace

CallCases SearchCalls(const driver::FrontEnd& front_end, int cluster,
                      std::span<const TensorDescription> arguments) {
  return Search(front_end, cluster).Run(arguments);
}

}  // namespace weir::aot
