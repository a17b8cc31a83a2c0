// The target for tf.Example and tf.SequenceExample records.

#ifndef WEIR_TOOLS_FUZZ_EXAMPLE_TARGET_H_
#define WEIR_TOOLS_FUZZ_EXAMPLE_TARGET_H_

#include "tools/fuzz/target.h"

namespace weir::fuzz {

Target ExampleTarget();

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_EXAMPLE_TARGET_H_
