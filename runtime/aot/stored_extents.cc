// Stands in for the arithmetic of runtime/core/extent.cc, which would be a tenth of a small
// library. There it serves only to rebuild stored extents, term by term, and those are in their
// canonical form already.

#include <memory>
#include <utility>
#include <vector>

#include "runtime/core/extent.h"

namespace weir {
namespace {

using Terms = std::vector<Extent::Term>;

std::shared_ptr<const Terms> Share(Terms terms) {
  return terms.empty() ? nullptr : std::make_shared<const Terms>(std::move(terms));
}

}  // namespace

Extent Extent::Symbol(int index) {
  Extent symbol;
  symbol.terms_ = Share({{1, {{.symbol = index}}}});
  return symbol;
}

Extent FloorDiv(const Extent& a, const Extent& b) {
  Extent quotient;
  quotient.terms_ = Share({{1, {{-1, a, b}}}});
  return quotient;
}

// `b` is one factor, and `a` a coefficient or its product with other factors.
Extent operator*(const Extent& a, const Extent& b) {
  Terms terms = {a.is_constant() ? Extent::Term{a.constant()} : a.terms().front()};
  terms.front().factors.push_back(b.terms().front().factors.front());
  Extent product;
  product.terms_ = Share(std::move(terms));
  return product;
}

Extent operator+(const Extent& a, const Extent& b) {
  Terms terms;
  for (const Extent* part : {&a, &b}) {
    for (const Extent::Term& term : part->terms()) terms.push_back(term);
  }
  Extent sum = a.constant() + b.constant();
  sum.terms_ = Share(std::move(terms));
  return sum;
}

}  // namespace weir
