// Typing rules: each checks the constraints of one op, or of a family, and yields its result types.
//
// A dynamic size is compatible with any size, and tensor encodings are not looked at.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_RULES_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_RULES_H_

#include <cstdint>
#include <string>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/typing.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeRange.h"

namespace weir::stablehlo {

inline constexpr int64_t kDynamic = mlir::ShapedType::kDynamic;

// One application of a rule to an op. Every failure is a thrown Failure.
class Typing : public OpView {
 public:
  Typing(mlir::Operation* op, llvm::ArrayRef<Sizes> operand_shapes)
      : OpView(op), shapes_(operand_shapes) {}

  int operand_count() const { return static_cast<int>(shapes_.size()); }
  const Sizes& shape(int operand = 0) const { return shapes_[operand]; }
  int64_t rank(int operand = 0) const { return static_cast<int64_t>(shapes_[operand].size()); }
  mlir::Type element(int operand = 0);
  // The declared type of a result, which must exist and be a tensor.
  mlir::RankedTensorType declared(int result = 0);

  void RequireOperandsAtLeast(int count) const;
  void RequireSameElement(int operand, int other);
  void RequireScalar(int operand, const char* role) const;
  void RequireIntegers(int operand, const char* role);
  // `operand` must be a vector of `size` integers.
  void RequireIndexVector(int operand, int64_t size, const char* role);
  // The shape that `count` operands from `first` on must share.
  Sizes CommonShape(int first, int count) const;
  // An array<i64> attribute that must have `size` entries.
  llvm::ArrayRef<int64_t> IntegersOfSize(llvm::StringRef name, int64_t size);
  // An i64 attribute that must name one of `rank` dimensions.
  int64_t Axis(llvm::StringRef name, int64_t rank);

  // Region `index` must take `arguments`. Gives the types that it returns.
  mlir::TypeRange RequireRegion(int index, mlir::TypeRange arguments);
  // Region `index` must combine two groups of scalars, to which `elements` promote, into one. Gives
  // the element types that it works in.
  llvm::SmallVector<mlir::Type> RequireCombiner(int index, llvm::ArrayRef<mlir::Type> elements);
  // Region `index` must map scalars of `elements` to one i1.
  void RequirePredicate(int index, llvm::ArrayRef<mlir::Type> elements);

  // Each says what the next result must be.
  void Yield(llvm::ArrayRef<int64_t> shape, mlir::Type element);
  void Yield(mlir::TypeRange types);
  void YieldAsDeclared();

  // The results' shapes, after checking that every result was yielded.
  llvm::SmallVector<Sizes, 1> Finish();

 private:
  llvm::ArrayRef<Sizes> shapes_;
  llvm::SmallVector<Sizes, 1> results_;
};

std::string Describe(llvm::ArrayRef<int64_t> shape);
std::string Describe(mlir::TypeRange types);

// The OperandClass of an element type, or 0.
int ClassOf(mlir::Type element);
// The type of a complex number's parts; any other type itself.
mlir::Type RealPartOf(mlir::Type element);
bool AreCompatible(mlir::TypeRange types, mlir::TypeRange others);

// The more definite of two sizes or shapes, which must be compatible. `what` is a plural.
int64_t Merge(int64_t size, int64_t other, const char* what);
Sizes Merge(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> other, const char* what);

// Arithmetic that keeps kDynamic and fails on overflow.
int64_t Plus(int64_t size, int64_t other);
int64_t Times(int64_t size, int64_t other);
int64_t ElementCount(llvm::ArrayRef<int64_t> shape);

// `axes` and `more` together must name different dimensions of `rank`.
void RequireAxes(const char* role, int64_t rank, llvm::ArrayRef<int64_t> axes,
                 llvm::ArrayRef<int64_t> more = {});

namespace rules {

// elementwise_rules.cc
void SameType(Typing& op);
void RealOfOperand(Typing& op);
void Predicate(Typing& op);
void Convert(Typing& op);
void Compare(Typing& op);
void Complex(Typing& op);
void Clamp(Typing& op);
void Select(Typing& op);
void ReducePrecision(Typing& op);
void BitcastConvert(Typing& op);

// shape_rules.cc
void Constant(Typing& op);
void ConstantLike(Typing& op);
void Iota(Typing& op);
void Broadcast(Typing& op);
void BroadcastInDim(Typing& op);
void Concatenate(Typing& op);
void Pad(Typing& op);
void Reshape(Typing& op);
void Reverse(Typing& op);
void Slice(Typing& op);
void Transpose(Typing& op);
void DynamicSlice(Typing& op);
void DynamicUpdateSlice(Typing& op);
void DynamicBroadcastInDim(Typing& op);
void DynamicIota(Typing& op);
void DynamicPad(Typing& op);
void DynamicReshape(Typing& op);
void RealDynamicSlice(Typing& op);
void GetDimensionSize(Typing& op);

// indexing_rules.cc
void Gather(Typing& op);
void Scatter(Typing& op);

// contraction_rules.cc
void Convolution(Typing& op);
void Dot(Typing& op);
void DotGeneral(Typing& op);
void Map(Typing& op);
void Reduce(Typing& op);
void ReduceWindow(Typing& op);
void SelectAndScatter(Typing& op);
void Sort(Typing& op);
void TopK(Typing& op);

// algorithm_rules.cc
void BatchNormGrad(Typing& op);
void BatchNormInference(Typing& op);
void BatchNormTraining(Typing& op);
void Cholesky(Typing& op);
void Fft(Typing& op);
void Rng(Typing& op);
void RngBitGenerator(Typing& op);
void TriangularSolve(Typing& op);

// control_rules.cc
void Branch(Typing& op);
void While(Typing& op);
void Return(Typing& op);
void Tuple(Typing& op);
void GetTupleElement(Typing& op);
void Identity(Typing& op);
void Opaque(Typing& op);
void Composite(Typing& op);
void CustomCall(Typing& op);
void Expect(Typing& op);

// communication_rules.cc
void AllGather(Typing& op);
void AllReduce(Typing& op);
void AllToAll(Typing& op);
void ReduceScatter(Typing& op);
void CollectiveBroadcast(Typing& op);
void CollectivePermute(Typing& op);
void ProcessId(Typing& op);
void AsyncStart(Typing& op);
void AsyncDone(Typing& op);
void JoinTokens(Typing& op);
void Transmit(Typing& op);
void Receive(Typing& op);

}  // namespace rules
}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_RULES_H_
