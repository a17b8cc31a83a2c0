// Emits the multiply-adds of a contraction, with the best instruction that the target has.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_PRODUCTS_H_
#define WEIR_COMPILER_CODEGEN_EMIT_PRODUCTS_H_

#include "compiler/codegen/emit/function_builder.h"
#include "compiler/codegen/emit/lanes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/dtype.h"

namespace weir::codegen {

// Operands narrower than a sum travel packed in 32-bit lanes, and all the products of one lane
// go to one sum. Bytes of either kind meet signed weights.
class ProductEmitter {
 public:
  ProductEmitter(FunctionBuilder& function, DType input_type, int lanes);

  mlir::VectorType sum_type() const { return sum_type_; }
  mlir::VectorType operand_type() const { return operand_type_; }

  // One lane's worth of inputs, in every lane.
  mlir::Value LoadInput(const Address& address);
  mlir::Value Accumulate(mlir::Value input, mlir::Value weights, mlir::Value sums);

 private:
  struct Instruction;

  static const Instruction* FindInstruction(const Target& target, DType input_type);
  mlir::Value Call(mlir::Value input, mlir::Value weights, mlir::Value sums);
  // Emits no instruction, but keeps LLVM from regrouping or delaying additions until they spill.
  mlir::Value Fence(mlir::Value sums);
  // Element `part` of each lane, in the type of the sums.
  Lanes Unpack(mlir::Value packed, int part, bool is_signed);

  FunctionBuilder& function_;
  mlir::ImplicitLocOpBuilder& builder_;
  DType input_type_;
  int per_lane_;
  mlir::VectorType sum_type_;
  mlir::VectorType operand_type_;
  const Instruction* instruction_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_PRODUCTS_H_
