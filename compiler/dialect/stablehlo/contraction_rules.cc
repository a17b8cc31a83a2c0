// Typing rules of contractions, reductions, windows and sorting.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

using Axes = llvm::ArrayRef<int64_t>;

// Checks the sizes of the attributes that WindowOf() reads.
Window CheckWindow(Typing& op, int64_t rank) {
  for (const char* name : {"window_dimensions", "window_strides", "base_dilations",
                           "window_dilations", "lhs_dilation", "rhs_dilation"}) {
    if (op->getInherentAttr(name).value_or(nullptr)) {
      for (const int64_t value : op.IntegersOfSize(name, rank)) {
        Require(value > 0, name, " must be positive");
      }
    }
  }
  if (auto padding = op.Get<mlir::DenseIntElementsAttr>("padding")) {
    Require(padding.getType().getShape() == Axes{rank, 2}, "padding must be ", rank, "x2");
  }
  if (auto reversal = op.Get<mlir::DenseBoolArrayAttr>("window_reversal")) {
    Require(reversal.size() == rank, "window_reversal must have ", rank, " entries");
  }
  return WindowOf(op);
}

Sizes WindowCounts(Typing& op, Sizes shape) {
  const Window window = CheckWindow(op, op.rank());
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    shape[axis] = WindowCount(shape[axis], window[axis]);
  }
  return shape;
}

llvm::SmallVector<mlir::Type> ElementsOf(Typing& op, int count) {
  llvm::SmallVector<mlir::Type> elements;
  for (int operand = 0; operand < count; ++operand) {
    elements.push_back(op.element(operand));
  }
  return elements;
}

// Checks a reduction's inputs, initial values and body, and gives the results' element types.
llvm::SmallVector<mlir::Type> CheckReduction(Typing& op) {
  op.RequireOperandsAtLeast(2);
  Require(op.operand_count() % 2 == 0, "needs one initial value for each input");
  const int count = op.operand_count() / 2;
  for (int input = 0; input < count; ++input) {
    op.RequireScalar(count + input, "an initial value");
  }
  op.RequireCombiner(0, llvm::ArrayRef(ElementsOf(op, 2 * count)).drop_front(count));
  return op.RequireCombiner(0, ElementsOf(op, count));
}

void AppendFreeDimensions(const Sizes& shape, Axes taken, Axes also_taken, Sizes& result) {
  for (int64_t axis = 0; axis < static_cast<int64_t>(shape.size()); ++axis) {
    if (!llvm::is_contained(taken, axis) && !llvm::is_contained(also_taken, axis)) {
      result.push_back(shape[axis]);
    }
  }
}

Sizes MergePairs(Typing& op, Axes lhs, Axes rhs, const char* what) {
  Require(lhs.size() == rhs.size(), "the operands must have as many ", what);
  Sizes sizes;
  for (size_t i = 0; i < lhs.size(); ++i) {
    sizes.push_back(Merge(op.shape(0)[lhs[i]], op.shape(1)[rhs[i]], what));
  }
  return sizes;
}

void CheckLayout(const char* role, int64_t rank, int64_t first, int64_t second, Axes spatial) {
  Require(static_cast<int64_t>(spatial.size()) + 2 == rank, role, " must have rank ", rank);
  RequireAxes(role, rank, {first, second}, spatial);
}

int64_t SizeOfGroup(int64_t size, int64_t groups, const char* what) {
  Require(size == kDynamic || size % groups == 0, what, " of ", size, " cannot be split into ",
          groups, " groups");
  return size == kDynamic ? kDynamic : size / groups;
}

}  // namespace

void Convolution(Typing& op) {
  const auto numbers = op.Get<ConvDimensionNumbersAttr>("dimension_numbers");
  const int64_t rank = op.rank();
  Require(op.rank(1) == rank, "the operands must have the same rank");
  CheckLayout("the input's layout", rank, numbers.getInputBatchDimension(),
              numbers.getInputFeatureDimension(), numbers.getInputSpatialDimensions());
  CheckLayout("the kernel's layout", rank, numbers.getKernelInputFeatureDimension(),
              numbers.getKernelOutputFeatureDimension(), numbers.getKernelSpatialDimensions());
  CheckLayout("the output's layout", rank, numbers.getOutputBatchDimension(),
              numbers.getOutputFeatureDimension(), numbers.getOutputSpatialDimensions());

  const int64_t feature_groups = op.Integer("feature_group_count");
  const int64_t batch_groups = op.Integer("batch_group_count");
  Require(std::min(feature_groups, batch_groups) == 1,
          "the group counts must be positive, and one of them 1");
  const int64_t features = op.shape(0)[numbers.getInputFeatureDimension()];
  const int64_t filters = op.shape(1)[numbers.getKernelOutputFeatureDimension()];
  Merge(SizeOfGroup(features, feature_groups, "an input depth"),
        op.shape(1)[numbers.getKernelInputFeatureDimension()],
        "the depths of an input group and of the kernel");
  SizeOfGroup(filters, feature_groups * batch_groups, "an output depth");

  Sizes shape(rank, kDynamic);
  shape[numbers.getOutputBatchDimension()] =
      SizeOfGroup(op.shape(0)[numbers.getInputBatchDimension()], batch_groups, "a batch");
  shape[numbers.getOutputFeatureDimension()] = filters;
  Window window = CheckWindow(op, rank - 2);
  if (op.operand_count() == 3) {
    op.RequireIntegers(2, "padding");
    Require(op.shape(2) == Sizes{rank - 2, 2}, "padding must be ", rank - 2, "x2");
    window.clear();
  }
  for (size_t i = 0; i < window.size(); ++i) {
    window[i].size = op.shape(1)[numbers.getKernelSpatialDimensions()[i]];
    shape[numbers.getOutputSpatialDimensions()[i]] =
        WindowCount(op.shape(0)[numbers.getInputSpatialDimensions()[i]], window[i]);
  }
  op.Yield(shape, op.declared().getElementType());
}

void Dot(Typing& op) {
  for (const int operand : {0, 1}) {
    Require(op.rank(operand) == 1 || op.rank(operand) == 2, "takes only vectors and matrices");
  }
  Merge(op.shape(0).back(), op.shape(1).front(), "contracting dimensions");
  Sizes shape(op.shape(0).begin(), op.shape(0).end() - 1);
  shape.append(op.shape(1).begin() + 1, op.shape(1).end());
  op.Yield(shape, op.declared().getElementType());
}

void DotGeneral(Typing& op) {
  const auto numbers = op.Get<DotDimensionNumbersAttr>("dot_dimension_numbers");
  const Axes lhs_batch = numbers.getLhsBatchingDimensions();
  const Axes rhs_batch = numbers.getRhsBatchingDimensions();
  const Axes lhs_contracting = numbers.getLhsContractingDimensions();
  const Axes rhs_contracting = numbers.getRhsContractingDimensions();
  RequireAxes("the list of lhs dimensions", op.rank(0), lhs_batch, lhs_contracting);
  RequireAxes("the list of rhs dimensions", op.rank(1), rhs_batch, rhs_contracting);
  MergePairs(op, lhs_contracting, rhs_contracting, "contracting dimensions");

  Sizes shape = MergePairs(op, lhs_batch, rhs_batch, "batching dimensions");
  AppendFreeDimensions(op.shape(0), lhs_batch, lhs_contracting, shape);
  AppendFreeDimensions(op.shape(1), rhs_batch, rhs_contracting, shape);
  op.Yield(shape, op.declared().getElementType());
}

void Map(Typing& op) {
  op.RequireOperandsAtLeast(1);
  const Axes axes = op.IntegersOfSize("dimensions", op.rank());
  RequireAxes("dimensions", op.rank(), axes);
  Require(llvm::is_sorted(axes), "dimensions must be sorted");

  llvm::SmallVector<mlir::Type> arguments;
  for (const mlir::Type element : ElementsOf(op, op.operand_count())) {
    arguments.push_back(mlir::RankedTensorType::get({}, element));
  }
  const mlir::Type element = op.declared().getElementType();
  const mlir::Type scalar = mlir::RankedTensorType::get({}, element);
  Require(AreCompatible(op.RequireRegion(0, arguments), scalar),
          "region 0 must return one element of the result");
  op.Yield(op.CommonShape(0, op.operand_count()), element);
}

void Reduce(Typing& op) {
  const llvm::SmallVector<mlir::Type> elements = CheckReduction(op);
  const Axes axes = op.Integers("dimensions");
  RequireAxes("dimensions", op.rank(), axes);
  Sizes shape;
  AppendFreeDimensions(op.CommonShape(0, op.operand_count() / 2), axes, {}, shape);
  for (const mlir::Type element : elements) {
    op.Yield(shape, element);
  }
}

void ReduceWindow(Typing& op) {
  const llvm::SmallVector<mlir::Type> elements = CheckReduction(op);
  const Sizes shape = WindowCounts(op, op.CommonShape(0, op.operand_count() / 2));
  for (const mlir::Type element : elements) {
    op.Yield(shape, element);
  }
}

void SelectAndScatter(Typing& op) {
  op.RequireSameElement(0, 1);
  op.RequireSameElement(0, 2);
  op.RequireScalar(2, "the initial value");
  Require(op.rank() == 0 || op->hasAttr("window_dimensions"), "needs window_dimensions");
  Merge(op.shape(1), WindowCounts(op, op.shape()), "the source's shape and the numbers of windows");
  op.RequirePredicate(0, {op.element(), op.element()});
  op.Yield(op.shape(), op.RequireCombiner(1, op.element()).front());
}

void Sort(Typing& op) {
  op.RequireOperandsAtLeast(1);
  const int64_t axis = op.Integer("dimension", -1);
  Require(axis >= -op.rank() && axis < op.rank(), "dimension is ", axis, ", which is outside rank ",
          op.rank());
  const Sizes shape = op.CommonShape(0, op.operand_count());
  llvm::SmallVector<mlir::Type> pairs;
  for (const mlir::Type element : ElementsOf(op, op.operand_count())) {
    pairs.append(2, element);
    op.Yield(shape, element);
  }
  op.RequirePredicate(0, pairs);
}

void TopK(Typing& op) {
  Require(op.rank() > 0, "the operand must not be a scalar");
  Sizes shape = op.shape();
  const int64_t k = op.Integer("k");
  Require(k >= 0 && (shape.back() == kDynamic || k <= shape.back()), "k is ", k,
          ", which does not fit in the last dimension");
  shape.back() = k;
  op.Yield(shape, op.element());
  op.Yield(shape, mlir::IntegerType::get(op.getContext(), 32));
}

}  // namespace weir::stablehlo::rules
