#ifndef WEIR_COMPILER_CODEGEN_EMIT_FLOAT32_FUNCTIONS_H_
#define WEIR_COMPILER_CODEGEN_EMIT_FLOAT32_FUNCTIONS_H_

#include "compiler/codegen/emit/lanes.h"

// Elementary functions of float32 lanes as inline polynomials. Each is within 3
// units in the last place (Tan within 4), and treats zeros, infinities and NaN as
// C does. Subnormal results may become zero, as they do during a run anyway.
namespace weir::codegen::float32 {

Lanes Exp(Lanes x);
Lanes Expm1(Lanes x);
Lanes Log(Lanes x);
Lanes Log1p(Lanes x);
Lanes Logistic(Lanes x);
Lanes Tanh(Lanes x);
Lanes Pow(Lanes x, Lanes y);

// These branch to libm when a lane exceeds about a million.
Lanes Sin(Lanes x);
Lanes Cos(Lanes x);
Lanes Tan(Lanes x);

}  // namespace weir::codegen::float32

#endif  // WEIR_COMPILER_CODEGEN_EMIT_FLOAT32_FUNCTIONS_H_
