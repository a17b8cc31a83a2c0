#include "compiler/expand/spell_out_symbols.h"

#include <map>
#include <string>
#include <vector>

#include "compiler/expand/rewriter.h"
#include "compiler/support/symbolic_type.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using mlir::Operation;
using stablehlo::OpKind;
using Relation = hlo::Guard::Relation;

// Computes extents from the dimensions of the function's arguments.
class Sizes {
 public:
  Sizes(hlo::Emitter& emitter, const Arrays& arguments) : emitter_(emitter) {
    for (const Array argument : arguments) {
      for (int64_t axis = 0; axis < argument.rank(); ++axis) {
        const std::optional<int> symbol = argument.dim(axis).extent().AsSymbol();
        if (!symbol) continue;
        const Array size = emitter.Emit(OpKind::kGetDimensionSize, {argument}, {DType::kInt32, {}},
                                        emitter.IntAttribute("dimension", axis));
        readings_[*symbol].push_back(Convert(size, DType::kInt64));
      }
    }
  }

  Array Of(const Extent& extent) {
    Array sum = emitter_.Scalar(DType::kInt64, extent.constant());
    for (const Extent::Term& term : extent.terms()) {
      Array product = emitter_.Scalar(DType::kInt64, term.coefficient);
      for (const Extent::Factor& factor : term.factors) product = product * Of(factor);
      sum = sum + product;
    }
    return sum;
  }

  Array VectorOf(const Extents& extents) {
    Arrays scalars;
    for (const Extent& extent : extents) scalars.push_back(Of(extent));
    return scalars.empty() ? emitter_.Zeros(DType::kInt64, {0}) : hlo::Stack(scalars, 0);
  }

  void AssertAll(std::span<const hlo::Guard> guards) {
    for (const auto& [symbol, readings] : readings_) {
      Assert(readings.front() > 0, StrCat("s", symbol, " > 0"));
      for (const Array other : llvm::drop_begin(readings)) {
        Assert(other == readings.front(),
               StrCat("all the dimensions that are s", symbol, " agree"));
      }
    }
    for (const hlo::Guard& guard : guards) {
      const Array value = Of(guard.extent);
      const auto equality =
          guard.relation == Relation::kZero ? hlo::Comparison::kEq : hlo::Comparison::kNe;
      Assert(
          guard.relation == Relation::kNonNegative ? value >= 0 : hlo::Compare(equality, value, 0),
          guard.ToString());
    }
  }

 private:
  Array Of(const Extent::Factor& factor) {
    if (factor.symbol >= 0) return readings_.at(factor.symbol).front();

    const Array numerator = Of(factor.numerator);
    const Array denominator = Of(factor.denominator);
    const Array rounded_up = numerator % denominator * denominator < 0;
    return numerator / denominator - Convert(rounded_up, DType::kInt64);
  }

  void Assert(Array holds, std::string_view condition) {
    mlir::Builder builder(emitter_.context());
    const std::string message = StrCat("with the open dimensions of the inputs as s0, s1..., the ",
                                       "program was converted for sizes where ", condition);
    emitter_.EmitMany(
        OpKind::kCustomCall, {holds}, {},
        {emitter_.Attribute("call_target_name", builder.getStringAttr("shape_assertion")),
         emitter_.Attribute("error_message", builder.getStringAttr(message)),
         emitter_.BoolAttribute("has_side_effect", true)});
  }

  hlo::Emitter& emitter_;
  // For each symbol, all the dimensions that it stands for.
  std::map<int, Arrays> readings_;
};

Extents ExtentsOf(const hlo::Shape& shape) {
  Extents extents;
  for (const hlo::Dim& size : shape) extents.push_back(size.extent());
  return extents;
}

// dynamic_slice clamps its starts, which its dynamic form does not promise.
Array SliceOfOpenSize(const Arrays& operands, const hlo::ArrayType& result, Sizes& sizes) {
  const Array x = operands.front();
  Arrays starts;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Array last = sizes.Of((x.dim(axis) - result.shape[axis]).extent());
    starts.push_back(hlo::Clamp(0, Convert(operands[axis + 1], DType::kInt64), last));
  }
  const Array first = hlo::Stack(starts, 0);
  const Array limit = first + sizes.VectorOf(ExtentsOf(result.shape));
  return hlo::Emitter::Of(x).Emit(OpKind::kRealDynamicSlice, {x, first, limit, FullLike(first, 1)},
                                  result);
}

Array GatherOfOpenSize(stablehlo::GatherOp op, Arrays operands, const hlo::ArrayType& result,
                       Sizes& sizes) {
  const auto axes = op.dimension_numbers();
  Extents slice(op.slice_sizes().begin(), op.slice_sizes().end());
  const hlo::Ints dropped =
      hlo::JoinAxes(axes.getCollapsedSliceDims(), axes.getOperandBatchingDims());
  for (const auto [axis, result_axis] :
       llvm::zip_equal(hlo::OtherAxes(dropped, std::ssize(slice)), axes.getOffsetDims())) {
    slice[axis] = result.shape[result_axis].extent();
  }
  operands.push_back(sizes.VectorOf(slice));
  hlo::Emitter& emitter = hlo::Emitter::Of(operands.front());
  return emitter.Emit(OpKind::kDynamicGather, operands, result,
                      emitter.Attribute("dimension_numbers", axes));
}

bool NamesSymbols(Operation* op) {
  return op->hasAttr(stablehlo::kDimsValues) ||
         llvm::is_contained(stablehlo::OpView(op).Integers("slice_sizes"),
                            stablehlo::kSymbolicSize);
}

Array Respell(Operation* op, const Arrays& operands, const hlo::ArrayType& result, Sizes& sizes) {
  if (const auto values = op->getAttrOfType<mlir::AffineMapAttr>(stablehlo::kDimsValues)) {
    return sizes.VectorOf(FromAffineMap(values.getValue()).value_or(Extents()));
  }
  auto gather = llvm::dyn_cast<stablehlo::GatherOp>(op);
  return gather ? GatherOfOpenSize(gather, operands, result, sizes)
                : SliceOfOpenSize(operands, result, sizes);
}

void DropEncodings(mlir::ValueRange values) {
  for (mlir::Value value : values) {
    if (const auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType())) {
      value.setType(mlir::RankedTensorType::get(type.getShape(), type.getElementType()));
    }
  }
}

}  // namespace

void SpellOutSymbols(mlir::func::FuncOp function, std::span<const hlo::Guard> guards) {
  std::vector<Operation*> ops;
  function.walk([&](Operation* op) {
    if (NamesSymbols(op)) ops.push_back(op);
  });

  Rewriter rewriter(function);
  const mlir::ValueRange arguments = function.getArguments();
  rewriter.Build(&function.front().front(), arguments,
                 [&](hlo::Emitter& emitter, const Arrays& all) {
                   Sizes(emitter, all).AssertAll(guards);
                   return Arrays();
                 });
  for (Operation* op : ops) {
    Values inputs(arguments);
    llvm::append_range(inputs, op->getOperands());
    const auto respell = [&](hlo::Emitter& emitter, const Arrays& all) {
      const auto operands = all.begin() + std::ssize(arguments);
      Sizes sizes(emitter, Arrays(all.begin(), operands));
      return Arrays{
          Respell(op, Arrays(operands, all.end()), rewriter.TypeOf(op->getResult(0)), sizes)};
    };
    op->replaceAllUsesWith(rewriter.Build(op, inputs, respell));
    op->erase();
  }

  function.walk([](mlir::Block* block) {
    DropEncodings(block->getArguments());
    for (Operation& op : *block) DropEncodings(op.getResults());
  });
  UpdateSignature(function);
}

}  // namespace weir::expand
