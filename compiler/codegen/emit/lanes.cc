#include "compiler/codegen/emit/lanes.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::codegen {
namespace {

namespace arith = ::mlir::arith;
using FloatOrder = arith::CmpFPredicate;
using IntegerOrder = arith::CmpIPredicate;

Lanes Splat(Lanes like, mlir::TypedAttr element) {
  mlir::TypedAttr attribute = element;
  if (auto vector = mlir::dyn_cast<mlir::VectorType>(like.value().getType())) {
    attribute = mlir::DenseElementsAttr::get(vector, mlir::Attribute(element));
  }
  return like.Wrap(arith::ConstantOp::create(like.builder(), attribute));
}

template <typename FloatOp, typename IntegerOp>
Lanes Arithmetic(Lanes x, Lanes y) {
  return x.is_float() ? x.Apply<FloatOp>(y) : x.Apply<IntegerOp>(y);
}

Lanes Compare(Lanes x, Lanes y, FloatOrder of_floats, IntegerOrder of_integers) {
  if (x.is_float())
    return x.Wrap(arith::CmpFOp::create(x.builder(), of_floats, x.value(), y.value()));
  return x.Wrap(arith::CmpIOp::create(x.builder(), of_integers, x.value(), y.value()));
}

}  // namespace

mlir::Type Lanes::element_type() const { return mlir::getElementTypeOrSelf(value_); }

mlir::Type Lanes::TypeWith(mlir::Type element) const {
  auto vector = mlir::dyn_cast<mlir::VectorType>(value_.getType());
  return vector ? mlir::Type(vector.clone(element)) : element;
}

Lanes Lanes::Constant(double number) const {
  if (is_float()) return Splat(*this, mlir::FloatAttr::get(element_type(), number));
  return Constant(llvm::APInt(bit_width(), static_cast<int64_t>(number), /*isSigned=*/true,
                              /*implicitTrunc=*/true));
}

Lanes Lanes::Constant(const llvm::APInt& number) const {
  return Splat(*this, mlir::IntegerAttr::get(element_type(), number));
}

Lanes Lanes::Bits() const { return Cast<arith::BitcastOp>(builder_->getIntegerType(bit_width())); }

Lanes Lanes::AsFloat() const {
  return Cast<arith::BitcastOp>(bit_width() == 64 ? builder_->getF64Type()
                                                  : builder_->getF32Type());
}

Lanes operator+(Lanes x, Lanes y) { return Arithmetic<arith::AddFOp, arith::AddIOp>(x, y); }
Lanes operator-(Lanes x, Lanes y) { return Arithmetic<arith::SubFOp, arith::SubIOp>(x, y); }
Lanes operator*(Lanes x, Lanes y) { return Arithmetic<arith::MulFOp, arith::MulIOp>(x, y); }
Lanes operator/(Lanes x, Lanes y) { return Arithmetic<arith::DivFOp, arith::DivSIOp>(x, y); }
Lanes operator&(Lanes x, Lanes y) { return x.Apply<arith::AndIOp>(y); }
Lanes operator|(Lanes x, Lanes y) { return x.Apply<arith::OrIOp>(y); }
Lanes operator^(Lanes x, Lanes y) { return x.Apply<arith::XOrIOp>(y); }
Lanes operator<<(Lanes x, Lanes y) { return x.Apply<arith::ShLIOp>(y); }
Lanes operator>>(Lanes x, Lanes y) { return x.Apply<arith::ShRSIOp>(y); }
Lanes operator==(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::OEQ, IntegerOrder::eq); }
Lanes operator!=(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::UNE, IntegerOrder::ne); }
Lanes operator<(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::OLT, IntegerOrder::slt); }
Lanes operator<=(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::OLE, IntegerOrder::sle); }
Lanes operator>(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::OGT, IntegerOrder::sgt); }
Lanes operator>=(Lanes x, Lanes y) { return Compare(x, y, FloatOrder::OGE, IntegerOrder::sge); }

Lanes operator-(Lanes x) { return x.is_float() ? x.Apply<arith::NegFOp>() : x.Constant(0) - x; }
Lanes operator~(Lanes x) { return x ^ -1; }

Lanes Select(Lanes condition, Lanes if_true, Lanes if_false) {
  return condition.Apply<arith::SelectOp>(if_true, if_false);
}

Lanes Select(Lanes condition, double if_true, Lanes if_false) {
  return Select(condition, if_false.Constant(if_true), if_false);
}

Lanes IsNan(Lanes x) {
  return x.Wrap(arith::CmpFOp::create(x.builder(), FloatOrder::UNO, x.value(), x.value()));
}

Lanes Abs(Lanes x) { return x.is_float() ? x.Apply<mlir::math::AbsFOp>() : Select(x < 0, -x, x); }

Lanes CopySign(Lanes magnitude, Lanes sign) {
  return magnitude.Apply<mlir::math::CopySignOp>(sign);
}

Lanes AtLeast(Lanes x, Lanes bound) { return Select(bound > x, bound, x); }
Lanes AtMost(Lanes x, Lanes bound) { return Select(bound < x, bound, x); }

Lanes Clamp(Lanes x, double low, double high) {
  return AtMost(AtLeast(x, x.Constant(low)), x.Constant(high));
}

Lanes MulAdd(Lanes x, Lanes y, Lanes z) {
  return x.target().has_fma ? x.Apply<mlir::math::FmaOp>(y, z) : x * y + z;
}

Lanes MulAdd(Lanes x, double y, Lanes z) { return MulAdd(x, x.Constant(y), z); }
Lanes MulAdd(Lanes x, double y, double z) { return MulAdd(x, y, x.Constant(z)); }

Lanes Polynomial(Lanes x, std::span<const double> coefficients) {
  Lanes sum = x.Constant(coefficients.back());
  for (size_t power = coefficients.size() - 1; power-- > 0;) {
    sum = MulAdd(sum, x, x.Constant(coefficients[power]));
  }
  return sum;
}

}  // namespace weir::codegen
