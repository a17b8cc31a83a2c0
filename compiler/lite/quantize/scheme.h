// How integers stand for real numbers, as a plain value and as an element type.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_SCHEME_H_
#define WEIR_COMPILER_LITE_QUANTIZE_SCHEME_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "mlir/IR/Types.h"
#include "runtime/core/dtype.h"

namespace weir::lite {

// real = scale * (stored - zero), with one pair for a tensor or for each slice along `axis`.
struct Scheme {
  static constexpr int kWholeTensor = -1;

  // Of an element type or a tensor type, if it is uniformly quantised.
  static std::optional<Scheme> Of(mlir::Type type);
  mlir::Type ToElementType(mlir::MLIRContext* context) const;

  bool is_per_axis() const { return axis != kWholeTensor; }
  float scale() const { return scales[0]; }
  int64_t zero() const { return zeros[0]; }

  // The range of `storage`.
  int64_t least() const;
  int64_t greatest() const;

  bool operator==(const Scheme&) const = default;

  DType storage = DType::kInt8;
  std::vector<float> scales = {1};
  std::vector<int64_t> zeros = {0};
  int axis = kWholeTensor;
};

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_SCHEME_H_
