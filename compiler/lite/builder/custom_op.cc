#include "compiler/lite/builder/custom_op.h"

#include "flatbuffers/flexbuffers.h"

namespace weir::lite {

std::string EncodeCustomOptions(llvm::ArrayRef<mlir::NamedAttribute> options) {
  flexbuffers::Builder map;
  const size_t start = map.StartMap();
  for (const mlir::NamedAttribute option : options) {
    const mlir::Attribute value = option.getValue();
    const auto list = llvm::dyn_cast<mlir::ArrayAttr>(value);
    map.Key(option.getName().str());
    if (auto flag = llvm::dyn_cast<mlir::BoolAttr>(value)) {
      map.Bool(flag.getValue());
    } else if (auto integer = llvm::dyn_cast<mlir::IntegerAttr>(value)) {
      map.Int(integer.getValue().getSExtValue());
    } else if (auto real = llvm::dyn_cast<mlir::FloatAttr>(value)) {
      map.Float(static_cast<float>(real.getValueAsDouble()));
    } else if (auto text = llvm::dyn_cast<mlir::StringAttr>(value)) {
      map.String(text.str());
    } else if (list && llvm::all_of(list, llvm::IsaPred<mlir::IntegerAttr>)) {
      const size_t first = map.StartVector();
      for (const llvm::APInt& item : list.getAsValueRange<mlir::IntegerAttr>()) {
        map.Int(item.getSExtValue());
      }
      map.EndVector(first, /*typed=*/true, /*fixed=*/false);
    } else {
      Unsupported("a custom op cannot hold its attribute '", option.getName().str(), "'");
    }
  }
  map.EndMap(start);
  map.Finish();
  return {map.GetBuffer().begin(), map.GetBuffer().end()};
}

Values CustomOp(Builder& builder, llvm::StringRef code, mlir::TypeRange results,
                mlir::ValueRange operands, llvm::StringRef options) {
  return builder.Ops(Kind::kCustom, results, operands,
                     {{"custom_code", code}, {"custom_option", options}});
}

}  // namespace weir::lite
