#include "compiler/ops/evaluation.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/symbols.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/ops/lowering.h"
#include "compiler/reference/interpreter.h"
#include "runtime/core/quantized_storage.h"

namespace weir::ops {
namespace {

constexpr RunContext kAsInTensorFlow = {.flush_denormals = true};

double ElementsOf(mlir::Value value) {
  return static_cast<double>(llvm::cast<mlir::ShapedType>(value.getType()).getNumElements());
}

// Roughly how many steps the reference engine takes. A loop counts as one pass through its body.
double OperationsIn(mlir::Operation* function) {
  double total = 0;
  function->walk([&](mlir::Operation* op) {
    double steps = op->getNumResults() == 0 ? 0 : ElementsOf(op->getResult(0));
    if (auto dot = llvm::dyn_cast<stablehlo::DotGeneralOp>(op)) {
      for (const int64_t axis : dot.dimension_numbers().getLhsContractingDimensions()) {
        steps *=
            static_cast<double>(llvm::cast<mlir::ShapedType>(dot.lhs().getType()).getDimSize(axis));
      }
    } else if (auto convolution = llvm::dyn_cast<stablehlo::ConvolutionOp>(op)) {
      steps *= ElementsOf(convolution.rhs());
    } else if (auto pool = llvm::dyn_cast<stablehlo::ReduceWindowOp>(op)) {
      for (const stablehlo::WindowDimension& dimension : pool.window()) {
        steps *= static_cast<double>(dimension.size);
      }
    }
    total += steps;
  });
  return total;
}

void RequireWithin(double amount, int64_t limit) {
  if (amount > static_cast<double>(limit)) {
    FailWith(StatusCode::kResourceExhausted, "it is too large to evaluate while compiling");
  }
}

std::vector<Tensor> RunLowering(mlir::MLIRContext* context, const OpDef& def,
                                const Attributes& attributes, const std::vector<Tensor>& inputs,
                                const EvaluationLimits& limits) {
  hlo::ExampleSymbols no_symbols;
  hlo::Emitter emitter(context, no_symbols);
  std::vector<Lowered> lowered(inputs.size());
  std::vector<Tensor> arguments;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (IsPlainData(inputs[i].dtype())) {
      lowered[i].array = emitter.AddArgument({inputs[i].dtype(), inputs[i].shape()}, inputs[i]);
      arguments.push_back(inputs[i]);
    }
  }

  Arrays results;
  double elements = 0;
  for (const Lowered& result : LowerNode(emitter, def, attributes, lowered)) {
    results.push_back(result.array);
    elements += static_cast<double>(result.array.elements().value());
  }
  RequireWithin(elements, limits.result_elements);
  const mlir::OwningOpRef<mlir::ModuleOp> module = emitter.Finish(results);
  RequireWithin(OperationsIn(emitter.main()), limits.operations);
  std::vector<Tensor> outputs = reference::Run(emitter.main(), arguments, kAsInTensorFlow).value();
  RestoreQuantized(outputs, def.signature().OutputDTypes(attributes));
  return outputs;
}

std::vector<Tensor> RunKernel(const OpDef& def, const Attributes& attributes,
                              std::vector<Tensor> inputs, const EvaluationLimits& limits) {
  if (!def.kernel()) {
    Unsupported("it has neither a compiled form nor a host kernel for these dtypes and attributes");
  }
  def.signature().Verify(attributes);
  std::vector<Tensor> results(def.signature().OutputDTypes(attributes).size());
  const KernelEnvironment no_state;
  KernelContext call(inputs, results, no_state, kAsInTensorFlow);
  def.kernel().factory({.name = def.name(), .op = def.name(), .attributes = attributes})(call);

  double elements = 0;
  for (const Tensor& result : results) {
    elements += static_cast<double>(result.size());
  }
  RequireWithin(elements, limits.result_elements);
  return results;
}

}  // namespace

bool LowersAlone(const OpDef& def, const Attributes& attributes) {
  const auto has_lists = [](const std::vector<DType>& dtypes) {
    return std::ranges::count(dtypes, DType::kVariant) > 0;
  };
  return def.CanLower(attributes) && !has_lists(def.signature().InputDTypes(attributes)) &&
         !has_lists(def.signature().OutputDTypes(attributes));
}

Result<std::vector<Tensor>> EvaluateNode(mlir::MLIRContext* context, const OpDef& def,
                                         const Attributes& attributes, std::vector<Tensor> inputs,
                                         const EvaluationLimits& limits) {
  return Capture([&] {
    return LowersAlone(def, attributes) ? RunLowering(context, def, attributes, inputs, limits)
                                        : RunKernel(def, attributes, std::move(inputs), limits);
  });
}

}  // namespace weir::ops
