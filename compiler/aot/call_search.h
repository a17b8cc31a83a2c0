// Lowers a cluster for every kind of call that it may get.
//
// A lowering is right only while the conditions that it met on its way hold. So the search lowers a
// typical call, and then for each of those conditions looks for a call that keeps the ones before
// it and breaks that one. It ends when no such call is left, or at a limit.

#ifndef WEIR_COMPILER_AOT_CALL_SEARCH_H_
#define WEIR_COMPILER_AOT_CALL_SEARCH_H_

#include <memory>
#include <span>
#include <vector>

#include "compiler/driver/front_end.h"
#include "runtime/aot/call_domain.h"

namespace weir::aot {

struct LoweredCase {
  CallDomain domain;
  std::unique_ptr<driver::LoweredCluster> cluster;
  // Whether it computes on empty tensors where the first case does not, and so needs no speed.
  bool is_degenerate = false;
};

struct FailingCase {
  CallDomain domain;
  Status status;
  // The calls may well be valid, and a fallback path should take them.
  bool unlowerable = false;
  // Whether the domain is just the one call whose sizes the message states.
  bool is_exact = false;
};

struct CallCases {
  // The likelier come first.
  std::vector<LoweredCase> lowered;
  std::vector<FailingCase> failing;
  // False if the search met a limit.
  bool is_complete = true;
};

// The result depends on nothing but the model.
CallCases SearchCalls(const driver::FrontEnd& front_end, int cluster,
                      std::span<const TensorDescription> arguments);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_CALL_SEARCH_H_
