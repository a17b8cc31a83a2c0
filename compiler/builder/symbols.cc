#include "compiler/builder/symbols.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/core/text.h"

namespace weir::hlo {
namespace {

using Relation = Guard::Relation;

std::optional<int> SoleSymbol(const Extent::Term& term) {
  if (term.factors.size() != 1 || term.factors.front().symbol < 0) {
    return std::nullopt;
  }
  return term.factors.front().symbol;
}

}  // namespace

bool Symbols::GuardOrder::operator()(const Guard& a, const Guard& b) const {
  return a.relation != b.relation ? a.relation < b.relation
                                  : CanonicalOrder(a.extent, b.extent) < 0;
}

bool Symbols::ProvablyNonNegative(const Extent& extent) const {
  return extent.IsNonNegative() || Substitute(extent, [&](int symbol) {
                                     return Extent::Symbol(symbol) + minimum_;
                                   }).IsNonNegative();
}

void Symbols::Remember(const Guard& guard, bool holds) {
  answers_.emplace(guard, holds);
  answers_.emplace(guard.Negated(), !holds);
  if (guard.relation != Relation::kNonNegative) {
    const Guard mirrored{-guard.extent, guard.relation};
    answers_.emplace(mirrored, holds);
    answers_.emplace(mirrored.Negated(), !holds);
  }
}

std::optional<bool> Symbols::Prove(const Guard& guard) {
  if (const auto answer = answers_.find(guard); answer != answers_.end()) {
    return answer->second;
  }
  std::optional<bool> holds;
  if (guard.extent.is_constant()) {
    return guard.Holds({});
  }
  if (ProvablyNonNegative(-guard.extent - 1)) {
    holds = guard.relation == Relation::kNonZero;
  } else if (guard.relation == Relation::kNonNegative) {
    holds = ProvablyNonNegative(guard.extent) ? std::optional(true) : std::nullopt;
  } else if (ProvablyNonNegative(guard.extent - 1)) {
    holds = guard.relation == Relation::kNonZero;
  }
  if (holds) {
    Remember(guard, *holds);
  }
  return holds;
}

bool Symbols::Decide(const Guard& guard) {
  if (const std::optional<bool> proved = Prove(guard)) {
    return *proved;
  }
  const bool holds = Choose(guard);
  Remember(guard, holds);
  guards_.push_back(holds ? guard : guard.Negated());
  return holds;
}

Extents Symbols::SolveEqualities(int count) const {
  std::vector<int> leaders(count);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int symbol) {
    while (leaders[symbol] != symbol) {
      symbol = leaders[symbol] = leaders[leaders[symbol]];
    }
    return symbol;
  };

  std::vector<std::pair<int, int64_t>> numbers;
  for (const Guard& guard : guards_) {
    const std::span<const Extent::Term> terms = guard.extent.terms();
    const std::optional<int> first = SoleSymbol(terms.front());
    const std::optional<int> last = SoleSymbol(terms.back());
    if (guard.relation != Relation::kZero || !first || !last) {
      continue;
    }
    if (terms.size() == 1) {
      numbers.emplace_back(*first, -guard.extent.constant() / terms.front().coefficient);
    } else if (terms.size() == 2 && guard.extent.constant() == 0 &&
               terms[0].coefficient == -terms[1].coefficient) {
      const auto [low, high] = std::minmax({leader_of(*first), leader_of(*last)});
      leaders[high] = low;
    }
  }

  Extents solution;
  for (int symbol = 0; symbol < count; ++symbol) {
    solution.push_back(Extent::Symbol(symbol));
  }
  for (const auto& [symbol, number] : numbers) {
    solution[leader_of(symbol)] = number;
  }
  for (int symbol = 0; symbol < count; ++symbol) {
    solution[symbol] = solution[leader_of(symbol)];
  }
  return solution;
}

Dim ExampleSymbols::Add(int64_t hint) {
  hints_.push_back(hint);
  return {Extent::Symbol(static_cast<int>(hints_.size()) - 1), this};
}

int64_t ExampleSymbols::Specialize(const Extent& extent) {
  const auto fix = [&](int symbol) {
    Decide({Extent::Symbol(symbol) - hints_[symbol], Relation::kZero});
    return hints_[symbol];
  };
  return Substitute(extent, fix).constant();
}

std::string ExampleSymbols::Describe(const Extent& extent) const {
  return StrCat(extent.Evaluate(hints_));
}

Extent Substitute(const Extent& extent, const std::function<Extent(int)>& replacement) {
  Extent sum = extent.constant();
  for (const Extent::Term& term : extent.terms()) {
    Extent product = term.coefficient;
    for (const Extent::Factor& factor : term.factors) {
      product *= factor.symbol >= 0 ? replacement(factor.symbol)
                                    : FloorDiv(Substitute(factor.numerator, replacement),
                                               Substitute(factor.denominator, replacement));
    }
    sum += product;
  }
  return sum;
}

}  // namespace weir::hlo
