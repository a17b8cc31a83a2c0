// The nodes and edges of a model as it runs, for a picture of it.

#ifndef WEIR_COMPILER_DRIVER_GRAPH_DRAWING_H_
#define WEIR_COMPILER_DRIVER_GRAPH_DRAWING_H_

#include <string>
#include <vector>

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::driver {

struct DrawnNode {
  std::string name;
  // "input" and "output" stand for a function's arguments and results.
  std::string op;
  // Its cluster's name, "host" or "unsupported"; empty for an input or an output.
  std::string place;
  // Why it is in no cluster.
  std::string reason;
  // Such as "float32[?,3]". Constants are no nodes, but are listed with the node that reads them.
  std::vector<std::string> results;
  std::vector<std::string> constants;
  // The positions of the nodes that it reads, which all come before it.
  std::vector<int> inputs;
  // The functions that it calls.
  std::vector<std::string> callees;
};

struct DrawnFunction {
  std::string name;
  std::vector<DrawnNode> nodes;
};

// The public functions of a module that ClusteringPipeline has made, or of a stablehlo module, and
// all that they call. A cluster's nodes stand in place of its call.
std::vector<DrawnFunction> DrawFunctions(mlir::Operation* module);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_GRAPH_DRAWING_H_
