// The gradient of one op: from those of its outputs to those of its inputs.

#ifndef WEIR_COMPILER_GRADIENTS_RULE_H_
#define WEIR_COMPILER_GRADIENTS_RULE_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/gradients/value.h"

namespace weir::gradients {

// What a rule sees of its node. Inputs and outputs are numbered with lists spelled out.
class Backward {
 public:
  Backward(Scope& scope, graph::Node& node, Values output_gradients);

  const std::string& op() const { return node_.op(); }

  const Values& xs() const { return inputs_; }
  const Value& x(int index = 0) const { return inputs_.at(index); }
  Value y(int index = 0) const { return {scope_, {&node_, index}}; }

  // The gradients of the outputs, with zeros for those that have none.
  Value dy(int index = 0) const;
  Values dys() const;
  bool has_dy(int index) const { return static_cast<bool>(output_gradients_.at(index)); }

  template <typename T>
  const T& Attr(std::string_view name) const {
    return attributes_.Get<T>(name);
  }

  // A new node that has those of this node's attributes that its op declares too, unless they are
  // in `attributes` or follow from its inputs.
  Values SimilarOutputs(std::string_view op, const Values& inputs,
                        Attributes attributes = {}) const;
  Value Similar(std::string_view op, const Values& inputs,
                const Attributes& attributes = {}) const {
    return SimilarOutputs(op, inputs, attributes).front();
  }

 private:
  Scope& scope_;
  graph::Node& node_;
  Attributes attributes_;
  Values inputs_;
  Values output_gradients_;
};

// Gives one gradient for each input, and may leave out those at the end that are nothing. With
// complex numbers, a gradient is the output's times the conjugate of the derivative.
using Rule = std::function<Values(const Backward&)>;

// By op type. Each family of ops fills it through one function, `void AddXxxRules(RuleTable&)`.
using RuleTable = std::map<std::string, Rule, std::less<>>;

// Gives one rule to several ops, whose names are separated by spaces.
void Add(RuleTable& table, std::string_view ops, const Rule& rule);

}  // namespace weir::gradients

#endif  // WEIR_COMPILER_GRADIENTS_RULE_H_
