// A node's name, op and attributes, while they are being set. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_GRAPH_NODE_DRAFT_H_
#define WEIR_COMPILER_GRAPH_NODE_DRAFT_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/library.h"
#include "runtime/core/attributes.h"

namespace weir::proto {
class AttrValue;
class Graph;
class Node;
}  // namespace weir::proto

namespace weir::graph {

struct TensorType {
  bool operator==(const TensorType&) const = default;

  // kInvalid for the output of an unknown op.
  DType dtype = DType::kInvalid;
  // Whether it is a reference variable rather than its value.
  bool is_ref = false;
};

struct NodeTypes {
  std::vector<TensorType> inputs;
  std::vector<TensorType> outputs;
};

// The attributes that `signature` declares, as plain values.
Attributes PlainAttributes(const std::shared_ptr<const proto::Node>& message,
                           const ops::Signature& signature);

// "int", or "list(shape)".
std::string KindOf(const ops::AttrDef& attr);

class NodeDraft {
 public:
  NodeDraft(std::string_view op, std::string_view name, const Attributes& attributes = {});
  // Changes `message` itself.
  explicit NodeDraft(std::shared_ptr<proto::Node> message) : message_(std::move(message)) {}
  static NodeDraft CopyOf(const proto::Node& message);

  NodeDraft(NodeDraft&&) = default;
  NodeDraft& operator=(NodeDraft&&) = default;

  const std::string& name() const;
  const std::string& op() const;
  const std::shared_ptr<proto::Node>& message() const { return message_; }

  void SetDevice(std::string_view device);

  bool Has(std::string_view name) const;
  void Erase(std::string_view name);
  void Set(std::string_view name, const AttributeValue& value);
  // Takes the bytes of an AttrValue.
  void SetSerialized(std::string_view name, std::string_view bytes);
  void SetPlaceholder(std::string_view name, std::string_view placeholder);
  // A function is given as a draft of a call to it.
  void SetFunction(std::string_view name, const NodeDraft& function);
  void SetFunctions(std::string_view name, std::span<const NodeDraft* const> functions);
  // Copies those attributes of `other` that are not set here.
  void SetMissing(const NodeDraft& other);

  // The bytes of a NameAttrList: the op and the attributes.
  std::string SerializeCall() const;

  // Sets the attributes that follow from the tensors given for `arg`, unless they are set.
  void Derive(const ops::ArgDef& arg, const std::vector<DType>& dtypes);

  // Derives attributes from the inputs, adds the defaults, and checks it all against `op`, which
  // must have a signature.
  NodeTypes Complete(const OpType& op, std::span<const TensorType> inputs);

 private:
  // The attribute, emptied.
  proto::AttrValue& Reset(std::string_view name);
  void SetMissing(const Attributes& attributes);

  std::shared_ptr<proto::Node> message_;
};

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_NODE_DRAFT_H_
