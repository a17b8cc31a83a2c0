#include "compiler/builder/dim.h"

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/builder/guard.h"
#include "compiler/builder/symbols.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

Symbols* SymbolsOf(const Dim& a, const Dim& b) {
  return a.symbols() != nullptr ? a.symbols() : b.symbols();
}

bool BothConstant(const Dim& a, const Dim& b) { return a.is_constant() && b.is_constant(); }

const Dim& Divisor(const Dim& dim) {
  Require(dim != 0, "a size is divided by zero");
  return dim;
}

}  // namespace

int64_t Dim::value() const {
  return is_constant() ? extent_.constant() : symbols_->Specialize(extent_);
}

std::optional<int64_t> Dim::constant() const {
  return extent_.is_constant() ? std::optional(extent_.constant()) : std::nullopt;
}

std::string Dim::ToString() const {
  return is_constant() ? StrCat(extent_.constant()) : symbols_->Describe(extent_);
}

Dim& Dim::operator+=(const Dim& other) { return *this = *this + other; }
Dim& Dim::operator-=(const Dim& other) { return *this = *this - other; }
Dim& Dim::operator*=(const Dim& other) { return *this = *this * other; }

Dim operator+(const Dim& a, const Dim& b) { return {a.extent() + b.extent(), SymbolsOf(a, b)}; }
Dim operator-(const Dim& a, const Dim& b) { return {a.extent() - b.extent(), SymbolsOf(a, b)}; }
Dim operator-(const Dim& a) { return {-a.extent(), a.symbols()}; }
Dim operator*(const Dim& a, const Dim& b) { return {a.extent() * b.extent(), SymbolsOf(a, b)}; }

Dim operator/(const Dim& a, const Dim& b) {
  return {FloorDiv(a.extent(), Divisor(b).extent()), SymbolsOf(a, b)};
}
Dim operator%(const Dim& a, const Dim& b) { return a - (a / b * b); }

Dim CeilDiv(const Dim& a, const Dim& b) {
  if (BothConstant(a, b) || Divisor(b) < 0) {
    return -(-a / b);
  }
  return {weir::CeilDiv(a.extent(), b.extent()), SymbolsOf(a, b)};
}

bool operator==(const Dim& a, const Dim& b) {
  if (KnownEqual(a, b)) {
    return true;
  }
  return !BothConstant(a, b) &&
         SymbolsOf(a, b)->Decide({a.extent() - b.extent(), Guard::Relation::kZero});
}

bool operator>=(const Dim& a, const Dim& b) {
  if (BothConstant(a, b)) {
    return a.value() >= b.value();
  }
  return SymbolsOf(a, b)->Decide({a.extent() - b.extent(), Guard::Relation::kNonNegative});
}

bool operator<=(const Dim& a, const Dim& b) { return b >= a; }
bool operator<(const Dim& a, const Dim& b) { return !(a >= b); }
bool operator>(const Dim& a, const Dim& b) { return !(b >= a); }

Dim Min(const Dim& a, const Dim& b) { return !KnownAtLeast(a, b) && a <= b ? a : b; }
Dim Max(const Dim& a, const Dim& b) { return !KnownAtLeast(b, a) && a >= b ? a : b; }
Dim Clamp(const Dim& low, const Dim& x, const Dim& high) { return Min(Max(x, low), high); }

bool KnownEqual(const Dim& a, const Dim& b) { return a.extent() == b.extent(); }

bool KnownAtLeast(const Dim& a, const Dim& b) {
  if (BothConstant(a, b)) {
    return a.value() >= b.value();
  }
  return SymbolsOf(a, b)
      ->Prove({a.extent() - b.extent(), Guard::Relation::kNonNegative})
      .value_or(false);
}

}  // namespace weir::hlo
