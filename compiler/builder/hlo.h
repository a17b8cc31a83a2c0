// The whole builder of stablehlo. None of these headers includes MLIR.
//
// Every function checks its operands and throws Failure with a message fit for the user, so a bad
// graph never makes invalid IR. What may be valid but has no stablehlo form, such as a loop whose
// shapes change, is reported by Unsupported: the caller can then run it on the host. Arrays, Shapes
// and Dims may be parts of such messages.

#ifndef WEIR_COMPILER_BUILDER_HLO_H_
#define WEIR_COMPILER_BUILDER_HLO_H_

// IWYU pragma: begin_exports
#include "compiler/builder/array.h"
#include "compiler/builder/builder.h"
#include "compiler/builder/control_flow.h"
#include "compiler/builder/dim.h"
#include "compiler/builder/elementwise.h"
#include "compiler/builder/indexing.h"
#include "compiler/builder/linear_algebra.h"
#include "compiler/builder/movement.h"
#include "compiler/builder/reduction.h"
#include "compiler/builder/shape.h"
// IWYU pragma: end_exports

#endif  // WEIR_COMPILER_BUILDER_HLO_H_
