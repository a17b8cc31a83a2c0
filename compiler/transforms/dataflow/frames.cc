#include "compiler/transforms/dataflow/frames.h"

#include <optional>
#include <utility>

#include "compiler/transforms/dataflow/nodes.h"

namespace weir {
namespace {

using llvm::dyn_cast;
using mlir::Operation;
using tf_executor::NextIterationSourceOp;

constexpr int kOutermost = 0;

// The frame that all inputs of `node` come from, given where each node's outputs go.
mlir::FailureOr<int> FrameOfInputs(Operation* node,
                                   const llvm::DenseMap<Operation*, int>& output_frames) {
  std::optional<int> frame;
  for (const mlir::Value input : tf_executor::InputsOf(node)) {
    Operation* producer = input.getDefiningOp();
    if (llvm::isa<NextIterationSourceOp>(producer)) continue;

    const int source = output_frames.lookup(producer);
    if (llvm::isa<tf_executor::FetchOp>(node) && source != kOutermost) {
      return EmitGraphError(producer) << "is inside a loop, so it cannot be fetched";
    }
    if (frame.value_or(source) != source) {
      return EmitGraphError(node) << "has inputs from different loops";
    }
    frame = source;
  }
  return frame.value_or(kOutermost);
}

}  // namespace

mlir::FailureOr<std::vector<Frame>> FindFrames(tf_executor::GraphOp graph) {
  std::vector<Frame> frames(1);
  llvm::DenseMap<std::pair<int, mlir::StringAttr>, int> children;
  llvm::DenseMap<Operation*, int> output_frames;
  for (Operation& node : *graph.getBody()) {
    if (llvm::isa<NextIterationSourceOp>(node)) continue;
    const mlir::FailureOr<int> from = FrameOfInputs(&node, output_frames);
    if (mlir::failed(from)) return mlir::failure();

    int owner = *from;
    int to = *from;
    if (auto enter = dyn_cast<tf_executor::EnterOp>(node)) {
      auto [child, is_new] = children.try_emplace({*from, enter.getFrameNameAttr()}, frames.size());
      if (is_new) frames.push_back({*from, frames[*from].depth + 1, {}, {}, {}});
      to = child->second;
      frames[to].enters.push_back(enter);
    } else if (auto exit = dyn_cast<tf_executor::ExitOp>(node)) {
      if (*from == kOutermost) return EmitGraphError(exit) << "is not inside a loop";
      frames[*from].exits.push_back(exit);
      owner = to = frames[*from].parent;
    }
    if (frames[to].depth > kMaxNesting) {
      return EmitGraphError(&node) << "is inside more than " << kMaxNesting << " nested loops";
    }
    frames[owner].nodes.push_back(&node);
    output_frames[&node] = to;
  }
  return frames;
}

}  // namespace weir
