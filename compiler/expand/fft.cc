// Fourier transforms as small matrix products: Cooley and Tukey's splitting of a length into
// factors, and Bluestein's convolution for a length that has no small factor.

#include <bit>
#include <complex>
#include <functional>
#include <numbers>
#include <vector>

#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::FftType;
using Number = std::complex<double>;

// The longest transform that is one product with a matrix: in general, and if it cannot be split.
constexpr int64_t kDirectLength = 32;
constexpr int64_t kDirectPrimeLength = 256;

// exp(-2 pi i turns / whole), exact at the quarter turns.
Number Root(__int128_t turns, int64_t whole) {
  const auto quarters = static_cast<int64_t>(turns % whole) * 4;
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(quarters % whole) / static_cast<double>(whole);
  Number root = std::polar(1.0, -angle);
  for (int64_t quarter = 0; quarter < quarters / whole; ++quarter) {
    root = {root.imag(), -root.real()};
  }
  return root;
}

// A constant matrix with the dtype of `like`.
Array Table(Array like, int64_t rows, int64_t columns,
            llvm::function_ref<Number(int64_t, int64_t)> entry) {
  std::vector<double> real;
  std::vector<double> imaginary;
  for (int64_t i = 0; i < rows * columns; ++i) {
    const Number value = entry(i / columns, i % columns);
    real.push_back(value.real());
    imaginary.push_back(value.imag());
  }
  const DType part = ComponentType(like.dtype());
  return hlo::Complex(like.builder().FloatConstant(part, {rows, columns}, real),
                      like.builder().FloatConstant(part, {rows, columns}, imaginary));
}

Array Roots(Array like, int64_t rows, int64_t columns, int64_t whole) {
  return Table(like, rows, columns,
               [&](int64_t i, int64_t j) { return Root(__int128_t{i} * j, whole); });
}

// The factor of `length` to take off first, or 1 if there is no suitable one.
int64_t RadixOf(int64_t length) {
  int64_t best = 1;
  for (int64_t radix = 2; radix <= kDirectPrimeLength && radix * radix <= length; ++radix) {
    if (length % radix == 0 && (best == 1 || radix <= kDirectLength)) {
      best = radix;
    }
  }
  return best;
}

Array Scaled(Array x, int64_t divisor) {
  return hlo::Complex(hlo::Real(x) / divisor, hlo::Imag(x) / divisor);
}

Array Forward(Array x);

Array Inverse(Array x) { return Scaled(hlo::Conj(Forward(hlo::Conj(x))), x.dim(-1).value()); }

Array Bluestein(Array x, int64_t length) {
  const auto size = static_cast<int64_t>(std::bit_ceil<uint64_t>(2 * length));
  const auto chirp_at = [&](int64_t k) { return Root(__int128_t{k} * k, 2 * length); };
  const Array chirp = Table(x, 1, length, [&](int64_t /*row*/, int64_t k) { return chirp_at(k); });
  const Array filter = Table(x, 1, size, [&](int64_t /*row*/, int64_t k) {
    const int64_t distance = std::min(k, size - k);
    return distance < length ? std::conj(chirp_at(distance)) : 0;
  });
  const Array padded = hlo::PadInDim(x * chirp, 0, 1, 0, size - length);
  return hlo::SliceInDim(Inverse(Forward(padded) * Forward(filter)), 1, 0, length) * chirp;
}

// Transforms each row of a matrix.
Array Forward(Array x) {
  const int64_t length = x.dim(1).value();
  const int64_t radix = RadixOf(length);
  if (length <= kDirectLength || (radix == 1 && length <= kDirectPrimeLength)) {
    return hlo::MatMul(x, Roots(x, length, length, length));
  }
  if (radix == 1) {
    return Bluestein(x, length);
  }
  // Element j * rest + k goes to frequency l * radix + i.
  const int64_t rest = length / radix;
  const hlo::Dim& rows = x.dim(0);
  const Array by_k_i = hlo::DotGeneral(hlo::Reshape(x, {rows, radix, rest}),
                                       Roots(x, radix, radix, radix), {{}, {}, {1}, {0}});
  const Array by_i_k = hlo::SwapAxes(by_k_i * Roots(x, rest, radix, length), 1, 2);
  const Array by_i_l = Forward(hlo::Reshape(by_i_k, {rows * radix, rest}));
  return hlo::Reshape(hlo::SwapAxes(hlo::Reshape(by_i_l, {rows, radix, rest}), 1, 2), x.shape());
}

Array TransformAxis(Array x, int64_t axis, bool inverse) {
  const Array moved = hlo::MoveAxis(x, axis, -1);
  const Array rows = hlo::Reshape(moved, {moved.shape().First(-1).elements(), moved.dim(-1)});
  return hlo::MoveAxis(hlo::Reshape(inverse ? Inverse(rows) : Forward(rows), moved.shape()), -1,
                       axis);
}

// The spectra of real signals of `length`, given their first halves.
Array WholeSpectra(Array halves, int64_t length) {
  const Array mirrored = hlo::SliceInDim(halves, -1, 1, 1 + length - halves.dim(-1));
  return hlo::Concatenate({halves, hlo::Conj(hlo::Reverse(mirrored, {halves.rank() - 1}))}, -1);
}

}  // namespace

Arrays decompose::Fft(Original& op) {
  stablehlo::FftOp fft(op);
  const FftType type = fft.fft_type();
  const int64_t last = op.input().rank() - 1;
  const int64_t first = op.input().rank() - std::ssize(fft.fft_length());
  if (KnownEqual(op.shape().elements(), 0) || op.shape().From(first).elements() == 0) {
    return {op.emitter.Zeros(op.dtype(), op.shape())};
  }

  // The last axis of a real signal goes first, and comes back last, to halve the other axes' work.
  const bool inverse = type == FftType::IFFT || type == FftType::IRFFT;
  Array x = op.input();
  if (type != FftType::IRFFT) {
    x = TransformAxis(hlo::Convert(x, op.dtype()), last, inverse);
    x = hlo::SliceInDim(x, last, 0, op.shape()[last]);
  }
  for (int64_t axis = first; axis < last; ++axis) {
    x = TransformAxis(x, axis, inverse);
  }
  if (type == FftType::IRFFT) {
    x = hlo::Real(TransformAxis(WholeSpectra(x, fft.fft_length().back()), last, inverse));
  }
  return {x};
}

}  // namespace weir::expand
