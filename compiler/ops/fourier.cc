// Fourier transforms over the last one, two or three axes.

#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

using hlo::FftKind;

Array LowerComplex(const Lowering& op, FftKind kind, int64_t rank) {
  const Array x = op.InputOfMinRank(0, rank);
  return x.elements() == 0 ? x : Fft(x, kind, x.shape().From(-rank).values());
}

// The input is cropped to what `fft_length` needs.
Array LowerReal(const Lowering& op, FftKind kind, int64_t rank) {
  const Array x = op.InputOfMinRank(0, rank);
  const Ints lengths = op.InputInts(1);
  Require(std::ssize(lengths) == rank, "'fft_length' must have ", rank, " elements, but has ",
          lengths.size());
  for (const int64_t length : lengths)
    Require(length >= 0, "'fft_length' must not be negative, but holds ", length);

  const Shape signal = Join(x.shape().First(-rank), lengths);
  const Shape spectrum = signal.With(-1, lengths.back() == 0 ? 0 : lengths.back() / 2 + 1);
  const Shape& needed = kind == FftKind::kReal ? signal : spectrum;
  const Shape& result = kind == FftKind::kReal ? spectrum : signal;
  for (int64_t axis = -rank; axis < 0; ++axis) {
    Require(x.dim(axis) == 0 || x.dim(axis) >= needed[axis],
            "'fft_length' needs an input of shape ", needed, " or larger, but it is ", x);
  }
  if (x.elements() == 0 || signal.elements() == 0)
    return op.builder().Zeros(op.OutputDType(), result);
  return Fft(Slice(x, Shape::Filled(x.rank(), 0), needed), kind, lengths);
}

void AddComplex(OpTable& table, const std::string& name, FftKind kind, int64_t rank) {
  table.Add(name)
      .In("input: Tcomplex")
      .Out("output: Tcomplex")
      .Attr("Tcomplex: complex = complex64")
      .Shape(SameAsInput)
      .Lower([=](Lowering& op) { return LowerComplex(op, kind, rank); });
}

OpDef& AddReal(OpTable& table, const std::string& name, FftKind kind, int64_t rank) {
  return table.Add(name)
      .Attr("Treal: {float, double} = float, Tcomplex: complex = complex64")
      .ShapeLike("fft_length")
      .Lower([=](Lowering& op) { return LowerReal(op, kind, rank); });
}

}  // namespace

void RegisterFourierOps(OpTable& table) {
  for (const int64_t rank : {1, 2, 3}) {
    const std::string name = rank == 1 ? "FFT" : StrCat("FFT", rank, "D");
    AddComplex(table, name, FftKind::kForward, rank);
    AddComplex(table, "I" + name, FftKind::kInverse, rank);
    AddReal(table, "R" + name, FftKind::kReal, rank)
        .In("input: Treal, fft_length: int32")
        .Out("output: Tcomplex");
    AddReal(table, "IR" + name, FftKind::kInverseReal, rank)
        .In("input: Tcomplex, fft_length: int32")
        .Out("output: Treal");
  }
}

}  // namespace weir::ops
