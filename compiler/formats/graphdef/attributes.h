// Converts attributes between their messages and MLIR. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_ATTRIBUTES_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_ATTRIBUTES_H_

#include <functional>
#include <memory>
#include <string>

#include "compiler/formats/proto/graph.pb.h"
#include "mlir/IR/Builders.h"
#include "runtime/core/attributes.h"

namespace weir::formats {

mlir::Type ImportElementType(proto::DataType type, mlir::MLIRContext* context);
// Takes an element type or a tensor type.
proto::DataType ExportElementType(mlir::Type type);

class AttributeImporter {
 public:
  // Gives the symbol for a function of the library.
  using SymbolFor = std::function<mlir::FlatSymbolRefAttr(const std::string& function)>;

  // `owner` owns the messages, whose large tensors are shared rather than copied.
  AttributeImporter(mlir::MLIRContext* context, std::shared_ptr<const void> owner,
                    SymbolFor symbol_for)
      : builder_(context), owner_(std::move(owner)), symbol_for_(std::move(symbol_for)) {}

  mlir::Attribute Import(const proto::AttrValue& value);

 private:
  mlir::Attribute ImportList(const proto::AttrValue::List& list);
  mlir::Attribute ImportType(int type);
  mlir::Attribute ImportShape(const proto::TensorShape& shape);
  mlir::Attribute ImportTensor(const proto::Tensor& tensor);
  mlir::Attribute ImportFunction(const proto::FunctionReference& function);

  mlir::Builder builder_;
  std::shared_ptr<const void> owner_;
  SymbolFor symbol_for_;
};

proto::AttrValue ExportAttribute(mlir::Attribute attribute);
proto::AttrValue ExportAttribute(const AttributeValue& value);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_ATTRIBUTES_H_
