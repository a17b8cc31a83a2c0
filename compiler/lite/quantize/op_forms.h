// What LiteRT's int8 kernels ask of each op's tensors.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_OP_FORMS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_OP_FORMS_H_

#include <cstdint>
#include <optional>

#include "compiler/lite/quantize/distribution.h"
#include "compiler/lite/quantize/scheme.h"
#include "mlir/IR/Operation.h"
#include "runtime/core/tensor.h"

namespace weir::lite {

enum class Form : uint8_t {
  kFloatOnly,
  kWeighted,   // Constant symmetric weights as operand 1, and perhaps an int32 bias.
  kRescaling,  // Each tensor has any scheme.
  kSelecting,  // All share a scheme, and the results are some of the operands' values.
  kBlending,   // All share a scheme, and the results are means of the operand's values.
  kReading,    // It takes any scheme, and gives no real numbers.
};

Form FormOf(mlir::Operation* op);

// The scheme that the kernel dictates for its result, if any.
std::optional<Scheme> FixedResultScheme(mlir::Operation* op);

// Outside this range the op's result hardly depends on its operand.
Range SensitiveRange(mlir::Operation* op);

// Of a weighted op.
inline constexpr unsigned kWeightsOperand = 1;
struct WeightedLayout {
  unsigned data = 0;
  std::optional<unsigned> bias;
  // The axis of the weights whose slices may have their own scales.
  int channel_axis = Scheme::kWholeTensor;
};
WeightedLayout LayoutOf(mlir::Operation* op);

// Whether `value` is a tensor of float32.
bool IsReal(mlir::Value value);

// The elements of a float32 constant, unless one is an infinity or a NaN.
std::optional<Tensor> FiniteConstant(mlir::Value value);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_OP_FORMS_H_
