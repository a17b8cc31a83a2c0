#include "compiler/driver/convert.h"

#include <memory>

#include "compiler/bridge/legalize.h"
#include "compiler/bridge/quantized_types.h"
#include "compiler/bridge/spmd/annotations.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/driver/context.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/input_shapes.h"
#include "compiler/driver/pass_runner.h"
#include "compiler/driver/pipelines.h"
#include "compiler/driver/replication.h"
#include "compiler/expand/spell_out_symbols.h"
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

// Some builtins of a .tflite file are read as ops that only Weir has.
void RequireTensorFlowsOps(mlir::ModuleOp module) {
  mlir::Operation* found = nullptr;
  module.walk([&](mlir::Operation* op) {
    if (found == nullptr && tf::OpType(op).starts_with("_Lite")) found = op;
  });
  if (found == nullptr) return;
  Unsupported("node '", tf::NodeName(found).str(), "' (", tf::OpType(found).str(),
              "): TensorFlow has no op that computes this as TensorFlow Lite does");
}

// A dimension that stays open has `open_size` in the example.
std::vector<bridge::ExampleArgument> ExampleArguments(FuncOp main, int64_t open_size) {
  std::vector<bridge::ExampleArgument> arguments;
  for (const TensorDescription& input : DescribeInputs(main)) {
    if (!input.shape) Fail("the rank of input '", input.name, "' is open; give it a shape");
    bridge::ExampleArgument& argument = arguments.emplace_back(input.dtype);
    for (const int64_t size : *input.shape) {
      argument.open.push_back(size == PartialShape::kUnknown);
      argument.shape.push_back(argument.open.back() ? open_size : size);
    }
  }
  return arguments;
}

// The first example that the graph accepts decides what is assumed of open dimensions.
bridge::Legalized LowerWhole(FuncOp main) {
  Status error;
  for (const int64_t open_size : {64, 256, 2}) {
    bridge::LegalizeResult result =
        bridge::Legalize(main, ExampleArguments(main, open_size), OpsOnQuantizedTypes());
    if (result.status.ok()) return std::move(result.program);
    if (error.ok()) error = result.status;
  }
  Throw(error.WithContext("it has no StableHLO form"));
}

}  // namespace

Result<Converted> ConvertToGraphDef(const Conversion& conversion, formats::Encoding encoding) {
  return Capture([&] {
    const Source source(conversion);
    RequireTensorFlowsOps(*source.module);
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

    OutlineReplicatedCalls(*source.module, conversion.dump);
    ThrowIfError(RunPipeline(StandardPipeline(conversion.fold), *source.module, conversion.dump));
    const std::optional<collectives::Grid> grid = InlineReplicatedCalls(*source.module);
    const FuncOp main = source.Find("main");
    const bridge::Legalized program = LowerWhole(main);
    if (!program.hints.empty()) expand::SpellOutSymbols(program.main, program.guards);
    program.main->setAttr("tf.entry_function", main->getAttr("tf.entry_function"));
    spmd::StateDevices(*program.module, grid);
    return Converted{formats::PrintPortableStablehlo(*program.module)};
  });
}

}  // namespace weir::driver
