#include "compiler/formats/tflite/flex.h"

#include <memory>
#include <string>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/formats/graphdef/attributes.h"
#include "flatbuffers/flexbuffers.h"

namespace weir::tflite {

// The options are a FlexBuffer of two strings: the op's name, and its serialised node.
mlir::Operation* ReadFlexOp(mlir::OpBuilder& builder, mlir::Location location,
                            std::span<const uint8_t> options, mlir::TypeRange results,
                            mlir::ValueRange operands) {
  std::vector<uint8_t> visited;
  Require(!options.empty() && flexbuffers::VerifyBuffer(options.data(), options.size(), &visited),
          "its options are damaged");
  const flexbuffers::Vector parts = flexbuffers::GetRoot(options.data(), options.size()).AsVector();
  const auto node = std::make_shared<proto::Node>();
  Require(node->ParseFromString(parts[1].AsString().str()) && !node->op().empty(),
          "its options hold no TensorFlow node");

  formats::AttributeImporter importer(
      builder.getContext(), node, [](const std::string& function) -> mlir::FlatSymbolRefAttr {
        Unsupported("it calls '", function, "', but such a file holds no TensorFlow functions");
      });
  mlir::NamedAttrList attributes;
  for (const proto::Attr& attr : node->attr()) {
    if (attr.key().empty() || attr.key().starts_with('_')) continue;
    attributes.set(attr.key(), importer.Import(attr.value()));
  }
  return tf::CreateOp(builder, location, node->op(), results, operands, attributes);
}

}  // namespace weir::tflite
