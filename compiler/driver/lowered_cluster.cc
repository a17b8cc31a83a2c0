#include "compiler/driver/lowered_cluster.h"

#include <algorithm>
#include <chrono>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/reference/interpreter.h"

namespace weir::driver {
namespace {

using stablehlo::OpKind;

// Rough costs in nanoseconds. They decide when to compile, and never change an answer.
constexpr double kInterpretOp = 1e3;
constexpr double kInterpretElement = 5;
constexpr double kInterpretMultiply = 1;
constexpr double kCompileProgram = 15e6;
constexpr double kCompileOp = 0.3e6;
constexpr double kCompileContraction = 10e6;
constexpr double kLongestEstimate = 1e18;

// An open dimension counts as 1.
double ElementsOf(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  if (!tensor) return 1;

  double count = 1;
  for (const int64_t size : tensor.getShape()) {
    if (!mlir::ShapedType::isDynamic(size)) count *= static_cast<double>(size);
  }
  return count;
}

// The multiplications behind each element of the result; 0 unless `op` is a contraction.
double DepthOf(mlir::Operation* op) {
  if (auto dot = llvm::dyn_cast<stablehlo::DotGeneralOp>(op)) {
    const auto lhs = llvm::cast<mlir::ShapedType>(op->getOperand(0).getType());
    double depth = 1;
    for (const int64_t axis : dot.dimension_numbers().getLhsContractingDimensions()) {
      depth *= static_cast<double>(std::max<int64_t>(lhs.getDimSize(axis), 1));
    }
    return depth;
  }
  if (auto convolution = llvm::dyn_cast<stablehlo::ConvolutionOp>(op)) {
    const auto filter = llvm::cast<mlir::ShapedType>(op->getOperand(1).getType());
    const int64_t features =
        filter.getDimSize(convolution.dimension_numbers().getKernelOutputFeatureDimension());
    return ElementsOf(filter) / static_cast<double>(std::max<int64_t>(features, 1));
  }
  return 0;
}

std::chrono::nanoseconds ToDuration(double nanoseconds) {
  return std::chrono::nanoseconds(static_cast<int64_t>(std::min(nanoseconds, kLongestEstimate)));
}

}  // namespace

LoweredCluster::LoweredCluster(std::string name, mlir::Operation* function, CallPattern pattern)
    : name_(std::move(name)), function_(function), pattern_(std::move(pattern)) {}

LoweredCluster::~LoweredCluster() { function_->getParentOp()->erase(); }

CostEstimate LoweredCluster::EstimateCost() const {
  double interpretation = 0;
  double compilation = kCompileProgram;
  function_->getParentOp()->walk([&](mlir::Operation* op) {
    if (op->getNumResults() == 0 || stablehlo::KindOf(op) == OpKind::kConstant) return;

    const double results = ElementsOf(op->getResult(0).getType());
    // A reduction, a scatter or a sort works on each element of its input.
    const bool has_body = op->getNumRegions() > 0 && op->getNumOperands() > 0;
    const double elements =
        has_body ? std::max(results, ElementsOf(op->getOperand(0).getType())) : results;
    const double depth = DepthOf(op);
    interpretation +=
        kInterpretOp + elements * kInterpretElement + results * depth * kInterpretMultiply;
    compilation += depth > 0 ? kCompileContraction : kCompileOp;
  });
  return {ToDuration(interpretation), ToDuration(compilation)};
}

Result<std::vector<Tensor>> LoweredCluster::Interpret(std::span<const Tensor> arguments,
                                                      const RunContext& context) const {
  return reference::Run(function_, arguments, context);
}

}  // namespace weir::driver
