// Makes the `tf` ops that rewrites commonly need, all at one place and with one location.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_TF_BUILDER_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_TF_BUILDER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "mlir/IR/Builders.h"
#include "runtime/core/tensor.h"

namespace weir {

class TfBuilder : public mlir::OpBuilder {
 public:
  // The ops go in front of `op`, and stand for its node.
  explicit TfBuilder(mlir::Operation* op) : OpBuilder(op), location_(op->getLoc()) {}

  // An op of one result.
  mlir::Value Op(llvm::StringRef op_type, mlir::Type type, mlir::ValueRange operands,
                 llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

  // An op of any number of results.
  mlir::Operation* Node(llvm::StringRef op_type, mlir::TypeRange types, mlir::ValueRange operands,
                        llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

  mlir::Value Constant(const Tensor& tensor);

  // An int32 scalar, and an int32 vector in which `ShapedType::kDynamic` becomes -1.
  mlir::Value Int(int64_t value);
  mlir::Value Ints(llvm::ArrayRef<int64_t> values);

  // These take a ranked `x`, and return it if nothing would change. At most one size is dynamic.
  mlir::Value Reshape(mlir::Value x, llvm::ArrayRef<int64_t> shape);
  mlir::Value Transpose(mlir::Value x, llvm::ArrayRef<int64_t> permutation);

 private:
  mlir::Location location_;
};

// The elements of `value`, if it is a constant of integers.
std::optional<std::vector<int64_t>> ConstantInts(mlir::Value value);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_TF_BUILDER_H_
