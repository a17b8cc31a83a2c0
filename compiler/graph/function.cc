#include "compiler/graph/function.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/proto/tensors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace weir::graph {
namespace {

// The name of an argument has lower-case letters, digits and underscores, and starts with a letter.
std::string ToArgumentName(llvm::StringRef name) {
  std::string result = name.drop_until(llvm::isAlpha).lower();
  std::ranges::replace_if(result, std::not_fn(llvm::isAlnum), '_');
  return result.empty() ? "unknown" : result;
}

std::vector<formats::NodePort> OutputPorts(const Node& node) {
  const std::shared_ptr<const ops::Signature>& signature = node.type().signature;
  if (signature == nullptr) Unsupported(Describe(node), ": the op is not supported");
  return formats::PortsOf(signature->outputs, *node.message(), *signature);
}

void AddPair(const std::string& key, const std::string& value, proto::Function::Output& pair) {
  pair.set_key(key);
  pair.set_value(value);
}

class FunctionWriter {
 public:
  FunctionWriter(const Graph& graph, const FunctionParts& parts, proto::Function& function)
      : graph_(graph),
        parts_(parts),
        function_(function),
        signature_(*function.mutable_signature()) {}

  void Run() {
    for (const std::string& name : parts_.output_names) {
      Require(used_names_.insert(name).second, "two outputs are called '", name, "'");
    }
    DeclareInputs();
    DeclareOutputs();

    const std::vector<Node*> body = parts_.body ? *parts_.body : AllButInputs();
    for (const Node* node : body) NameNode(node);
    for (const Node* node : body) WriteNode(*node);
    for (const auto [output, arg] : llvm::zip(parts_.outputs, signature_.output_arg())) {
      AddPair(arg.name(), NameOf(output), *function_.add_ret());
    }
    WriteControlOutputs();
  }

 private:
  std::string Unique(const std::string& name) {
    std::string candidate = name;
    while (!used_names_.insert(candidate).second) candidate = StrCat(name, "_", suffixes_[name]++);
    return candidate;
  }

  void Declare(Output tensor, const std::string& name, proto::OpSignature::Arg& arg) const {
    Require(!TypeOf(tensor).is_ref, "'", tensor, "' is a reference, which no function can pass");
    arg.set_name(name);
    arg.set_type(formats::ToDataType(TypeOf(tensor).dtype));
  }

  void DeclareInputs() {
    for (const Output input : parts_.inputs) {
      graph_.RequireOwn(input);
      const std::string name = Unique(ToArgumentName(input.node->name()));
      Require(tensor_names_.emplace(input, name).second, "'", input, "' is an input twice");
      input_node_names_[input.node] = name;
      Declare(input, name, *signature_.add_input_arg());
    }
  }

  void DeclareOutputs() {
    for (const auto [index, output] : llvm::enumerate(parts_.outputs)) {
      graph_.RequireOwn(output);
      const std::string name = parts_.output_names.empty()
                                   ? Unique(ToArgumentName(output.node->name()))
                                   : parts_.output_names[index];
      Declare(output, name, *signature_.add_output_arg());
    }
  }

  std::vector<Node*> AllButInputs() const {
    std::vector<Node*> body;
    for (size_t id = 0; id < graph_.size(); ++id) {
      Node& node = graph_[id];
      if (!input_node_names_.contains(&node)) {
        body.push_back(&node);
      } else if (node.num_outputs() != 1) {
        Fail(Describe(node), " gives an input and has several outputs, so the body must be listed");
      }
    }
    return body;
  }

  // In a function, a tensor is called "node:output:position".
  void NameNode(const Node* node) {
    graph_.RequireOwn(node);
    const std::string& name = node_names_[node] = Unique(node->name());
    std::map<std::string_view, int> counts;
    for (const auto [index, port] : llvm::enumerate(OutputPorts(*node))) {
      tensor_names_.emplace(Output{&graph_[node->id()], static_cast<int>(index)},
                            StrCat(name, ":", port.name, ":", counts[port.name]++));
    }
  }

  const std::string& NameOf(Output tensor) const {
    const auto found = tensor_names_.find(tensor);
    if (found == tensor_names_.end())
      Fail("'", tensor, "' is neither an input nor made by the body");
    return found->second;
  }

  const std::string& NameOf(const Node* node) const {
    graph_.RequireOwn(node);
    if (node_names_.contains(node)) return node_names_.at(node);
    if (!input_node_names_.contains(node)) Fail(Describe(*node), " is not in the body");
    return input_node_names_.at(node);
  }

  void WriteNode(const Node& node) {
    proto::Node& message = *function_.add_node_def() = *node.message();
    message.set_name(NameOf(&node));
    message.clear_input();
    for (const Output input : node.inputs()) message.add_input(NameOf(input));
    for (const Node* input : node.control_inputs()) message.add_input("^" + NameOf(input));
    if (node.type().is_stateful) signature_.set_is_stateful(true);
  }

  void WriteControlOutputs() {
    llvm::StringSet<> names;
    for (const auto [index, node] : llvm::enumerate(parts_.control_outputs)) {
      const std::string& inner_name = NameOf(node);
      const std::string& name =
          parts_.control_output_names.empty() ? node->name() : parts_.control_output_names[index];
      Require(names.insert(name).second, "two control outputs are called '", name, "'");
      signature_.add_control_output(name);
      AddPair(name, inner_name, *function_.add_control_ret());
    }
  }

  const Graph& graph_;
  const FunctionParts& parts_;
  proto::Function& function_;
  proto::OpSignature& signature_;
  llvm::StringSet<> used_names_;
  llvm::StringMap<int> suffixes_;
  std::map<Output, std::string> tensor_names_;
  std::map<const Node*, std::string> node_names_;
  std::map<const Node*, std::string> input_node_names_;
};

}  // namespace

std::shared_ptr<proto::Function> MakeFunction(const Graph& graph, const FunctionParts& parts) {
  auto function = std::make_shared<proto::Function>();
  FunctionWriter(graph, parts, *function).Run();
  const std::string suffix =
      parts.append_hash ? "_" + llvm::utohexstr(llvm::xxh3_64bits(function->SerializeAsString()))
                        : "";
  function->mutable_signature()->set_name(parts.name + suffix);
  return function;
}

std::vector<Output> InlineFunction(const proto::Function& function, std::span<const Output> inputs,
                                   const std::string& scope, Graph& graph) {
  const proto::OpSignature& signature = function.signature();
  Require(std::ssize(inputs) == signature.input_arg_size(), "function '", signature.name(),
          "' takes ", signature.input_arg_size(), " inputs, not ", inputs.size());
  const formats::NodeGraph body(function);
  std::vector<Node*> copies(body.size());
  const auto resolve = [&](const formats::Edge& edge) -> Output {
    if (edge.is_argument()) return inputs[edge.index];
    Node* node = copies[edge.node];
    if (node == nullptr) Unsupported("function '", signature.name(), "' has a loop of nodes");
    const std::vector<formats::NodePort> ports = OutputPorts(*node);
    const auto first = edge.output.empty()
                           ? ports.begin()
                           : std::ranges::find(ports, edge.output, &formats::NodePort::name);
    if (edge.index >= ports.end() - first) Fail(Describe(*node), " has no output ", edge.index);
    return {node, static_cast<int>(first - ports.begin()) + edge.index};
  };

  std::vector<formats::Edge> results;
  for (const proto::OpSignature::Arg& arg : signature.output_arg()) {
    const auto ret = std::ranges::find(function.ret(), arg.name(), &proto::Function::Output::key);
    Require(ret != function.ret().end(), "nothing is returned as '", arg.name(), "'");
    results.push_back(body.Resolve(ret->value()));
    Require(!results.back().is_control(), "'", ret->value(), "' is returned, but is no tensor");
  }
  for (const auto& [position, edges] : body.Schedule(results)) {
    NodeInputs operands;
    for (const formats::Edge& edge : edges) {
      if (edge.is_control()) {
        operands.control.push_back(copies[edge.node]);
      } else {
        operands.data.push_back(resolve(edge));
      }
    }
    NodeDraft draft = NodeDraft::CopyOf(body[position]);
    draft.message()->set_name(StrCat(scope, "/", draft.name()));
    copies[position] = &graph.Add(std::move(draft), std::move(operands));
  }

  std::vector<Output> outputs;
  for (const formats::Edge& result : results) outputs.push_back(resolve(result));
  return outputs;
}

}  // namespace weir::graph
