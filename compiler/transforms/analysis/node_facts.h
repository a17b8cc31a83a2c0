// Tensor facts as the tf dialect spells them, and as single tf ops make them.

#ifndef WEIR_COMPILER_TRANSFORMS_ANALYSIS_NODE_FACTS_H_
#define WEIR_COMPILER_TRANSFORMS_ANALYSIS_NODE_FACTS_H_

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/ops/tensor_facts.h"
#include "mlir/IR/Operation.h"

namespace weir {

using Facts = std::vector<ops::TensorFacts>;

// What a type says. Of one that is no tensor type, it is a dtype of kInvalid and nothing more.
ops::TensorFacts FactsOfType(mlir::Type type);
Facts FactsOfTypes(mlir::TypeRange types);

// `facts` together with what `type` says. If they contradict each other, the type is believed. A
// reference has no facts but its type's, as what it refers to may change.
ops::TensorFacts Constrain(ops::TensorFacts facts, mlir::Type type);

// The most precise type for a value of type `type` that has these constrained facts.
mlir::Type RefinedType(mlir::Type type, const ops::TensorFacts& facts);

// Infers the results of ops that have neither regions nor functions. Models repeat their layers,
// so it remembers each answer.
class NodeInference {
 public:
  // Not constrained by the op's result types, unless nothing else is known.
  Facts ResultsOf(mlir::Operation* op, const Facts& operands);

 private:
  std::unordered_map<std::string, Facts> answers_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_ANALYSIS_NODE_FACTS_H_
