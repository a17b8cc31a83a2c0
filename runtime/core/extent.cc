#include "runtime/core/extent.h"

#include <algorithm>
#include <numeric>

#include "runtime/core/status.h"

namespace weir {
namespace {

using Factor = Extent::Factor;
using Term = Extent::Term;

int64_t Add(int64_t a, int64_t b) {
  int64_t sum = 0;
  Require(!__builtin_add_overflow(a, b, &sum), "a size overflows 64 bits");
  return sum;
}

int64_t Multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  Require(!__builtin_mul_overflow(a, b, &product), "a size overflows 64 bits");
  return product;
}

int64_t FloorDivide(int64_t a, int64_t b) {
  Require(b != 0, "a size is divided by zero");
  if (b == -1) return Multiply(a, -1);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

std::strong_ordering FactorOrder(const Factor& a, const Factor& b) {
  if (a.symbol >= 0 || b.symbol >= 0) return a.symbol <=> b.symbol;
  const std::strong_ordering order = CanonicalOrder(a.numerator, b.numerator);
  return order != 0 ? order : CanonicalOrder(a.denominator, b.denominator);
}

bool FactorBefore(const Factor& a, const Factor& b) { return FactorOrder(a, b) < 0; }

std::strong_ordering MonomialOrder(const Term& a, const Term& b) {
  return std::lexicographical_compare_three_way(a.factors.begin(), a.factors.end(),
                                                b.factors.begin(), b.factors.end(), FactorOrder);
}

// Every term, with the constant as one that has no factors.
std::vector<Term> AllTerms(const Extent& extent) {
  std::vector<Term> terms(extent.terms().begin(), extent.terms().end());
  if (extent.constant() != 0) terms.push_back({extent.constant(), {}});
  return terms;
}

std::optional<Term> DivideTerm(const Term& a, const Term& b) {
  const int64_t coefficient = FloorDivide(a.coefficient, b.coefficient);
  if (Multiply(coefficient, b.coefficient) != a.coefficient) return std::nullopt;
  Term quotient{coefficient, {}};
  std::set_difference(a.factors.begin(), a.factors.end(), b.factors.begin(), b.factors.end(),
                      std::back_inserter(quotient.factors), FactorBefore);
  if (quotient.factors.size() + b.factors.size() != a.factors.size()) return std::nullopt;
  return quotient;
}

// The greatest term in graded order, which multiplication preserves.
Term LeadingTerm(const Extent& extent) {
  return std::ranges::max(AllTerms(extent), [](const Term& a, const Term& b) {
    if (a.factors.size() != b.factors.size()) return a.factors.size() < b.factors.size();
    return MonomialOrder(a, b) > 0;
  });
}

// If `extent` is floor(n / d) + c for a constant d > 0, its factor.
const Factor* SoleQuotient(const Extent& extent) {
  if (extent.terms().size() != 1) return nullptr;
  const Term& term = extent.terms()[0];
  if (term.coefficient != 1 || term.factors.size() != 1) return nullptr;
  const Factor& factor = term.factors[0];
  return factor.symbol < 0 && factor.denominator.is_constant() ? &factor : nullptr;
}

}  // namespace

Extent::Extent(int64_t constant, std::vector<Term> terms) : constant_(constant) {
  std::ranges::sort(terms, [](const Term& a, const Term& b) { return MonomialOrder(a, b) < 0; });
  std::vector<Term> merged;
  for (Term& term : terms) {
    if (term.factors.empty()) {
      constant_ = Add(constant_, term.coefficient);
    } else if (!merged.empty() && MonomialOrder(merged.back(), term) == 0) {
      merged.back().coefficient = Add(merged.back().coefficient, term.coefficient);
    } else {
      merged.push_back(std::move(term));
    }
  }
  std::erase_if(merged, [](const Term& term) { return term.coefficient == 0; });
  if (!merged.empty()) terms_ = std::make_shared<std::vector<Term>>(std::move(merged));
}

Extent Extent::Symbol(int index) { return {0, {Term{1, {Factor{index, 0, 0}}}}}; }

std::span<const Term> Extent::terms() const {
  return terms_ ? std::span<const Term>(*terms_) : std::span<const Term>();
}

std::optional<int> Extent::AsSymbol() const {
  if (constant_ != 0 || terms().size() != 1) return std::nullopt;
  const Term& term = terms()[0];
  if (term.coefficient != 1 || term.factors.size() != 1 || term.factors[0].symbol < 0) {
    return std::nullopt;
  }
  return term.factors[0].symbol;
}

int64_t Extent::EvaluateTerms(std::span<const int64_t> symbols) const {
  int64_t sum = constant_;
  for (const Term& term : *terms_) {
    int64_t product = term.coefficient;
    for (const Factor& factor : term.factors) {
      Require(factor.symbol < std::ssize(symbols), "symbol s", factor.symbol, " has no value");
      product =
          Multiply(product, factor.symbol >= 0 ? symbols[factor.symbol]
                                               : FloorDivide(factor.numerator.Evaluate(symbols),
                                                             factor.denominator.Evaluate(symbols)));
    }
    sum = Add(sum, product);
  }
  return sum;
}

bool Extent::IsNonNegative() const {
  auto non_negative = [](const Factor& factor) {
    return factor.numerator.IsNonNegative() && factor.denominator.IsNonNegative();
  };
  return constant_ >= 0 && std::ranges::all_of(terms(), [&](const Term& term) {
           return term.coefficient > 0 && std::ranges::all_of(term.factors, non_negative);
         });
}

Extent operator+(const Extent& a, const Extent& b) {
  if (a.is_constant() || b.is_constant()) {
    Extent sum = a.is_constant() ? b : a;
    sum.constant_ = Add(a.constant_, b.constant_);
    return sum;
  }
  std::vector<Term> terms = *a.terms_;
  terms.insert(terms.end(), b.terms_->begin(), b.terms_->end());
  return {Add(a.constant_, b.constant_), std::move(terms)};
}

Extent operator*(const Extent& a, const Extent& b) {
  if (a.is_constant() && b.is_constant()) return Multiply(a.constant_, b.constant_);
  std::vector<Term> terms;
  for (const Term& x : AllTerms(a)) {
    for (const Term& y : AllTerms(b)) {
      Term product{Multiply(x.coefficient, y.coefficient), {}};
      std::merge(x.factors.begin(), x.factors.end(), y.factors.begin(), y.factors.end(),
                 std::back_inserter(product.factors), FactorBefore);
      terms.push_back(std::move(product));
    }
  }
  return {0, std::move(terms)};
}

Extent operator-(const Extent& a) { return a * -1; }
Extent operator-(const Extent& a, const Extent& b) { return a + -b; }

bool operator==(const Extent& a, const Extent& b) { return CanonicalOrder(a, b) == 0; }

std::strong_ordering CanonicalOrder(const Extent& a, const Extent& b) {
  if (a.constant_ != b.constant_ || a.terms_ == b.terms_) return a.constant_ <=> b.constant_;
  return std::lexicographical_compare_three_way(
      a.terms().begin(), a.terms().end(), b.terms().begin(), b.terms().end(),
      [](const Term& x, const Term& y) {
        const std::strong_ordering order = MonomialOrder(x, y);
        return order != 0 ? order : x.coefficient <=> y.coefficient;
      });
}

std::optional<Extent> ExactDiv(const Extent& a, const Extent& b) {
  if (b == 0) return std::nullopt;
  if (a.is_constant() && b.is_constant()) {
    const int64_t quotient = FloorDivide(a.constant_, b.constant_);
    return a.constant_ % b.constant_ == 0 ? std::optional<Extent>(quotient) : std::nullopt;
  }

  // Long division.
  const Term divisor = LeadingTerm(b);
  Extent quotient;
  for (Extent rest = a; rest != 0;) {
    std::optional<Term> step = DivideTerm(LeadingTerm(rest), divisor);
    if (!step) return std::nullopt;
    const Extent part(0, {std::move(*step)});
    quotient += part;
    rest = rest - part * b;
  }
  return quotient;
}

Extent FloorDiv(const Extent& a, const Extent& b) {
  Require(b != 0, "a size is divided by zero");
  if (a.is_constant() && b.is_constant()) return FloorDivide(a.constant_, b.constant_);
  if (std::optional<Extent> quotient = ExactDiv(a, b)) return *quotient;
  if (!b.is_constant()) return {0, {Term{1, {Factor{-1, a, b}}}}};
  if (b.constant_ < 0) return FloorDiv(-a, -b);
  if (const Factor* inner = SoleQuotient(a)) {
    return FloorDiv(inner->numerator + inner->denominator * a.constant_, inner->denominator * b);
  }

  // Whole multiples of the divisor come out, and what stays is put in lowest terms.
  int64_t divisor = b.constant_;
  std::vector<Term> whole;
  std::vector<Term> rest;
  int64_t common = divisor;
  for (Term term : a.terms()) {
    if (term.coefficient % divisor == 0) {
      term.coefficient /= divisor;
      whole.push_back(std::move(term));
    } else {
      common = std::gcd(common, term.coefficient);
      rest.push_back(std::move(term));
    }
  }
  const int64_t carried = FloorDivide(a.constant_, divisor);
  if (!rest.empty()) {
    for (Term& term : rest) term.coefficient /= common;
    const int64_t truncated = a.constant_ % divisor;
    const int64_t remainder = truncated < 0 ? truncated + divisor : truncated;
    const Extent numerator(remainder / common, std::move(rest));
    whole.push_back({1, {Factor{-1, numerator, divisor / common}}});
  }
  return {carried, std::move(whole)};
}

Extent CeilDiv(const Extent& a, const Extent& b) {
  std::optional<Extent> quotient = ExactDiv(a, b);
  return quotient ? *quotient : FloorDiv(a + b - 1, b);
}

Extent FloorMod(const Extent& a, const Extent& b) { return a - FloorDiv(a, b) * b; }

Extent Product(std::span<const Extent> extents) {
  Extent product = 1;
  for (const Extent& extent : extents) product *= extent;
  return product;
}

std::vector<int64_t> Evaluate(std::span<const Extent> extents, std::span<const int64_t> symbols) {
  std::vector<int64_t> values;
  values.reserve(extents.size());
  for (const Extent& extent : extents) values.push_back(extent.Evaluate(symbols));
  return values;
}

std::string ToString(const Extent& extent) {
  std::vector<std::string> terms;
  for (const Term& term : AllTerms(extent)) {
    std::vector<std::string> factors;
    if (term.coefficient != 1 || term.factors.empty()) factors.push_back(StrCat(term.coefficient));
    for (const Factor& factor : term.factors) {
      factors.push_back(factor.symbol >= 0
                            ? StrCat("s", factor.symbol)
                            : StrCat("floor((", factor.numerator, ")/(", factor.denominator, "))"));
    }
    terms.push_back(StrJoin(factors, "*"));
  }
  return terms.empty() ? "0" : StrJoin(terms, " + ");
}

std::string ToString(const Extents& extents) { return StrCat("[", StrJoin(extents, ","), "]"); }

}  // namespace weir
