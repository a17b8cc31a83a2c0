// A rule writes one kind of `tf` op as `tfl` ops.

#ifndef WEIR_COMPILER_LITE_LEGALIZE_RULE_H_
#define WEIR_COMPILER_LITE_LEGALIZE_RULE_H_

#include <functional>
#include <string>

#include "compiler/lite/builder/builder.h"  // IWYU pragma: export
#include "llvm/ADT/StringMap.h"
#include "runtime/core/attributes.h"

namespace weir::lite {

// The op to rewrite, and a builder in front of it.
class Node : public Builder {
 public:
  Node(Operation* op, Attributes attributes)
      : Builder(op), op_(op), attributes_(std::move(attributes)) {}

  Operation* op() const { return op_; }
  mlir::ValueRange inputs() const { return op_->getOperands(); }
  Value In(unsigned index = 0) const { return op_->getOperand(index); }
  // An input of indices or sizes.
  Value Indices(unsigned index) { return AsInt32(In(index)); }
  // The result that the rule is to replace.
  Value Out(unsigned index = 0) const { return op_->getResult(index); }

  const Attributes& attributes() const { return attributes_; }
  int64_t IntAttr(std::string_view name) const { return attributes_.Get<int64_t>(name); }
  bool BoolAttr(std::string_view name) const { return attributes_.Get<bool>(name); }
  double FloatAttr(std::string_view name) const { return attributes_.Get<float>(name); }
  const Ints& IntsAttr(std::string_view name) const { return attributes_.Get<Ints>(name); }
  llvm::StringRef TextAttr(std::string_view name) const {
    return attributes_.Get<std::string>(name);
  }

  // One builtin with the node's own results.
  Values As(Kind kind, mlir::ValueRange operands, Settings settings = {}) {
    return Ops(kind, op_->getResultTypes(), operands, settings);
  }

 private:
  Operation* op_;
  Attributes attributes_;
};

// Gives a value for each result. A rule declines by throwing a Failure, and the op then goes
// through its StableHLO lowering. So it need serve only the cases that a builtin serves better.
using Rule = std::function<Values(Node&)>;
using Rules = llvm::StringMap<Rule>;

// Declines unless `condition` holds.
inline void OnlyIf(bool condition, std::string_view otherwise) {
  if (!condition) Unsupported(otherwise);
}

void AddArrayRules(Rules& rules);
void AddMathRules(Rules& rules);
void AddNetworkRules(Rules& rules);
void AddStateRules(Rules& rules);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LEGALIZE_RULE_H_
