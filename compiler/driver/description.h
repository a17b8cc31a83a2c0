// What can be told about a selection of a model, without running it.

#ifndef WEIR_COMPILER_DRIVER_DESCRIPTION_H_
#define WEIR_COMPILER_DRIVER_DESCRIPTION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/dtype.h"

namespace weir {

// An input or an output.
struct TensorDescription {
  std::string name;
  DType dtype = DType::kInvalid;
  // -1 is a dimension left open; no value means that the rank is open too.
  std::optional<std::vector<int64_t>> shape;
};

// A group of ops that is compiled as one.
struct ClusterDescription {
  std::string name;
  int inputs = 0;
  int outputs = 0;
  // The names of its nodes, loop bodies included, without constants.
  std::vector<std::string> nodes;
};

// A node that is in no cluster, and why.
struct NodeDescription {
  std::string node;
  std::string op;
  std::string reason;
};

// How a selection of a model runs.
struct ModelDescription {
  std::vector<TensorDescription> inputs;
  std::vector<TensorDescription> outputs;
  std::vector<ClusterDescription> clusters;
  // The nodes that the host runs.
  std::vector<NodeDescription> host_nodes;
  // The nodes that nothing can run. The model opens only if there are none.
  std::vector<NodeDescription> unsupported_nodes;
};

}  // namespace weir

#endif  // WEIR_COMPILER_DRIVER_DESCRIPTION_H_
