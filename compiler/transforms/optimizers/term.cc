#include "compiler/transforms/optimizers/term.h"

#include "compiler/dialect/tf/values.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::optimizers {
namespace {

bool IsScalar(mlir::TensorType type) { return type.hasRank() && type.getRank() == 0; }

// Anything less plain is left to shape inference.
mlir::Type ResultType(mlir::Value first, mlir::Value second) {
  const auto a = llvm::cast<mlir::TensorType>(first.getType());
  const auto b = llvm::cast<mlir::TensorType>(second.getType());
  if (a == b || IsScalar(b)) return a;
  if (IsScalar(a)) return b;
  return mlir::UnrankedTensorType::get(a.getElementType());
}

}  // namespace

Term Term::Constant(double number) const {
  const DType dtype = tf::DTypeOf(value_.getType()).value_or(DType::kFloat32);
  const Tensor scalar = Tensor::FromDoubles(dtype, {}, {&number, 1});
  return {*builder_, builder_->Constant(scalar)};
}

Term Term::Apply(llvm::StringRef op_type) const {
  return {*builder_, builder_->Op(op_type, value_.getType(), value_)};
}

Term Term::Apply(llvm::StringRef op_type, Term other) const {
  const mlir::Type type = ResultType(value_, other.value_);
  return {*builder_, builder_->Op(op_type, type, {value_, other.value_})};
}

}  // namespace weir::optimizers
