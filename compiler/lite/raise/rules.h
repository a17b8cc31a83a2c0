// The rules that write `tfl` ops as `tf` ops, by family. Each returns false if the op is of
// another family, and throws a Failure if it is at fault.

#ifndef WEIR_COMPILER_LITE_RAISE_RULES_H_
#define WEIR_COMPILER_LITE_RAISE_RULES_H_

#include <span>

#include "compiler/lite/raise/node.h"

namespace weir::lite::raise {

struct Rule {
  tfl::Kind kind;
  void (*raise)(Node& node);
};

// False if none of `rules` is for the op.
bool ApplyRule(std::span<const Rule> rules, Node& node);

// The commonest elementwise ops and Mean, where all their tensors have 8 bits.
bool RaiseIntegerArithmetic(Node& node);
// Convolutions, matrix products and pools.
bool RaiseLayer(Node& node);
bool RaiseRecurrentLayer(Node& node);
// TFLite_Detection_PostProcess.
bool RaiseDetection(Node& node);
// The ops that are a few `tf` ops.
bool RaiseFormula(Node& node);
// The ops that are one `tf` op with the same operands.
bool RaiseCounterpart(Node& node);

// Whether an op that only moves elements can do so as they are stored: all its data has the one
// scale of its results, or none.
bool KeepsScheme(const Node& node);

}  // namespace weir::lite::raise

#endif  // WEIR_COMPILER_LITE_RAISE_RULES_H_
