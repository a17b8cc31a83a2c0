// Fourier transforms of any length, in complex double.

#include <bit>
#include <complex>
#include <numbers>
#include <span>
#include <vector>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::FftType;
using Signal = std::vector<Complex>;

// exp(-2 pi i turns / whole)
Complex Root(int64_t turns, int64_t whole) {
  return std::polar(
      1.0, -2 * std::numbers::pi * static_cast<double>(turns) / static_cast<double>(whole));
}

void Conjugate(Signal& signal, double scale = 1) {
  for (Complex& value : signal) {
    value = std::conj(value) * scale;
  }
}

// The forward transform of one length. Unless that is a power of two, it is written as a
// convolution with a chirp (Bluestein), which is taken by transforms of a power of two.
class Transform {
 public:
  explicit Transform(int64_t length)
      : length_(length),
        size_(std::has_single_bit<uint64_t>(length)
                  ? length
                  : static_cast<int64_t>(std::bit_ceil<uint64_t>(2 * length))) {
    for (int64_t k = 0; k < size_ / 2; ++k) {
      roots_.push_back(Root(k, size_));
    }
    if (size_ == length_) {
      return;
    }
    filter_.resize(size_);
    for (int64_t k = 0; k < length; ++k) {
      chirp_.push_back(Root(static_cast<int64_t>(__int128_t{k} * k % (2 * length)), 2 * length));
      filter_[k] = std::conj(chirp_[k]);
      filter_[(size_ - k) % size_] = filter_[k];
    }
    PowerOfTwo(filter_);
  }

  void operator()(Signal& signal) const {
    if (size_ == length_) {
      PowerOfTwo(signal);
      return;
    }
    Multiply(signal, chirp_);
    signal.resize(size_);
    PowerOfTwo(signal);
    Multiply(signal, filter_);
    Conjugate(signal);
    PowerOfTwo(signal);
    signal.resize(length_);
    Conjugate(signal, 1 / static_cast<double>(size_));
    Multiply(signal, chirp_);
  }

 private:
  static void Multiply(Signal& signal, const Signal& factors) {
    for (size_t k = 0; k < signal.size(); ++k) {
      signal[k] *= factors[k];
    }
  }

  // Stockham's arrangement, which needs no reordering of bits.
  void PowerOfTwo(Signal& signal) const {
    Signal next(size_);
    for (int64_t stride = 1; stride < size_; stride *= 2) {
      for (int64_t k = 0; k < size_ / 2; ++k) {
        const int64_t block = k & -stride;
        next[k + block] = signal[k] + signal[k + size_ / 2];
        next[k + block + stride] = (signal[k] - signal[k + size_ / 2]) * roots_[block];
      }
      signal.swap(next);
    }
  }

  int64_t length_;
  int64_t size_;
  Signal roots_;
  Signal chirp_;
  Signal filter_;
};

void TransformAxis(Call& call, Tensor& tensor, int64_t axis, bool inverse) {
  const Box whole = Box::Of(tensor.shape());
  const int64_t length = whole.shape[axis];
  const std::span<Complex> values = tensor.mutable_values<Complex>();
  const Transform transform(length);
  Signal signal(length);
  Cursor lines(whole.Along(OtherAxes(tensor.rank(), {&axis, 1})));
  for (int64_t line = 0; line < lines.count(); ++line, lines.Next()) {
    call.scope.context().ThrowIfStopped();
    for (int64_t k = 0; k < length; ++k) {
      signal[k] = values[lines.offset() + k * whole.strides[axis]];
    }
    if (inverse) {
      Conjugate(signal);
    }
    transform(signal);
    if (inverse) {
      Conjugate(signal, 1 / static_cast<double>(length));
    }
    for (int64_t k = 0; k < length; ++k) {
      values[lines.offset() + k * whole.strides[axis]] = signal[k];
    }
  }
}

// The spectra of real signals of `shape`, given their first halves.
Tensor WholeSpectra(const Tensor& halves, const Dims& shape) {
  Tensor spectra = Tensor::Uninitialized(DType::kComplex128, shape);
  const int64_t length = shape.back();
  const int64_t given = halves.shape().back();
  for (int64_t i = 0; i < spectra.size(); ++i) {
    const Complex* half = halves.values<Complex>().data() + i / length * given;
    const int64_t k = i % length;
    spectra.mutable_values<Complex>()[i] = k < given ? half[k] : std::conj(half[length - k]);
  }
  return spectra;
}

}  // namespace

Tensors kernels::Fft(Call& call) {
  auto op = call.as<stablehlo::FftOp>();
  if (call.operands[0].size() == 0) {
    return {Tensor(call.dtype(), call.shape())};
  }
  const bool inverse = op.fft_type() == FftType::IFFT || op.fft_type() == FftType::IRFFT;
  Tensor signal = Writable(Convert(call.operands[0], DType::kComplex128));
  const int64_t last = signal.rank() - 1;
  for (int64_t axis = signal.rank() - std::ssize(op.fft_length()); axis < last; ++axis) {
    TransformAxis(call, signal, axis, inverse);
  }
  if (op.fft_type() == FftType::IRFFT) {
    signal = WholeSpectra(signal, call.shape());
  }
  TransformAxis(call, signal, last, inverse);

  Box kept = Box::Of(signal.shape());
  kept.Narrow(last, 0, call.shape().back());
  return {Convert(Extract(signal, kept), call.dtype())};
}

}  // namespace weir::reference
