#include "compiler/gradients/rules.h"

namespace weir::gradients {

void AddArrayRules(RuleTable& table);
void AddElementwiseRules(RuleTable& table);
void AddIndexingRules(RuleTable& table);
void AddLinearAlgebraRules(RuleTable& table);
void AddNetworkRules(RuleTable& table);
void AddReductionRules(RuleTable& table);

const RuleTable& Rules() {
  static const RuleTable* const rules = [] {
    auto* table = new RuleTable;
    AddArrayRules(*table);
    AddElementwiseRules(*table);
    AddIndexingRules(*table);
    AddLinearAlgebraRules(*table);
    AddNetworkRules(*table);
    AddReductionRules(*table);
    return table;
  }();
  return *rules;
}

}  // namespace weir::gradients
