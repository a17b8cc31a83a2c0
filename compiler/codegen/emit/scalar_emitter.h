// Emits the arithmetic on elements, for scalars and 1-D vectors of any width.
//
// In registers, float16 and bfloat16 values are f32 already rounded to their type, bool is i1, and
// integers are signless. Only real dtypes are taken.
#ifndef WEIR_COMPILER_CODEGEN_EMIT_SCALAR_EMITTER_H_
#define WEIR_COMPILER_CODEGEN_EMIT_SCALAR_EMITTER_H_

#include "compiler/codegen/graph/scalar_op.h"
#include "compiler/codegen/target/target.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/ValueRange.h"
#include "runtime/core/dtype.h"

namespace weir::codegen {

// The scalar type of an element in a register, and in memory. In memory, 16-bit floats are i16
// and bool is i8.
mlir::Type RegisterType(mlir::MLIRContext* context, DType dtype);
mlir::Type StorageType(mlir::MLIRContext* context, DType dtype);

// Convert between the two. ToStorage also rounds an f32 that is not yet a 16-bit float.
mlir::Value FromStorage(mlir::ImplicitLocOpBuilder& builder, const Target& target, DType dtype,
                        mlir::Value stored);
mlir::Value ToStorage(mlir::ImplicitLocOpBuilder& builder, const Target& target, DType dtype,
                      mlir::Value value);

// Emits `op` with StableHLO's semantics; no operand value traps or yields poison. All operands have
// the same number of lanes. For kSelect, `operand_type` is not read. A few ops emit `scf` regions.
//
// An operand that is an `arith.constant`, or a `vector.broadcast` of one, selects cheaper code:
// kMax and kMin take one instruction, and kPower with a small exponent multiplies.
mlir::Value EmitScalarOp(mlir::ImplicitLocOpBuilder& builder, const Target& target, ScalarOp op,
                         DType operand_type, DType result_type, mlir::ValueRange operands);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_SCALAR_EMITTER_H_
