#ifndef WEIR_COMPILER_CODEGEN_EMIT_NARROW_FLOATS_H_
#define WEIR_COMPILER_CODEGEN_EMIT_NARROW_FLOATS_H_

#include "compiler/codegen/emit/lanes.h"

namespace weir::codegen {

// Conversions between float32 and the i16 bits of a 16-bit float. They round to
// nearest even, and never call a library.
Lanes DecodeFloat16(Lanes bits);
Lanes EncodeFloat16(Lanes x);
Lanes DecodeBfloat16(Lanes bits);
Lanes EncodeBfloat16(Lanes x);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_NARROW_FLOATS_H_
