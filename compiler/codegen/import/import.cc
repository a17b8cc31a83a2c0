#include "compiler/codegen/import/import.h"

#include <cstring>

#include "compiler/codegen/build/builder.h"
#include "compiler/codegen/build/control_flow.h"
#include "compiler/codegen/import/array_ops.h"
#include "compiler/codegen/import/constant_folder.h"
#include "compiler/codegen/import/projections.h"
#include "compiler/codegen/import/scalar_ops.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/site.h"
#include "compiler/expand/expand.h"
#include "compiler/support/tensor_attribute.h"

namespace weir::codegen {
namespace {

using stablehlo::OpKind;

// Gives the listed tensors, which kernels see as pairs of reals, their complex types.
void RestoreComplexTypes(mlir::Attribute positions,
                         std::vector<CompiledProgram::TensorType>& types) {
  auto list = mlir::dyn_cast_if_present<mlir::DenseI64ArrayAttr>(positions);
  for (int64_t position : list ? list.asArrayRef() : llvm::ArrayRef<int64_t>()) {
    CompiledProgram::TensorType& type = types.at(position);
    type.dtype = type.dtype == DType::kFloat32 ? DType::kComplex64 : DType::kComplex128;
    type.shape.pop_back();
  }
}

class Importer {
 public:
  Importer(Graph& graph, const Target& target, const ImportOptions& options)
      : graph_(graph),
        builder_(graph, target, options.inexact_windows, options.bfloat16_products),
        options_(options) {}

  void ImportFunction(mlir::func::FuncOp function) {
    std::vector<View> arguments;
    for (mlir::BlockArgument argument : function.getArguments()) {
      arguments.push_back(graph_.AddTemporary(DTypeOf(argument), ShapeOf(argument)));
      graph_.buffers.back().space = Space::kArgument;
      graph_.buffers.back().index = static_cast<int>(argument.getArgNumber());
      graph_.arguments.push_back({arguments.back().dtype(), arguments.back().shape});
    }
    for (const View& result : ImportRegion(function.getBody(), arguments)) AddResult(result);
  }

 private:
  void AddResult(const View& view) {
    const bool in_place =
        builder_.IsWholeBuffer(view) && graph_.buffers[view.access.buffer].space == Space::kArena;
    Buffer& buffer = graph_.buffers[(in_place ? view : builder_.Clone(view)).access.buffer];
    buffer.space = Space::kResult;
    buffer.index = static_cast<int>(graph_.results.size());
    graph_.results.push_back({view.dtype(), view.shape});
  }

  std::vector<View> ViewsOf(mlir::ValueRange values) {
    std::vector<View> views;
    for (mlir::Value value : values) views.push_back(views_.at(value));
    return views;
  }

  void Define(mlir::ValueRange values, std::span<const View> views) {
    for (auto [value, view] : llvm::zip(values, views)) {
      View& defined = views_[value] = view;
      // Symbolic sizes may be spelt differently here and in the type.
      defined.shape = ShapeOf(value);
      if (IsEmpty(defined.shape)) defined = Splat(view.dtype(), 0, defined.shape);
    }
  }

  std::vector<View> ImportRegion(mlir::Region& region, std::span<const View> arguments) {
    Define(region.getArguments(), arguments);
    for (mlir::Operation& op : region.front().without_terminator()) {
      builder_.set_node(NodeOf(&op));
      const Status status = Capture([&] { Define(op.getResults(), ImportOp(&op)); });
      if (!status.ok()) Throw(status.WithContext(stablehlo::SiteOf(&op)));
    }
    return ViewsOf(region.front().back().getOperands());
  }

  RegionBuilder BuilderOf(mlir::Region& region) {
    return [this, &region](std::span<const View> arguments) {
      return ImportRegion(region, arguments);
    };
  }

  std::vector<View> ImportOp(mlir::Operation* op) {
    if (options_.fold_constants) {
      if (std::optional<Tensor> folded = folder_.Visit(op)) return {ConstantView(*folded)};
    }
    if (auto hoisted = projections_.find(op); hoisted != projections_.end()) {
      const Projection& projection = hoisted->second;
      return {SliceProjection(builder_, projection, views_.at(projection.step),
                              ShapeOf(op->getResult(0)))};
    }
    const std::vector<View> operands = ViewsOf(op->getOperands());
    switch (stablehlo::KindOf(op)) {
      case OpKind::kConstant:
        return {ImportConstant(stablehlo::ConstantOp(op))};
      case OpKind::kWhile:
        return ImportWhile(stablehlo::WhileOp(op), operands);
      case OpKind::kIf: {
        const std::array branches = {BuilderOf(op->getRegion(1)), BuilderOf(op->getRegion(0))};
        return Switch(builder_, operands[0], branches);
      }
      case OpKind::kCase: {
        std::vector<RegionBuilder> branches;
        for (mlir::Region& region : op->getRegions()) branches.push_back(BuilderOf(region));
        return Switch(builder_, operands[0], branches);
      }
      default:
        return ImportArrayOp(builder_, op, operands);
    }
  }

  std::vector<View> ImportWhile(stablehlo::WhileOp op, std::span<const View> operands) {
    std::vector<bool> changes;
    for (auto [in, out] :
         llvm::zip(op.body().getArguments(), op.body().front().back().getOperands())) {
      changes.push_back(in != out);
    }
    for (auto [argument, operand, varies] :
         llvm::zip(op.body().getArguments(), operands, changes)) {
      if (!varies) views_[argument] = operand;
    }
    for (mlir::Operation& inner : op.body().front()) {
      if (std::optional<Projection> projection = HoistProjection(builder_, &inner, views_)) {
        projections_[&inner] = *projection;
      }
    }
    return While(builder_, operands, changes, BuilderOf(op.cond()), BuilderOf(op.body()));
  }

  View ImportConstant(stablehlo::ConstantOp op) {
    if (std::optional<Tensor> splat = SplatValue(op.value())) {
      return Broadcast(ConstantView(*splat), ShapeOf(op.result()), {});
    }
    return ConstantView(FromElementsAttr(op.value()).value());
  }

  View ConstantView(const Tensor& tensor) {
    const int64_t size = SizeOf(tensor.dtype());
    if (tensor.size() == 0 ||
        std::memcmp(tensor.data(), tensor.data() + size, tensor.byte_size() - size) != 0) {
      return graph_.AddConstant(tensor);
    }
    uint64_t bits = 0;
    std::memcpy(&bits, tensor.data(), size);
    return Splat(tensor.dtype(), bits, Extents(tensor.shape().begin(), tensor.shape().end()));
  }

  Graph& graph_;
  Builder builder_;
  const ImportOptions& options_;
  ConstantFolder folder_;
  llvm::DenseMap<mlir::Value, View> views_;
  llvm::DenseMap<mlir::Operation*, Projection> projections_;
};

}  // namespace

Graph Import(mlir::func::FuncOp function, const Target& target, const ImportOptions& options) {
  Graph graph;
  if (auto hints = function->getAttrOfType<mlir::DenseI64ArrayAttr>("weir.hints")) {
    graph.hints = hints.asArrayRef().vec();
  }
  Importer(graph, target, options).ImportFunction(function);
  RestoreComplexTypes(function->getAttr(expand::kComplexArguments), graph.arguments);
  RestoreComplexTypes(function->getAttr(expand::kComplexResults), graph.results);
  return graph;
}

}  // namespace weir::codegen
