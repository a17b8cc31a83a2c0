// Decides whether a convolution should use Winograd's algorithm, and on what tiles.

#ifndef WEIR_COMPILER_CODEGEN_SCHEDULE_WINOGRAD_CHOICE_H_
#define WEIR_COMPILER_CODEGEN_SCHEDULE_WINOGRAD_CHOICE_H_

#include <array>
#include <cstdint>
#include <optional>

#include "compiler/codegen/target/target.h"

namespace weir::codegen {

// A dense two-dimensional convolution of one image. The batch plays no part, so
// that all batch sizes share their weights.
struct ConvolutionSize {
  std::array<int64_t, 2> output;
  std::array<int64_t, 2> taps;
  int64_t input_channels;
  int64_t output_channels;
};

// The height and width of the output tiles, if that beats the plain sum.
std::optional<std::array<int, 2>> ChooseWinogradTile(const ConvolutionSize& size,
                                                     const Target& target);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_SCHEDULE_WINOGRAD_CHOICE_H_
