// Chooses the types in which the operands of a sum of products are multiplied.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_NARROW_PRODUCTS_H_
#define WEIR_COMPILER_CODEGEN_BUILD_NARROW_PRODUCTS_H_

#include <functional>
#include <optional>

#include "compiler/codegen/build/builder.h"
#include "compiler/codegen/build/product_operands.h"

namespace weir::codegen {

// Whether int16 holds all its values.
bool IsNarrowInteger(DType dtype);

// Adds the kernel for operands whose types are settled, and returns the sums.
using Contractor = std::function<View(const Operands&)>;

// Puts several products in each lane of a vector, if the target can. `rhs` must be constant.
std::optional<View> ContractNarrow(Builder& builder, Operands operands, const Contractor& contract);

// Widens integers for one product to a lane: to float32, which is faster, if every sum is exact.
View ContractWidened(Builder& builder, Operands operands, const Contractor& contract);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_NARROW_PRODUCTS_H_
