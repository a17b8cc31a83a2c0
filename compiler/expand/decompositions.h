// Recipes that write an op in terms of simpler ones. Their results may hold ops that need a
// recipe in turn, and complex numbers.

#ifndef WEIR_COMPILER_EXPAND_DECOMPOSITIONS_H_
#define WEIR_COMPILER_EXPAND_DECOMPOSITIONS_H_

#include "compiler/expand/rewriter.h"

namespace weir::expand {

using Decomposition = hlo::Arrays (*)(Original& op);

namespace decompose {

// batch_norm.cc
hlo::Arrays BatchNormGrad(Original& op);
hlo::Arrays BatchNormInference(Original& op);
hlo::Arrays BatchNormTraining(Original& op);

// bits.cc
hlo::Arrays BitcastConvert(Original& op);
hlo::Arrays MultiplyHigh(Original& op);
hlo::Arrays ReducePrecision(Original& op);

// chlo.cc
hlo::Arrays Chlo(Original& op);

// expectations.cc
hlo::Arrays Expectation(Original& op);

// fft.cc
hlo::Arrays Fft(Original& op);

// linear_algebra.cc
hlo::Arrays Cholesky(Original& op);
hlo::Arrays TriangularSolve(Original& op);

// random.cc
hlo::Arrays Rng(Original& op);
hlo::Arrays RngBitGenerator(Original& op);

// windows.cc
hlo::Arrays BatchGroups(Original& op);
hlo::Arrays SelectAndScatter(Original& op);

}  // namespace decompose
}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_DECOMPOSITIONS_H_
