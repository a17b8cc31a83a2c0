// An integer that may depend on dimensions known only at run time.

#ifndef WEIR_RUNTIME_CORE_EXTENT_H_
#define WEIR_RUNTIME_CORE_EXTENT_H_

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weir {

// A polynomial with integer coefficients over symbols s0, s1... and floored
// quotients. It is kept in a canonical form, so that == finds the same
// polynomial however it was built. Equality means "equal whatever the symbols
// are"; extents that compare unequal may still coincide at run time.
//
// Arithmetic throws a Failure on overflow and on division by zero.
class Extent {
 public:
  struct Factor;
  struct Term;

  Extent(int64_t constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  static Extent Symbol(int index);

  bool is_constant() const { return terms_ == nullptr; }
  // The whole value if is_constant(), else the constant term.
  int64_t constant() const { return constant_; }
  // The terms that hold symbols.
  std::span<const Term> terms() const;
  // The symbol's index, if this is nothing but a symbol.
  std::optional<int> AsSymbol() const;

  int64_t Evaluate(std::span<const int64_t> symbols) const {
    return is_constant() ? constant_ : EvaluateTerms(symbols);
  }

  // Whether the value is provably at least 0, given that every symbol is.
  bool IsNonNegative() const;

  friend Extent operator+(const Extent& a, const Extent& b);
  friend Extent operator*(const Extent& a, const Extent& b);
  friend bool operator==(const Extent& a, const Extent& b);
  // An arbitrary total order, for sorting and keys. It says nothing of magnitude.
  friend std::strong_ordering CanonicalOrder(const Extent& a, const Extent& b);
  friend Extent FloorDiv(const Extent& a, const Extent& b);
  friend std::optional<Extent> ExactDiv(const Extent& a, const Extent& b);

 private:
  Extent(int64_t constant, std::vector<Term> terms);
  int64_t EvaluateTerms(std::span<const int64_t> symbols) const;

  int64_t constant_;
  std::shared_ptr<const std::vector<Term>> terms_;
};

// A symbol or, if `symbol` is negative, floor(numerator / denominator).
struct Extent::Factor {
  int symbol;
  Extent numerator;
  Extent denominator;
};

struct Extent::Term {
  int64_t coefficient;
  std::vector<Factor> factors;
};

using Extents = std::vector<Extent>;

Extent operator-(const Extent& a);
Extent operator-(const Extent& a, const Extent& b);
inline Extent& operator+=(Extent& a, const Extent& b) { return a = a + b; }
inline Extent& operator*=(Extent& a, const Extent& b) { return a = a * b; }

Extent FloorDiv(const Extent& a, const Extent& b);
// `b` must be positive.
Extent CeilDiv(const Extent& a, const Extent& b);
// Has the sign of `b`.
Extent FloorMod(const Extent& a, const Extent& b);
// The quotient, if `b` provably divides `a`.
std::optional<Extent> ExactDiv(const Extent& a, const Extent& b);

Extent Product(std::span<const Extent> extents);
std::vector<int64_t> Evaluate(std::span<const Extent> extents, std::span<const int64_t> symbols);

// "2*s0*s1 + 3", and "[s0,3]".
std::string ToString(const Extent& extent);
std::string ToString(const Extents& extents);

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_EXTENT_H_
