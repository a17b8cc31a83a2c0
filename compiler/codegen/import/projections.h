// Takes a recurrent cell's product of its input out of the loop. In the loop,
//
//   dot(reshape(dynamic_slice(inputs, step)), weights)
//
// reads all the weights for one row. Ahead of it, dot(inputs, weights) does every
// step at the speed of a matrix product, and the loop only slices the result.

#ifndef WEIR_COMPILER_CODEGEN_IMPORT_PROJECTIONS_H_
#define WEIR_COMPILER_CODEGEN_IMPORT_PROJECTIONS_H_

#include <optional>

#include "compiler/codegen/build/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Operation.h"

namespace weir::codegen {

struct Projection {
  // The results of all steps, along the first dimension.
  View products;
  mlir::Value step;
};

// Adds the whole product, if `op` is such a dot and `outside` has its inputs and weights.
std::optional<Projection> HoistProjection(Builder& builder, mlir::Operation* op,
                                          const llvm::DenseMap<mlir::Value, View>& outside);

View SliceProjection(Builder& builder, const Projection& projection, const View& step,
                     const Extents& shape);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_IMPORT_PROJECTIONS_H_
