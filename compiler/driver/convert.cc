#include "compiler/driver/convert.h"

#include <memory>

#include "compiler/bridge/legalize.h"
#include "compiler/bridge/quantized_types.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/driver/context.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/input_shapes.h"
#include "compiler/driver/pass_runner.h"
#include "compiler/driver/pipelines.h"
#include "compiler/formats/model.h"
#include "compiler/formats/portable_stablehlo.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

// The selected part of the model, with the user's shapes.
struct Source {
  explicit Source(const Conversion& conversion) {
    Selection selection = conversion.selection;
    for (const auto& [name, shape] : conversion.shapes) selection.feeds.push_back(name);
    module = Model::Open(conversion.path, selection.tags, *context, ops::BuiltinOps())
                 .value()
                 ->Import(selection)
                 .value();
    NarrowInputs(Find("main"), conversion.shapes);
    conversion.dump.Write("imported", *module);
  }

  FuncOp Find(llvm::StringRef name) const { return module.get().lookupSymbol<FuncOp>(name); }

  bool MainHas(llvm::function_ref<bool(mlir::Operation*)> test) const {
    const auto check = [&](mlir::Operation* op) {
      return test(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
    };
    return Find("main").walk(check).wasInterrupted();
  }

  std::unique_ptr<mlir::MLIRContext> context = CreateContext();
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

std::vector<bridge::ExampleArgument> FixedArguments(FuncOp main) {
  std::vector<bridge::ExampleArgument> arguments;
  for (const TensorDescription& input : DescribeInputs(main)) {
    const PartialShape shape{input.shape};
    Require(shape.fully_known(), "input '", input.name, "' has shape ", shape,
            ", but StableHLO is written for fixed shapes; give it one");
    arguments.push_back({.dtype = input.dtype, .shape = shape.dims.value_or(Dims())});
  }
  return arguments;
}

}  // namespace

Result<Converted> ConvertToGraphDef(const Conversion& conversion, formats::Encoding encoding) {
  return Capture([&] {
    const Source source(conversion);
    // Any other graph keeps its own control flow and its control edges.
    if (source.MainHas(llvm::IsaPred<mlir::CallOpInterface>)) {
      ThrowIfError(RunPipeline(FlatteningPipeline(), *source.module, conversion.dump));
    }
    return Converted{.contents = formats::ExportGraphDef(*source.module, encoding).value(),
                     .needs_init = source.Find("init") != nullptr};
  });
}

Result<Converted> ConvertToStablehlo(const Conversion& conversion) {
  return Capture([&] {
    const Source source(conversion);
    if (HasStablehlo(*source.module))
      return Converted{formats::PrintPortableStablehlo(*source.module)};

    ThrowIfError(RunPipeline(StandardPipeline(conversion.fold), *source.module, conversion.dump));
    const FuncOp main = source.Find("main");
    bridge::LegalizeResult result =
        bridge::Legalize(main, FixedArguments(main), OpsOnQuantizedTypes());
    ThrowIfError(result.status.WithContext("it has no StableHLO form"));
    result.program.main->setAttr("tf.entry_function", main->getAttr("tf.entry_function"));
    return Converted{formats::PrintPortableStablehlo(*result.program.module)};
  });
}

}  // namespace weir::driver
