// Turns the product of a tensor with itself into its square.
//
//   %y = "tf.Mul"(%x, %x)   becomes   %y = "tf.Square"(%x)

#ifndef SQUARE_PRODUCTS_H_
#define SQUARE_PRODUCTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

std::unique_ptr<mlir::Pass> CreateSquareProductsPass();

#endif  // SQUARE_PRODUCTS_H_
