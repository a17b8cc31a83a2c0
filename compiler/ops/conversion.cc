// Changes of dtype, and the parts of complex numbers.

#include "compiler/algorithms/float_bits.h"
#include "compiler/algorithms/precision.h"
#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// Drops the mantissa bits that `target` lacks, so that converting to it has nothing to round.
Array Truncated(Array x, DType target) {
  const DType target_part = ComponentType(target);
  if (!IsFloat(ComponentType(x.dtype())) || !IsFloat(target_part)) return x;
  const int bits = hlo::MantissaBits(target_part);
  if (!IsComplex(x.dtype())) return TruncateMantissa(x, bits);
  return Complex(TruncateMantissa(Real(x), bits), TruncateMantissa(Imag(x), bits));
}

Results LowerCast(Lowering& op) {
  const DType target = op.OutputDType();
  Array x = IsComplex(target) ? op.Input(0) : Real(op.Input(0));
  if (op.Attr<bool>("Truncate")) x = Truncated(x, target);

  // TensorFlow converts by way of a wider integer, so that 256.0 wraps to a uint8 of 0.
  if (IsFloat(x.dtype()) && IsInteger(target)) {
    if (SizeOf(target) < SizeOf(DType::kInt32)) x = Convert(x, DType::kInt32);
    if (target == DType::kUInt32) x = Convert(x, DType::kInt64);
  }
  return Convert(x, target);
}

// Sizes pass between int32 and int64 on their way from Shape to Reshape.
void InferCast(ShapeInference& op) {
  SameAsInput(op);
  const DType target = op.Attr<DType>("DstT");
  auto contents = op.InputFacts(0).contents;
  if (!contents || (target != DType::kInt32 && target != DType::kInt64)) return;
  for (std::optional<int64_t>& element : *contents) {
    if (element && target == DType::kInt32) element = static_cast<int32_t>(*element);
  }
  op.OutputFacts(0).contents = contents;
}

void AddComplexToReal(OpTable& table, std::string_view name, Array (*function)(Array),
                      Arguments arguments = {.in = "input: T", .out = "output: Tout"}) {
  AddUnary(table, name, "complex = complex64", function, arguments)
      .Attr("Tout: {float, double} = float");
}

}  // namespace

void RegisterConversionOps(OpTable& table) {
  table.Add("Cast")
      .In("x: SrcT")
      .Out("y: DstT")
      .Attr("SrcT: type, DstT: type, Truncate: bool = false")
      .Shape(InferCast)
      .Lower(LowerCast);
  table.Add("Bitcast")
      .In("input: T")
      .Out("output: type")
      .Attr("T: numeric, type: numeric")
      .Lower([](Lowering& op) { return Bitcast(op.Input(0), op.OutputDType()); });

  AddComplexToReal(table, "Real", hlo::Real);
  AddComplexToReal(table, "Imag", hlo::Imag);
  AddComplexToReal(table, "Angle", [](Array z) { return Atan2(Imag(z), Real(z)); });
  AddComplexToReal(table, "ComplexAbs", hlo::Abs, {.in = "x: T", .out = "y: Tout"});
  AddUnary(table, "Conj", "complex = complex64", hlo::Conj, {.in = "input: T", .out = "output: T"});
  AddBinary(table, "Complex", "{float, double} = float", hlo::Complex,
            {.in = "real: T, imag: T", .out = "out: Tout"})
      .Attr("Tout: complex = complex64");
}

}  // namespace weir::ops
