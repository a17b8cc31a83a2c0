// Kernels for regular expressions in RE2's syntax. They are the only ones that link RE2.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_REGEX_H_
#define WEIR_RUNTIME_KERNELS_TEXT_REGEX_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Each serves the Static op too. A pattern that is an input is compiled again only when it changes.
Kernel MakeRegexReplace(const KernelNode& node);
Kernel MakeRegexFullMatch(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_REGEX_H_
