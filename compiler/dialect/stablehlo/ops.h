// Typed views of the stablehlo ops that have attributes or regions.
//
// Ops are rows of a table (op_table.cc) rather than generated classes, which keeps this header
// light. Tell ops apart with KindOf(), or with llvm::dyn_cast and walk() on a view. Make one from
// an mlir::OperationState, with the operands, attribute names and regions of the specification.
// Accessors assume a verified op, and supply the default of an attribute that is absent.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_OPS_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_OPS_H_

#include <cstdint>

#include "compiler/dialect/stablehlo/attributes.h"  // IWYU pragma: export
#include "compiler/dialect/stablehlo/op_kind.h"     // IWYU pragma: export
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpDefinition.h"

namespace weir::stablehlo {

// Among the slice_sizes of a gather or dynamic_slice: the result type's symbolic dimension.
inline constexpr int64_t kSymbolicSize = -1;

// How a window moves along one dimension.
struct WindowDimension {
  int64_t size = 1;  // mlir::ShapedType::kDynamic for a kernel whose size is not static.
  int64_t stride = 1;
  int64_t padding_low = 0;
  int64_t padding_high = 0;
  int64_t base_dilation = 1;    // A convolution's lhs_dilation.
  int64_t window_dilation = 1;  // A convolution's rhs_dilation.
  bool reversed = false;
};
using Window = llvm::SmallVector<WindowDimension, 4>;

// The window of a reduce_window or select_and_scatter, one entry per operand dimension, or of a
// convolution or dynamic_conv (without its padding), one entry per spatial dimension.
Window WindowOf(mlir::Operation* op);

// If `body` applies one elementwise op to its two arguments, in order, and returns the result:
// that op's kind. Otherwise kOther.
OpKind SoleOpOf(mlir::Region& body);

// Whether `op` is a collective whose groups hold no process but number 0. In a run of one process
// its results are then its first operands, converted to the results' types.
bool IsSolitaryCollective(mlir::Operation* op);

// Whether `op` returns its operands and only carries a hint, as the custom call Sharding does.
bool IsAnnotation(mlir::Operation* op);

// Threefry gives two 32-bit numbers for each counter. The dimension of an rng_bit_generator's
// output along which XLA makes them neighbours: the first even one, or else the longest.
int64_t ThreeFryPairingAxis(llvm::ArrayRef<int64_t> shape);

// What all views share.
class OpView : public mlir::OpState {
 public:
  explicit OpView(mlir::Operation* op = nullptr) : OpState(op) {}

  mlir::Value operand(unsigned index = 0) { return getOperation()->getOperand(index); }
  mlir::Value result(unsigned index = 0) { return getOperation()->getResult(index); }

  // Attributes by name. One that is absent reads as empty, `fallback` or false.
  llvm::ArrayRef<int64_t> Integers(llvm::StringRef name);
  int64_t Integer(llvm::StringRef name, int64_t fallback = 0);
  bool Flag(llvm::StringRef name);

  template <typename Attribute>
  Attribute Get(llvm::StringRef name) {
    return getOperation()->getAttrOfType<Attribute>(name);
  }

 protected:
  mlir::OperandRange Operands(unsigned first, unsigned count) {
    return getOperation()->getOperands().slice(first, count);
  }
  mlir::OperandRange OperandsFrom(unsigned first) {
    return getOperation()->getOperands().drop_front(first);
  }
  unsigned result_count() { return getOperation()->getNumResults(); }
  mlir::Region& region(unsigned index) { return getOperation()->getRegion(index); }
};

// A view of the ops of the given kinds.
template <OpKind... kKinds>
class OpOf : public OpView {
 public:
  using OpView::OpView;

  static bool classof(mlir::Operation* op) { return ((KindOf(op) == kKinds) || ...); }
};

class ConstantOp : public OpOf<OpKind::kConstant> {
 public:
  using OpOf::OpOf;

  mlir::ElementsAttr value() { return Get<mlir::ElementsAttr>("value"); }
};

// Also views the dynamic form.
class IotaOp : public OpOf<OpKind::kIota, OpKind::kDynamicIota> {
 public:
  using OpOf::OpOf;

  int64_t iota_dimension() { return Integer("iota_dimension"); }
};

class CompareOp : public OpOf<OpKind::kCompare> {
 public:
  using OpOf::OpOf;

  mlir::Value lhs() { return operand(0); }
  mlir::Value rhs() { return operand(1); }
  ComparisonDirection comparison_direction() {
    return Get<ComparisonDirectionAttr>("comparison_direction").getValue();
  }
  // Whether floats are compared in IEEE 754's total order, where -0 < 0 and NaN is ordered.
  bool is_total_order();
};

// Also views the dynamic form.
class BroadcastInDimOp : public OpOf<OpKind::kBroadcastInDim, OpKind::kDynamicBroadcastInDim> {
 public:
  using OpOf::OpOf;

  llvm::ArrayRef<int64_t> broadcast_dimensions() { return Integers("broadcast_dimensions"); }
};

class ConcatenateOp : public OpOf<OpKind::kConcatenate> {
 public:
  using OpOf::OpOf;

  int64_t dimension() { return Integer("dimension"); }
};

class PadOp : public OpOf<OpKind::kPad> {
 public:
  using OpOf::OpOf;

  mlir::Value padding_value() { return operand(1); }
  llvm::ArrayRef<int64_t> edge_padding_low() { return Integers("edge_padding_low"); }
  llvm::ArrayRef<int64_t> edge_padding_high() { return Integers("edge_padding_high"); }
  llvm::ArrayRef<int64_t> interior_padding() { return Integers("interior_padding"); }
};

class ReverseOp : public OpOf<OpKind::kReverse> {
 public:
  using OpOf::OpOf;

  llvm::ArrayRef<int64_t> dimensions() { return Integers("dimensions"); }
};

class SliceOp : public OpOf<OpKind::kSlice> {
 public:
  using OpOf::OpOf;

  llvm::ArrayRef<int64_t> start_indices() { return Integers("start_indices"); }
  llvm::ArrayRef<int64_t> limit_indices() { return Integers("limit_indices"); }
  llvm::ArrayRef<int64_t> strides() { return Integers("strides"); }
};

class TransposeOp : public OpOf<OpKind::kTranspose> {
 public:
  using OpOf::OpOf;

  llvm::ArrayRef<int64_t> permutation() { return Integers("permutation"); }
};

class DynamicSliceOp : public OpOf<OpKind::kDynamicSlice> {
 public:
  using OpOf::OpOf;

  mlir::OperandRange start_indices() { return OperandsFrom(1); }
  llvm::ArrayRef<int64_t> slice_sizes() { return Integers("slice_sizes"); }
};

class DynamicUpdateSliceOp : public OpOf<OpKind::kDynamicUpdateSlice> {
 public:
  using OpOf::OpOf;

  mlir::Value update() { return operand(1); }
  mlir::OperandRange start_indices() { return OperandsFrom(2); }
};

class GatherOp : public OpOf<OpKind::kGather> {
 public:
  using OpOf::OpOf;

  mlir::Value start_indices() { return operand(1); }
  GatherDimensionNumbersAttr dimension_numbers() {
    return Get<GatherDimensionNumbersAttr>("dimension_numbers");
  }
  llvm::ArrayRef<int64_t> slice_sizes() { return Integers("slice_sizes"); }
};

class ScatterOp : public OpOf<OpKind::kScatter> {
 public:
  using OpOf::OpOf;

  mlir::OperandRange inputs() { return Operands(0, result_count()); }
  mlir::Value scatter_indices() { return operand(result_count()); }
  mlir::OperandRange updates() { return OperandsFrom(result_count() + 1); }
  ScatterDimensionNumbersAttr dimension_numbers() {
    return Get<ScatterDimensionNumbersAttr>("scatter_dimension_numbers");
  }
  bool unique_indices() { return Flag("unique_indices"); }
  mlir::Region& body() { return region(0); }
};

class DotGeneralOp : public OpOf<OpKind::kDotGeneral> {
 public:
  using OpOf::OpOf;

  mlir::Value lhs() { return operand(0); }
  mlir::Value rhs() { return operand(1); }
  DotDimensionNumbersAttr dimension_numbers() {
    return Get<DotDimensionNumbersAttr>("dot_dimension_numbers");
  }
};

class ConvolutionOp : public OpOf<OpKind::kConvolution> {
 public:
  using OpOf::OpOf;

  mlir::Value lhs() { return operand(0); }
  mlir::Value rhs() { return operand(1); }
  ConvDimensionNumbersAttr dimension_numbers() {
    return Get<ConvDimensionNumbersAttr>("dimension_numbers");
  }
  int64_t feature_group_count() { return Integer("feature_group_count"); }
  int64_t batch_group_count() { return Integer("batch_group_count"); }
  Window window() { return WindowOf(*this); }
};

class ReduceOp : public OpOf<OpKind::kReduce> {
 public:
  using OpOf::OpOf;

  mlir::OperandRange inputs() { return Operands(0, result_count()); }
  mlir::OperandRange init_values() { return OperandsFrom(result_count()); }
  llvm::ArrayRef<int64_t> dimensions() { return Integers("dimensions"); }
  mlir::Region& body() { return region(0); }
};

class ReduceWindowOp : public OpOf<OpKind::kReduceWindow> {
 public:
  using OpOf::OpOf;

  mlir::OperandRange inputs() { return Operands(0, result_count()); }
  mlir::OperandRange init_values() { return OperandsFrom(result_count()); }
  Window window() { return WindowOf(*this); }
  mlir::Region& body() { return region(0); }
};

class SelectAndScatterOp : public OpOf<OpKind::kSelectAndScatter> {
 public:
  using OpOf::OpOf;

  mlir::Value source() { return operand(1); }
  mlir::Value init_value() { return operand(2); }
  Window window() { return WindowOf(*this); }
  mlir::Region& select() { return region(0); }
  mlir::Region& scatter() { return region(1); }
};

class SortOp : public OpOf<OpKind::kSort> {
 public:
  using OpOf::OpOf;

  // Never negative.
  int64_t dimension();
  bool is_stable() { return Flag("is_stable"); }
  mlir::Region& comparator() { return region(0); }
};

class FftOp : public OpOf<OpKind::kFft> {
 public:
  using OpOf::OpOf;

  FftType fft_type() { return Get<FftTypeAttr>("fft_type").getValue(); }
  llvm::ArrayRef<int64_t> fft_length() { return Integers("fft_length"); }
};

class TriangularSolveOp : public OpOf<OpKind::kTriangularSolve> {
 public:
  using OpOf::OpOf;

  mlir::Value a() { return operand(0); }
  mlir::Value b() { return operand(1); }
  bool left_side() { return Flag("left_side"); }
  bool lower() { return Flag("lower"); }
  bool unit_diagonal() { return Flag("unit_diagonal"); }
  TransposeKind transpose_a() { return Get<TransposeKindAttr>("transpose_a").getValue(); }
};

class WhileOp : public OpOf<OpKind::kWhile> {
 public:
  using OpOf::OpOf;

  mlir::Region& cond() { return region(0); }
  mlir::Region& body() { return region(1); }
};

class IfOp : public OpOf<OpKind::kIf> {
 public:
  using OpOf::OpOf;

  mlir::Region& true_branch() { return region(0); }
  mlir::Region& false_branch() { return region(1); }
};

class CaseOp : public OpOf<OpKind::kCase> {
 public:
  using OpOf::OpOf;

  llvm::MutableArrayRef<mlir::Region> branches() { return getOperation()->getRegions(); }
};

class CustomCallOp : public OpOf<OpKind::kCustomCall> {
 public:
  using OpOf::OpOf;

  llvm::StringRef call_target_name() { return Get<mlir::StringAttr>("call_target_name"); }
  bool has_side_effect() { return Flag("has_side_effect"); }
};

// Weir's own custom calls, and their attributes.
//
// weir.check(%ok) fails the run with its message unless every element of %ok is true.
inline constexpr llvm::StringLiteral kCheckTarget = "weir.check";
inline constexpr llvm::StringLiteral kCheckMessage = "weir.message";
// weir.dims() evaluates an affine map of the function's symbols into a vector of i64.
inline constexpr llvm::StringLiteral kDimsTarget = "weir.dims";
inline constexpr llvm::StringLiteral kDimsValues = "weir.values";

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_OPS_H_
