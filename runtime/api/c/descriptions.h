// An operation that is yet to be added to its graph.

#ifndef WEIR_RUNTIME_API_C_DESCRIPTIONS_H_
#define WEIR_RUNTIME_API_C_DESCRIPTIONS_H_

#include <set>
#include <string>
#include <vector>

#include "runtime/api/c/graphs.h"

struct TF_OperationDescription {
  struct Input {
    std::vector<weir::graph::Output> tensors;
    bool is_list = false;
  };

  TF_Graph* graph;
  weir::graph::NodeDraft draft;
  std::vector<Input> inputs;
  std::vector<weir::graph::Node*> control_inputs;
  std::set<std::string> colocation;
};

#endif  // WEIR_RUNTIME_API_C_DESCRIPTIONS_H_
