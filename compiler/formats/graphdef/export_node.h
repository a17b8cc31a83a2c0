// Turns one op of a tf_executor.graph into one node.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_NODE_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_NODE_H_

#include <string>
#include <vector>

#include "compiler/formats/proto/graph.pb.h"
#include "mlir/IR/Operation.h"

namespace weir::formats {

// Sets the op type, the device and the attributes of `node` from `op`, which is a `tf` op or a node
// of tf_executor. Returns how a function refers to each of its outputs, as "output:1". Throws a
// Failure.
std::vector<std::string> ExportNode(mlir::Operation* op, proto::Node& node);

// Adds the attributes whose names start with `prefix`, without it, leaving out those of dialects.
void ExportAttributes(llvm::ArrayRef<mlir::NamedAttribute> attributes, llvm::StringRef prefix,
                      google::protobuf::RepeatedPtrField<proto::Attr>& messages);

// Replaces any attribute of that name.
void SetAttr(proto::Node& node, const std::string& name, proto::AttrValue value);

// "result1": the name of a function's result.
std::string ResultName(unsigned index);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_NODE_H_
