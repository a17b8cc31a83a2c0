#include "compiler/codegen/schedule/winograd_choice.h"

#include <algorithm>
#include <cmath>

#include "compiler/codegen/graph/winograd.h"

namespace weir::codegen {
namespace {

// Errors along the two axes multiply, so a square window gets fewer points on each.
constexpr int kMostPointsOfBothAxes = 6;
constexpr int64_t kFewestChannels = 8;

// The machine, in cycles.
constexpr double kFmasPerCycle = 2;
constexpr double kWeightBytesPerCycle = 6;
constexpr double kCyclesPerTransformedVector = 3;
// Below this the choice does not matter, and the plain sum is more accurate.
constexpr double kLeastSavedCycles = 20'000;

double CeilRatio(int64_t a, int64_t b) {
  return std::ceil(static_cast<double>(a) / static_cast<double>(b));
}

}  // namespace

std::optional<std::array<int, 2>> ChooseWinogradTile(const ConvolutionSize& size,
                                                     const Target& target) {
  if (std::min(size.input_channels, size.output_channels) < kFewestChannels) return std::nullopt;
  const int64_t lanes = target.vector_bytes / 4;
  const double input_vectors = CeilRatio(size.input_channels, lanes);
  const double output_vectors = CeilRatio(size.output_channels, lanes);

  // Weights come from memory while the previous ones are in use, with imperfect overlap.
  auto product_cycles = [&](double rows, int64_t matrices) {
    const double weight_vectors =
        static_cast<double>(matrices * size.input_channels) * output_vectors;
    return weight_vectors *
           std::hypot(rows / kFmasPerCycle, target.vector_bytes / kWeightBytesPerCycle);
  };
  const auto pixels = static_cast<double>(size.output[0] * size.output[1]);
  double least_cycles =
      0.9 * product_cycles(pixels, size.taps[0] * size.taps[1]) - kLeastSavedCycles;

  const int most_points =
      size.taps[0] > 1 && size.taps[1] > 1 ? kMostPointsOfBothAxes : kMostWinogradPoints;
  auto largest_tile = [&](int64_t taps) { return taps == 1 ? 1 : most_points + 1 - taps; };
  std::optional<std::array<int, 2>> best;
  for (int height = 1; height <= largest_tile(size.taps[0]); ++height) {
    for (int width = 1; width <= largest_tile(size.taps[1]); ++width) {
      const int64_t points = (height + size.taps[0] - 1) * (width + size.taps[1] - 1);
      const double tiles = CeilRatio(size.output[0], height) * CeilRatio(size.output[1], width);
      const double cycles = product_cycles(tiles, points) + kCyclesPerTransformedVector * tiles *
                                                                static_cast<double>(points) *
                                                                (input_vectors + output_vectors);
      if (cycles < least_cycles) {
        least_cycles = cycles;
        best = {height, width};
      }
    }
  }
  return best;
}

}  // namespace weir::codegen
