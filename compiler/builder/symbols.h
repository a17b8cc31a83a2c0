// Answers the questions that Dims ask about their symbols, and remembers the answers as guards.

#ifndef WEIR_COMPILER_BUILDER_SYMBOLS_H_
#define WEIR_COMPILER_BUILDER_SYMBOLS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/builder/dim.h"
#include "compiler/builder/guard.h"
#include "runtime/core/extent.h"

namespace weir::hlo {

// Thrown when building cannot go on while some symbol is open. It is no Failure, so it passes
// through lowerings to whoever made the symbols, who may start again with fewer.
struct OpenSymbol {};

class Symbols {
 public:
  // Every symbol is at least `minimum`, which is not negative.
  explicit Symbols(int64_t minimum) : minimum_(minimum) {}
  Symbols(const Symbols&) = delete;
  Symbols& operator=(const Symbols&) = delete;
  virtual ~Symbols() = default;

  // Whether `guard` holds, if that follows from the minimum or has been decided before.
  std::optional<bool> Prove(const Guard& guard);

  // Whether `guard` holds. Unless that is proved, the answer is chosen and recorded.
  bool Decide(const Guard& guard);

  // The value of `extent`, with a guard that fixes each of its symbols. May throw OpenSymbol.
  virtual int64_t Specialize(const Extent& extent) = 0;

  // For messages.
  virtual std::string Describe(const Extent& extent) const = 0;

  // What has been decided, in that order.
  const std::vector<Guard>& guards() const { return guards_; }

  // For each of `count` symbols, what the guards make it equal to: a number, or the lowest symbol
  // of its kind, which may be itself.
  Extents SolveEqualities(int count) const;

 private:
  struct GuardOrder {
    bool operator()(const Guard& a, const Guard& b) const;
  };

  virtual bool Choose(const Guard& guard) = 0;
  bool ProvablyNonNegative(const Extent& extent) const;
  void Remember(const Guard& guard, bool holds);

  int64_t minimum_;
  std::map<Guard, bool, GuardOrder> answers_;
  std::vector<Guard> guards_;
};

// The symbols of an example call, which answers every question. Each is at least 1.
class ExampleSymbols final : public Symbols {
 public:
  ExampleSymbols() : Symbols(1) {}

  // A new symbol whose value in the example is `hint`.
  Dim Add(int64_t hint);
  const std::vector<int64_t>& hints() const { return hints_; }

  int64_t Specialize(const Extent& extent) override;
  std::string Describe(const Extent& extent) const override;

 private:
  bool Choose(const Guard& guard) override { return guard.Holds(hints_); }

  std::vector<int64_t> hints_;
};

// `extent` with each symbol replaced by what `replacement` gives for its index.
Extent Substitute(const Extent& extent, const std::function<Extent(int)>& replacement);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_SYMBOLS_H_
