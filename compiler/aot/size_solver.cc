#include "compiler/aot/size_solver.h"

#include <algorithm>
#include <set>

#include "runtime/core/status.h"

namespace weir::aot {
namespace {

using Group = std::set<int>;
using Relation = Condition::Relation;

// How far from the example's value every number is tried.
constexpr int64_t kReach = 512;
constexpr int64_t kLargestSize = int64_t{1} << 20;

void AddSymbols(const Extent& extent, Group& symbols) {
  for (const Extent::Term& term : extent.terms()) {
    for (const Extent::Factor& factor : term.factors) {
      if (factor.symbol >= 0) symbols.insert(factor.symbol);
      AddSymbols(factor.numerator, symbols);
      AddSymbols(factor.denominator, symbols);
    }
  }
}

Dims With(Dims sizes, const Group& group, int64_t value) {
  for (const int member : group) sizes[member] = value;
  return sizes;
}

class Solver {
 public:
  explicit Solver(const SizeProblem& problem) : problem_(problem) {
    AddSymbols(problem.wanted.extent, involved_);
    std::erase_if(involved_, [&](int size) { return !problem.least[size]; });
  }

  std::optional<Dims> Run() const {
    for (const int size : involved_) {
      const Group tied = TiedTo(size);
      if (auto found = Vary(problem_.example, tied)) return found;
      const Group alike = AlikeTo(size);
      if (auto found = alike == tied ? std::nullopt : Vary(problem_.example, alike)) return found;
    }
    // A product of sizes reaches a small number only once the others are small.
    for (const int size : involved_.size() > 1 ? involved_ : Group()) {
      Dims start = problem_.example;
      for (const int other : involved_) start = With(start, TiedTo(other), 1);
      if (auto found = Vary(start, TiedTo(size))) return found;
    }
    return std::nullopt;
  }

 private:
  Group AlikeTo(int size) const {
    Group group;
    for (int other = 0; other < std::ssize(problem_.example); ++other) {
      if (problem_.least[other] && problem_.example[other] == problem_.example[size]) {
        group.insert(other);
      }
    }
    return group;
  }

  // The sizes that the kept conditions make equal to this one.
  Group TiedTo(int size) const {
    const Group alike = AlikeTo(size);
    Group group = {size};
    for (size_t before = 0; before != group.size();) {
      before = group.size();
      for (const Condition& condition : problem_.kept) {
        if (condition.relation != Relation::kZero) continue;
        Group symbols;
        AddSymbols(condition.extent, symbols);
        const auto is_member = [&](int symbol) { return group.contains(symbol); };
        if (std::ranges::includes(alike, symbols) && std::ranges::any_of(symbols, is_member)) {
          group.merge(symbols);
        }
      }
    }
    return group;
  }

  // Where the wanted extent changes its sign as the group grows, if it does.
  std::optional<int64_t> SignChange(const Dims& start, const Group& group) const {
    const Condition sign = {problem_.wanted.extent, Relation::kNonNegative};
    const auto sign_at = [&](int64_t value) { return sign.Holds(With(start, group, value)); };
    int64_t low = 1;
    int64_t high = kLargestSize;
    const bool first = sign_at(low);
    if (first == sign_at(high)) return std::nullopt;
    while (high - low > 1) (sign_at((low + high) / 2) == first ? low : high) = (low + high) / 2;
    return high;
  }

  // A size that a lowering had to fix is best tried small. Otherwise the example's values are the
  // ones to tune for. Either way, sizes below 1 come last.
  Dims Candidates(const Dims& start, const Group& group) const {
    const bool counts_up = problem_.wanted.relation == Relation::kNonZero;
    const int64_t centre = counts_up ? 1 : start[*group.begin()];
    Dims values = {centre};
    for (int64_t distance = 1; distance <= kReach; ++distance) {
      values.push_back(centre + distance);
      if (centre > distance) values.push_back(centre - distance);
    }
    if (const std::optional<int64_t> change = SignChange(start, group)) {
      values.push_back(*change);
      values.push_back(*change - 1);
    }

    int64_t least = INT64_MIN;
    for (const int member : group) least = std::max(least, problem_.least[member].value_or(0));
    for (int64_t value = 0; value >= least; --value) values.push_back(value);
    std::erase_if(values, [&](int64_t value) { return value < least; });
    return values;
  }

  std::optional<Dims> Vary(Dims sizes, const Group& group) const {
    const Dims values = Candidates(sizes, group);
    const std::vector<int> members(group.begin(), group.end());
    const auto holds = [&](const Condition& condition) { return condition.Holds(sizes); };
    for (const int64_t value : values) {
      for (const int member : members) sizes[member] = value;
      if (holds(problem_.wanted) && std::ranges::all_of(problem_.kept, holds) &&
          problem_.is_new(sizes)) {
        return sizes;
      }
    }
    return std::nullopt;
  }

  const SizeProblem& problem_;
  Group involved_;
};

}  // namespace

std::optional<Dims> Solve(const SizeProblem& problem) { return Solver(problem).Run(); }

}  // namespace weir::aot
