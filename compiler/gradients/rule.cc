#include "compiler/gradients/rule.h"

#include <algorithm>
#include <sstream>

namespace weir::gradients {

Backward::Backward(Scope& scope, graph::Node& node, Values output_gradients)
    : scope_(scope),
      node_(node),
      attributes_(node.attributes()),
      output_gradients_(std::move(output_gradients)) {
  for (const graph::Output input : node.inputs()) inputs_.emplace_back(scope, input);
}

Value Backward::dy(int index) const {
  return has_dy(index) ? output_gradients_[index] : ZerosLike(y(index));
}

Values Backward::dys() const {
  Values gradients;
  for (int index = 0; index < node_.num_outputs(); ++index) gradients.push_back(dy(index));
  return gradients;
}

Values Backward::SimilarOutputs(std::string_view op, const Values& inputs,
                                Attributes attributes) const {
  const graph::OpType type = scope_.graph().library().Get(op);
  for (const auto& [name, value] : attributes_.all()) {
    const bool is_shared =
        type.signature->FindAttr(name) != nullptr && !type.signature->IsDerived(name);
    if (is_shared && !attributes.Has(name)) attributes.Set(name, value);
  }
  return Outputs(op, inputs, attributes);
}

void Add(RuleTable& table, std::string_view ops, const Rule& rule) {
  std::istringstream names{std::string(ops)};
  for (std::string name; names >> name;) {
    Require(table.emplace(name, rule).second, name, " has two gradients");
  }
}

}  // namespace weir::gradients
