// Takes a model from its files to a host program, and lowers its clusters on demand.

#ifndef WEIR_COMPILER_DRIVER_FRONT_END_H_
#define WEIR_COMPILER_DRIVER_FRONT_END_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/driver/call_pattern.h"
#include "compiler/driver/description.h"
#include "compiler/driver/graph_drawing.h"
#include "compiler/driver/host_model.h"
#include "compiler/driver/ir_dump.h"
#include "compiler/driver/lowered_cluster.h"
#include "compiler/formats/selection.h"
#include "runtime/core/status.h"

namespace weir::ops {
class OpTable;
}  // namespace weir::ops

namespace weir::driver {

class ModelSource;  // compiler/driver/model_source.h

struct FrontEndOptions {
  // Whether to fold the constants that need not be folded.
  bool fold = true;
  IrDump dump;
  // If set, the module comes from here, and the path only names the model in messages.
  ModelSource* source = nullptr;
  // Null means the built-in ops.
  std::shared_ptr<const ops::OpTable> ops;
};

struct LoweringOutcome {
  // Null with an error.
  std::unique_ptr<LoweredCluster> cluster;
  Status status;
  // With an error: the call may well be valid, and the fallback path should take it.
  bool unlowerable = false;
  // With an error in a tf function: the calls that fail in the same way.
  CallPattern failing_calls;
};

// What the types in the graph say of a cluster's calls.
struct ClusterInterface {
  ClusterDescription description;
  std::vector<TensorDescription> arguments;
};

// Stops after clustering. Unsupported ops are part of the answer.
Result<ModelDescription> DescribeModel(const std::string& path, const Selection& selection,
                                       const FrontEndOptions& options);

// The same, node by node.
Result<std::vector<DrawnFunction>> DrawModel(const std::string& path, const Selection& selection,
                                             const FrontEndOptions& options);

// The same files and options always give the same program, with the same clusters. A stablehlo
// model is one cluster. The const members may be called from many threads at once.
class FrontEnd {
 public:
  // Throws a Failure, which lists every unsupported op if there are any.
  FrontEnd(const std::string& path, const Selection& selection, const FrontEndOptions& options);
  ~FrontEnd();

  const HostModel& host_model() const;

  // In the order of the host program's clusters.
  std::vector<ClusterInterface> DescribeClusters() const;

  // The dimensions of a call's arguments that the model does not fix.
  std::vector<std::vector<bool>> DeclaredOpenDimensions(int cluster,
                                                        std::span<const Tensor> arguments) const;

  // Lowers a cluster of the host program for calls like this one.
  LoweringOutcome Lower(int cluster, std::span<const Tensor> arguments,
                        const OpenParts& open) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_FRONT_END_H_
