#include "compiler/dialect/tf/interchange.h"

#include <cstdint>
#include <vector>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf_type/types.h"

namespace weir::tf {
namespace {

using mlir::Operation;

void AddCallOptions(Operation* op) {
  for (const llvm::StringRef name : {"config", "config_proto", "executor_type"}) {
    if (!op->getAttr(name)) op->setAttr(name, mlir::StringAttr::get(op->getContext()));
  }
}

void AddSegmentSizes(Operation* op, bool of_operands_too) {
  const ops::OpDef* definition = DefinitionOf(op);
  if (definition == nullptr) return;

  const auto add = [&](llvm::StringRef name, const std::vector<ops::ArgRange>& ranges) {
    llvm::SmallVector<int32_t> sizes;
    for (const ops::ArgRange& range : ranges) sizes.push_back(static_cast<int32_t>(range.count));
    op->setAttr(name, mlir::DenseI32ArrayAttr::get(op->getContext(), sizes));
  };
  const Attributes attributes = AttributesOf(op, *definition);
  add("resultSegmentSizes", definition->signature().OutputRanges(attributes));
  if (of_operands_too) add("operandSegmentSizes", definition->signature().InputRanges(attributes));
}

void AddItemType(Operation* op) {
  auto dtype = op->getAttrOfType<mlir::TypeAttr>("element_dtype");
  if (!dtype || op->getNumResults() != 1) return;
  const mlir::TensorType item = mlir::UnrankedTensorType::get(dtype.getValue());
  op->getResult(0).setType(
      mlir::RankedTensorType::get({}, tf_type::VariantType::get(op->getContext(), item)));
}

}  // namespace

void AddWhatTensorFlowRequires(Operation* op) {
  const llvm::StringRef type = OpType(op);
  if (type == "PartitionedCall" || type == "StatefulPartitionedCall") {
    AddCallOptions(op);
  } else if (type == "ParseExample" || type == "ParseExampleV2") {
    AddSegmentSizes(op, /*of_operands_too=*/type == "ParseExample");
  } else if (type == "EmptyTensorList" || type == "TensorListReserve") {
    AddItemType(op);
  }
}

}  // namespace weir::tf
