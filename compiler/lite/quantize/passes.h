// The kinds of quantisation that need no samples, as passes for weir-opt.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_PASSES_H_
#define WEIR_COMPILER_LITE_QUANTIZE_PASSES_H_

namespace weir::lite {

void RegisterQuantizationPasses();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_PASSES_H_
