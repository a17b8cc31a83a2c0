// The mathematics of Winograd's convolution, F(tile, taps), along one axis:
//
//   outputs = output * ((weights * taps) .* (input * inputs))
//
// takes tile + taps - 1 multiplies where the plain sum takes tile * taps.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_WINOGRAD_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_WINOGRAD_H_

#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

// Rounding errors grow quickly with the number of multiplies.
inline constexpr int kMostWinogradPoints = 8;

struct WinogradMatrices {
  Matrix input;
  Matrix weights;
  Matrix output;
};

WinogradMatrices MakeWinogradMatrices(int tile, int taps);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_WINOGRAD_H_
