#include "compiler/support/symbolic_type.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "runtime/core/status.h"

namespace weir {
namespace {

mlir::AffineExpr ToAffine(mlir::MLIRContext* context, const Extent& extent, int& symbols) {
  mlir::AffineExpr sum = mlir::getAffineConstantExpr(0, context);
  for (const Extent::Term& term : extent.terms()) {
    mlir::AffineExpr product = mlir::getAffineConstantExpr(1, context);
    for (const Extent::Factor& factor : term.factors) {
      symbols = std::max(symbols, factor.symbol + 1);
      product = product * (factor.symbol >= 0
                               ? mlir::getAffineSymbolExpr(factor.symbol, context)
                               : ToAffine(context, factor.numerator, symbols)
                                     .floorDiv(ToAffine(context, factor.denominator, symbols)));
    }
    sum = sum + product * term.coefficient;
  }
  return sum + extent.constant();
}

Extent FromAffine(mlir::AffineExpr expression) {
  if (auto constant = mlir::dyn_cast<mlir::AffineConstantExpr>(expression)) {
    return constant.getValue();
  }
  if (auto symbol = mlir::dyn_cast<mlir::AffineSymbolExpr>(expression)) {
    return Extent::Symbol(static_cast<int>(symbol.getPosition()));
  }
  auto binary = mlir::cast<mlir::AffineBinaryOpExpr>(expression);
  const Extent a = FromAffine(binary.getLHS());
  const Extent b = FromAffine(binary.getRHS());
  switch (binary.getKind()) {
    case mlir::AffineExprKind::Add:
      return a + b;
    case mlir::AffineExprKind::Mul:
      return a * b;
    case mlir::AffineExprKind::Mod:
      return FloorMod(a, b);
    case mlir::AffineExprKind::CeilDiv:
      return CeilDiv(a, b);
    default:
      return FloorDiv(a, b);
  }
}

}  // namespace

mlir::AffineMap ToAffineMap(mlir::MLIRContext* context, std::span<const Extent> extents) {
  int symbols = 0;
  llvm::SmallVector<mlir::AffineExpr> results;
  for (const Extent& extent : extents) results.push_back(ToAffine(context, extent, symbols));
  return mlir::AffineMap::get(0, symbols, results, context);
}

std::optional<Extents> FromAffineMap(mlir::AffineMap map) {
  if (map.getNumDims() != 0) return std::nullopt;
  Extents extents;
  const Status status = Capture([&] {
    for (mlir::AffineExpr result : map.getResults()) extents.push_back(FromAffine(result));
  });
  return status.ok() ? std::optional(std::move(extents)) : std::nullopt;
}

mlir::RankedTensorType SymbolicTensorType(std::span<const Extent> shape, mlir::Type element) {
  llvm::SmallVector<int64_t> dims;
  for (const Extent& extent : shape) {
    dims.push_back(extent.is_constant() ? extent.constant() : mlir::ShapedType::kDynamic);
  }
  if (!mlir::ShapedType::isDynamicShape(dims)) return mlir::RankedTensorType::get(dims, element);
  auto encoding = mlir::AffineMapAttr::get(ToAffineMap(element.getContext(), shape));
  return mlir::RankedTensorType::get(dims, element, encoding);
}

std::optional<Extents> SymbolicShape(mlir::Type type) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  if (!tensor) return std::nullopt;
  if (tensor.hasStaticShape()) return Extents(tensor.getShape().begin(), tensor.getShape().end());
  auto encoding = mlir::dyn_cast_if_present<mlir::AffineMapAttr>(tensor.getEncoding());
  if (!encoding || encoding.getValue().getNumResults() != tensor.getRank()) return std::nullopt;
  return FromAffineMap(encoding.getValue());
}

}  // namespace weir
