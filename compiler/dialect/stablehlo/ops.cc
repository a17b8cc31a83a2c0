#include "compiler/dialect/stablehlo/ops.h"

#include <cstdint>

#include "mlir/IR/BuiltinTypes.h"

namespace weir::stablehlo {
namespace {

llvm::ArrayRef<int64_t> ShapeOf(mlir::Value value) {
  return llvm::cast<mlir::RankedTensorType>(value.getType()).getShape();
}

// Attributes of a window that the op does not define are not read, whatever it carries.
template <typename Attribute>
Attribute Inherent(mlir::Operation* op, llvm::StringRef name) {
  return llvm::dyn_cast_or_null<Attribute>(op->getInherentAttr(name).value_or(nullptr));
}

void ReadField(mlir::Operation* op, llvm::StringRef name, int64_t WindowDimension::* field,
               Window& window) {
  if (auto values = Inherent<mlir::DenseI64ArrayAttr>(op, name)) {
    for (size_t i = 0; i < window.size(); ++i) {
      window[i].*field = values[i];
    }
  }
}

}  // namespace

Window WindowOf(mlir::Operation* op) {
  Window window;
  if (auto numbers = Inherent<ConvDimensionNumbersAttr>(op, "dimension_numbers")) {
    for (const int64_t axis : numbers.getKernelSpatialDimensions()) {
      window.push_back({.size = ShapeOf(op->getOperand(1))[axis]});
    }
  } else {
    window.resize(ShapeOf(op->getOperand(0)).size());
  }

  ReadField(op, "window_dimensions", &WindowDimension::size, window);
  ReadField(op, "window_strides", &WindowDimension::stride, window);
  ReadField(op, "base_dilations", &WindowDimension::base_dilation, window);
  ReadField(op, "lhs_dilation", &WindowDimension::base_dilation, window);
  ReadField(op, "window_dilations", &WindowDimension::window_dilation, window);
  ReadField(op, "rhs_dilation", &WindowDimension::window_dilation, window);
  auto padding = Inherent<mlir::DenseIntElementsAttr>(op, "padding");
  auto reversal = Inherent<mlir::DenseBoolArrayAttr>(op, "window_reversal");
  for (size_t i = 0; i < window.size(); ++i) {
    if (padding) {
      window[i].padding_low = padding.getValues<int64_t>()[2 * i];
      window[i].padding_high = padding.getValues<int64_t>()[2 * i + 1];
    }
    window[i].reversed = reversal && reversal[i];
  }
  return window;
}

OpKind SoleOpOf(mlir::Region& body) {
  mlir::Block& block = body.front();
  mlir::Operation& op = block.front();
  const bool is_sole = block.getNumArguments() == 2 && op.getNextNode() == &block.back() &&
                       llvm::equal(op.getOperands(), block.getArguments()) &&
                       llvm::equal(op.getResults(), block.back().getOperands());
  return is_sole && IsElementwise(KindOf(&op)) ? KindOf(&op) : OpKind::kOther;
}

bool IsSolitaryCollective(mlir::Operation* op) {
  auto groups = Inherent<mlir::DenseIntElementsAttr>(
      op, KindOf(op) == OpKind::kCollectivePermute ? "source_target_pairs" : "replica_groups");
  return groups && (!groups.empty() || KindOf(op) != OpKind::kCollectivePermute) &&
         llvm::all_of(groups.getValues<int64_t>(), [](int64_t id) { return id <= 0; });
}

bool IsAnnotation(mlir::Operation* op) {
  if (KindOf(op) == OpKind::kSdyShardingConstraint) {
    return true;
  }
  auto call = llvm::dyn_cast<CustomCallOp>(op);
  return call && op->getOperandTypes() == op->getResultTypes() &&
         llvm::is_contained<llvm::StringRef>(
             {"Sharding", "LayoutConstraint", "annotate_device_placement",
              "xla.sdy.FuncResultSharding"},
             call.call_target_name());
}

int64_t ThreeFryPairingAxis(llvm::ArrayRef<int64_t> shape) {
  const auto* even = llvm::find_if(shape, [](int64_t size) { return size % 2 == 0; });
  return (even != shape.end() ? even : llvm::max_element(shape)) - shape.begin();
}

llvm::ArrayRef<int64_t> OpView::Integers(llvm::StringRef name) {
  auto values = Get<mlir::DenseI64ArrayAttr>(name);
  return values ? values.asArrayRef() : llvm::ArrayRef<int64_t>();
}

int64_t OpView::Integer(llvm::StringRef name, int64_t fallback) {
  auto value = Get<mlir::IntegerAttr>(name);
  return value ? value.getValue().getSExtValue() : fallback;
}

bool OpView::Flag(llvm::StringRef name) {
  auto value = Get<mlir::BoolAttr>(name);
  return value && value.getValue();
}

bool CompareOp::is_total_order() {
  auto type = Get<ComparisonTypeAttr>("compare_type");
  return type && type.getValue() == ComparisonType::TOTALORDER;
}

int64_t SortOp::dimension() {
  const int64_t axis = Integer("dimension", -1);
  return axis < 0 ? axis + static_cast<int64_t>(ShapeOf(operand()).size()) : axis;
}

}  // namespace weir::stablehlo
