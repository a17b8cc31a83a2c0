// One `tfl` op as its rule sees it, and the means to write it as `tf` ops.

#ifndef WEIR_COMPILER_LITE_RAISE_NODE_H_
#define WEIR_COMPILER_LITE_RAISE_NODE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/scheme.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "llvm/ADT/DenseMap.h"

namespace weir::lite::raise {

using mlir::Value;
using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

// What the `tfl` values of a function have become.
struct Bindings {
  // A quantised tensor is its stored integers.
  llvm::DenseMap<Value, Value> values;
  // The handle of the variable that holds a tensor of state.
  llvm::DenseMap<Value, Value> variables;
};

// The dtype of a tensor, or of the integers that store it. Throws a Failure if there is none.
DType StoredDType(mlir::Type type);

// New ops have no shapes: LiteRT too works them out afresh, whatever a file declares. Every member
// may throw a Failure.
class Node : public TfBuilder {
 public:
  // The ops go at the end of `block`.
  Node(mlir::Operation* op, mlir::Block* block, Bindings& bindings);

  mlir::Operation* op() const { return op_; }
  int64_t IntOption(llvm::StringRef name) const { return tfl::IntOption(op_, name); }
  float FloatOption(llvm::StringRef name) const { return tfl::FloatOption(op_, name); }
  llvm::StringRef StringOption(llvm::StringRef name) const { return tfl::StringOption(op_, name); }

  bool Has(size_t operand) const { return static_cast<bool>(tfl::OptionalOperand(op_, operand)); }
  std::optional<Scheme> SchemeOf(size_t operand) const;
  std::optional<Scheme> ResultScheme(size_t result = 0) const;
  DType ResultDType(size_t result = 0) const;
  // What the file declares. A negative axis counts from the end.
  std::optional<int64_t> DeclaredRank(size_t operand) const;
  std::optional<int64_t> DeclaredSize(size_t operand, int64_t axis) const;

  // An operand as it is stored, and as the numbers that it stands for.
  Value Stored(size_t operand);
  Value Real(size_t operand);

  void SetStored(Value stored, size_t result = 0);
  // Applies the op's fused activation, and quantises if the result is quantised.
  void SetActivated(Value real, size_t result = 0);
  void SetReal(Value real, size_t result = 0);
  // Overwrites an operand that is state.
  void SetState(size_t operand, Value real);

  // The attributes by which an op rounds to the result's levels and applies its fused activation.
  // Nothing unless the result has one scale, and the activation is a pair of limits.
  std::optional<mlir::NamedAttrList> RoundingToResult();

  // Without a dtype, the result has that of the first operand.
  Value Apply(llvm::StringRef op_type, mlir::ValueRange operands, Attributes attributes = {});
  Value Apply(DType dtype, llvm::StringRef op_type, mlir::ValueRange operands,
              Attributes attributes = {});
  mlir::ResultRange ApplyMany(llvm::ArrayRef<DType> dtypes, llvm::StringRef op_type,
                              mlir::ValueRange operands, Attributes attributes = {});

  // A binary op whose second operand is a scalar.
  Value With(llvm::StringRef op_type, Value x, double number);
  Value Scalar(DType dtype, double number);
  Value Cast(Value x, DType dtype);
  Value Reshaped(Value x, llvm::ArrayRef<int64_t> shape);
  Value Transposed(Value x, llvm::ArrayRef<int64_t> permutation);
  Value Concatenated(mlir::ValueRange parts, int64_t axis);
  // A size of -1 reaches the end.
  Value Sliced(Value x, llvm::ArrayRef<int64_t> starts, llvm::ArrayRef<int64_t> sizes);
  Value Activated(Value x);
  mlir::Type Unshaped(DType dtype);

 private:
  Value Operand(size_t index) const;
  Value Quantized(Value real, mlir::Type type);
  // One value for each slice of the scheme, ready to broadcast against a tensor of `type`.
  Value PerSlice(const Scheme& scheme, mlir::Type type, const std::vector<float>& values);

  mlir::Operation* op_;
  Bindings& bindings_;
};

}  // namespace weir::lite::raise

#endif  // WEIR_COMPILER_LITE_RAISE_NODE_H_
