// The kernels that parse tf.Example and tf.SequenceExample records. The ops differ only in where
// they take their keys from.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_H_
#define WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves ParseExample and ParseExampleV2.
Kernel MakeParseExample(const KernelNode& node);
Kernel MakeParseSingleExample(const KernelNode& node);

Kernel MakeParseSequenceExample(const KernelNode& node);
Kernel MakeParseSequenceExampleV2(const KernelNode& node);
Kernel MakeParseSingleSequenceExample(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_EXAMPLE_H_
