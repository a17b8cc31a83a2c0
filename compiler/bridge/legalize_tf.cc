#include "compiler/bridge/legalize_tf.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/bridge/legalize.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/call_graph.h"

namespace weir {
namespace {

using mlir::func::FuncOp;

// Larger than most windows, and divisible by most strides and block sizes.
constexpr int64_t kExampleSize = 240;

std::optional<bridge::ExampleArgument> ExampleOf(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  const std::optional<DType> dtype = tf::DTypeOf(type);
  if (!tensor || !dtype) {
    return std::nullopt;
  }
  bridge::ExampleArgument example;
  example.dtype = *dtype;
  for (const int64_t size : tensor.getShape()) {
    example.open.push_back(mlir::ShapedType::isDynamic(size));
    example.shape.push_back(example.open.back() ? kExampleSize : size);
  }
  return example;
}

void Replace(FuncOp function, bridge::Legalized& program) {
  function.getBody().takeBody(program.main.getBody());
  function.setFunctionType(program.main.getFunctionType());
  for (const mlir::NamedAttribute attribute : program.main->getDialectAttrs()) {
    function->setAttr(attribute.getName(), attribute.getValue());
  }

  mlir::Builder builder(function);
  llvm::SmallVector<mlir::Attribute> guards;
  for (const hlo::Guard& guard : program.guards) {
    guards.push_back(builder.getStringAttr(guard.ToString()));
  }
  if (!guards.empty()) {
    function->setAttr("weir.guards", builder.getArrayAttr(guards));
  }
}

mlir::LogicalResult Run(mlir::ModuleOp module, const ops::OpTable& table) {
  // One public function may call another, so none is replaced until all are lowered.
  std::vector<std::pair<FuncOp, bridge::Legalized>> programs;
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function.isPublic()) {
      continue;
    }
    std::vector<bridge::ExampleArgument> arguments;
    for (const mlir::Type type : function.getArgumentTypes()) {
      const std::optional<bridge::ExampleArgument> example = ExampleOf(type);
      if (!example) {
        return mlir::emitError(function.getLoc(), "arguments must be ranked tensors, not ") << type;
      }
      arguments.push_back(*example);
    }
    bridge::LegalizeResult result = bridge::Legalize(function, arguments, table);
    if (!result.status.ok()) {
      return mlir::emitError(function.getLoc(), result.status.message());
    }
    programs.emplace_back(function, std::move(result.program));
  }

  for (auto& [function, program] : programs) {
    Replace(function, program);
  }
  mlir::SymbolTable symbols(module);
  return VisitLiveFunctions(module, symbols, [](FuncOp /*function*/) { return mlir::success(); });
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLegalizeTfPass(const ops::OpTable& table) {
  return CreateLegalizeTfPass(
      table, {"xla-legalize-tf", "Lower the public functions from tf to stablehlo"});
}

std::unique_ptr<mlir::Pass> CreateLegalizeTfPass(const ops::OpTable& table,
                                                 PassDescription description) {
  return MakeModulePass(description,
                        [&table](mlir::ModuleOp module) { return Run(module, table); });
}

}  // namespace weir
