#include "compiler/lite/quantize/conversions.h"

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/levels.h"

namespace weir::lite {
namespace {

mlir::Type WithElements(mlir::Value value, mlir::Type element) {
  return llvm::cast<mlir::ShapedType>(value.getType()).clone(element);
}

}  // namespace

mlir::Value Convert(mlir::OpBuilder& builder, mlir::Value value,
                    const std::optional<Scheme>& scheme) {
  const mlir::Type type = WithElements(
      value, scheme ? scheme->ToElementType(builder.getContext()) : builder.getF32Type());
  if (type == value.getType()) return value;
  if (!scheme) {
    return tfl::Create(builder, value.getLoc(), tfl::Kind::kDequantize, type, value)->getResult(0);
  }
  return tfl::Create(builder, value.getLoc(), tfl::Kind::kQuantize, type, value,
                     builder.getNamedAttr("qtype", mlir::TypeAttr::get(type)))
      ->getResult(0);
}

void Retype(mlir::Value value, const Scheme& scheme) {
  value.setType(WithElements(value, scheme.ToElementType(value.getContext())));
}

mlir::Value QuantizedConstant(mlir::OpBuilder& builder, mlir::Location location, const Tensor& real,
                              const Scheme& scheme) {
  return tfl::CreateConstant(builder, location, Quantize(real, scheme),
                             scheme.ToElementType(builder.getContext()));
}

void Tidy(mlir::func::FuncOp function) {
  using enum tfl::Kind;
  mlir::Block& block = function.front();
  for (mlir::Operation& op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (op.use_empty() &&
        llvm::is_contained({kConst, kQConst, kNoValue, kQuantize, kDequantize}, tfl::KindOf(&op))) {
      op.erase();
    }
  }
  function.setType(mlir::FunctionType::get(function.getContext(), block.getArgumentTypes(),
                                           block.getTerminator()->getOperandTypes()));
}

}  // namespace weir::lite
