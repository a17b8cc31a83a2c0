// Loops and branches that run in the program.
//
// Each lambda is called once, to build its region. It may use any array made before it, but
// arrays made inside it must leave only as its results.

#ifndef WEIR_COMPILER_BUILDER_CONTROL_FLOW_H_
#define WEIR_COMPILER_BUILDER_CONTROL_FLOW_H_

#include <functional>
#include <vector>

#include "compiler/builder/array.h"

namespace weir::hlo {

// Runs `body` while `condition` gives a true scalar. `state` is not empty. It is Unsupported if
// the body changes a shape.
Arrays While(const Arrays& state, const std::function<Array(const Arrays&)>& condition,
             const std::function<Arrays(const Arrays&)>& body);

// Runs `body` for each int32 scalar index in [0, count). `state` is not empty.
Arrays For(const Operand& count, const Arrays& state,
           const std::function<Arrays(Array index, const Arrays&)>& body);

// It is Unsupported, in both, if the branches' results differ in shape.
using Branch = std::function<Arrays()>;
Arrays If(Array condition, const Branch& on_true, const Branch& on_false);

// An int32 `index` that is out of range takes the last branch.
Arrays Case(Array index, const std::vector<Branch>& branches);

// Calls `body` as While would, but throws its ops away. It serves to learn the shapes that a
// body makes: nothing else about its arrays may be used afterwards.
void Rehearse(Builder& builder, const Arrays& state,
              const std::function<void(const Arrays&)>& body);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_CONTROL_FLOW_H_
