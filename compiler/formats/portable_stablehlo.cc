#include "compiler/formats/portable_stablehlo.h"

#include <climits>

#include "compiler/support/tensor_attribute.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::formats {
namespace {

mlir::Attribute InPlace(mlir::DenseResourceElementsAttr resource) {
  const Tensor tensor = FromElementsAttr(resource).value();
  if (tensor.dtype() == DType::kBool) {
    const std::span<const bool> values = tensor.values<bool>();
    return mlir::DenseElementsAttr::get(resource.getType(),
                                        llvm::ArrayRef(values.data(), values.size()));
  }
  const llvm::ArrayRef bytes(reinterpret_cast<const char*>(tensor.data()), tensor.byte_size());
  return mlir::DenseElementsAttr::getFromRawBuffer(resource.getType(), bytes);
}

// Versions of MLIR disagree on the hexadecimal form of booleans, in which long constants are
// printed.
void WriteBooleansAsBytes(mlir::Operation* constant) {
  constexpr int64_t kLongestList = 100;
  const auto value = constant->getAttrOfType<mlir::DenseIntElementsAttr>("value");
  if (!value || !value.getElementType().isInteger(1) || value.isSplat() ||
      value.size() <= kLongestList || constant->getName().getStringRef() != "stablehlo.constant") {
    return;
  }
  mlir::OpBuilder builder(constant);
  const mlir::DenseElementsAttr bytes = value.mapValues(
      builder.getI8Type(), [](const llvm::APInt& bit) { return bit.zext(CHAR_BIT); });
  mlir::Operation* wide = builder.clone(*constant);
  wide->setAttr("value", bytes);
  wide->getResult(0).setType(bytes.getType());
  constant->replaceAllUsesWith(builder.create(constant->getLoc(),
                                              builder.getStringAttr("stablehlo.convert"),
                                              wide->getResults(), value.getType()));
}

void MakePortable(mlir::Operation* op) {
  if (auto target = op->getAttrOfType<mlir::StringAttr>("call_target_name");
      target && target == "weir.check") {
    return op->erase();
  }
  if (auto resource = op->getAttrOfType<mlir::DenseResourceElementsAttr>("value")) {
    op->setAttr("value", InPlace(resource));
  }
  op->removeAttr("weir.hints");
  WriteBooleansAsBytes(op);
}

}  // namespace

std::string PrintPortableStablehlo(mlir::ModuleOp module) {
  module.walk(MakePortable);
  mlir::IRRewriter rewriter(module.getContext());
  (void)mlir::runRegionDCE(rewriter, module->getRegions());

  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream);
  return text;
}

}  // namespace weir::formats
