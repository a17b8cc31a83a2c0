#include "compiler/formats/graphdef/import.h"

#include <algorithm>
#include <utility>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/graphdef/unknown_outputs.h"
#include "compiler/formats/proto/tensors.h"

namespace weir::formats {
namespace {

using mlir::func::FuncOp;

// What goes into the body of one function.
struct Body {
  const NodeGraph& nodes;
  // Empty for the main graph.
  std::string_view function_name;
  std::vector<ScheduledNode> schedule;
  // The results, then the control edges.
  std::vector<Edge> fetches;
  std::vector<proto::DataType> result_types;
};

// Fills one function with a tf_executor.graph.
class BodyImporter {
 public:
  BodyImporter(const Graph& graph, NodeImporter& importer, const Body& body, FuncOp function)
      : graph_(graph),
        importer_(importer),
        body_(body),
        function_(function),
        builder_(function.getContext()),
        imported_(body.nodes.size()),
        guessed_(GuessUnknownOutputs(graph, body.nodes, body.schedule, body.fetches,
                                     body.result_types)) {}

  void Run() {
    // The graph op needs its result types, so its block is filled first. Until then the function
    // owns the block, and frees it if the import fails.
    mlir::Block* block = builder_.createBlock(&function_.getBody(), function_.getBody().end());
    ForEachNode([&](const proto::Node& node, const ScheduledNode& entry) {
      if (IsNextIteration(node)) ImportSource(node, imported_[entry.node]);
    });
    ForEachNode([&](const proto::Node& node, const ScheduledNode& entry) { Import(node, entry); });

    const mlir::Location location = function_.getLoc();
    NodeOperands fetches = OperandsOf(body_.fetches);
    const auto results = llvm::to_vector(mlir::ValueRange(fetches.data).getTypes());
    fetches.data.append(fetches.controls);
    builder_.create<tf_executor::FetchOp>(location, fetches.data);

    builder_.setInsertionPointToStart(&function_.front());
    auto graph = builder_.create<tf_executor::GraphOp>(location, results);
    block->moveBefore(&graph.getBodyRegion(), graph.getBodyRegion().end());
    builder_.create<mlir::func::ReturnOp>(location, graph.getResults());
    function_.setType(builder_.getFunctionType(function_.getArgumentTypes(), results));
  }

 private:
  struct ImportedNode {
    mlir::Operation* op = nullptr;
    std::vector<NodePort> outputs;
  };

  void ForEachNode(llvm::function_ref<void(const proto::Node&, const ScheduledNode&)> step) const {
    for (const ScheduledNode& entry : body_.schedule) {
      const proto::Node& node = body_.nodes[entry.node];
      ThrowIfError(node, Capture([&] { step(node, entry); }));
    }
  }

  static void ThrowIfError(const proto::Node& node, const Status& status) {
    if (!status.ok()) Throw(status.WithContext(Describe(node)));
  }

  void ImportSource(const proto::Node& node, ImportedNode& imported) {
    imported.outputs = graph_.OutputsOf(node).value();
    imported.op = importer_.ImportSource(builder_, node, imported.outputs);
  }

  void Import(const proto::Node& node, const ScheduledNode& entry) {
    ImportedNode& imported = imported_[entry.node];
    const NodeOperands operands = OperandsOf(entry.inputs);
    if (IsNextIteration(node)) {
      importer_.ImportSink(builder_, node, imported.op, operands);
      return;
    }

    imported.outputs = graph_.Knows(node) ? graph_.OutputsOf(node).value() : guessed_[entry.node];
    imported.op = importer_.Import(builder_, node, body_.function_name, operands, imported.outputs);
    if (!body_.function_name.empty()) NameOutputsIfUnknown(imported);
  }

  void NameOutputsIfUnknown(const ImportedNode& imported) {
    auto island = llvm::dyn_cast<tf_executor::IslandOp>(imported.op);
    if (!island || island.getBody()->front().isRegistered()) return;
    const auto names = llvm::map_to_vector(
        imported.outputs, [](const NodePort& output) { return llvm::StringRef(output.name); });
    island.getBody()->front().setAttr(kOutputNames, builder_.getStrArrayAttr(names));
  }

  NodeOperands OperandsOf(std::span<const Edge> edges) {
    NodeOperands operands;
    for (const Edge& edge : edges) {
      if (edge.is_control()) {
        operands.controls.push_back(imported_[edge.node].op->getResults().back());
      } else {
        operands.data.push_back(edge.is_argument() ? function_.getArgument(edge.index)
                                                   : OutputAt(edge));
      }
    }
    return operands;
  }

  mlir::Value OutputAt(const Edge& edge) const {
    const auto& [op, outputs] = imported_[edge.node];
    const auto first = edge.output.empty()
                           ? outputs.begin()
                           : std::ranges::find(outputs, edge.output, &NodePort::name);
    if (edge.index >= outputs.end() - first) {
      Fail(Describe(body_.nodes[edge.node]), " has no output ", edge.output,
           edge.output.empty() ? "" : ":", edge.index);
    }
    return op->getResult(first - outputs.begin() + edge.index);
  }

  const Graph& graph_;
  NodeImporter& importer_;
  const Body& body_;
  FuncOp function_;
  mlir::OpBuilder builder_;
  std::vector<ImportedNode> imported_;
  std::map<int, std::vector<NodePort>> guessed_;
};

Edge ResolveTensor(const NodeGraph& graph, const std::string& name) {
  const Edge edge = graph.Resolve(name);
  Require(!edge.is_control() && edge.output.empty(), "'", name,
          "' is not a tensor's name; expected NODE or NODE:INDEX");
  return edge;
}

std::vector<Edge> EveryNode(const NodeGraph& graph) {
  std::vector<Edge> edges(graph.size());
  for (int node = 0; node < graph.size(); ++node) edges[node] = {node, Edge::kControl, {}};
  return edges;
}

// The function's results, then the nodes that it runs for their effects.
std::vector<Edge> FetchesOf(const Graph& graph, const proto::Function& function,
                            const NodeGraph& nodes) {
  llvm::StringMap<std::string_view> returned;
  for (const proto::Function::Output& ret : function.ret()) returned[ret.key()] = ret.value();
  std::vector<Edge> fetches;
  for (const proto::OpSignature::Arg& output : function.signature().output_arg()) {
    Require(returned.contains(output.name()), "nothing is returned as '", output.name(), "'");
    fetches.push_back(nodes.Resolve(returned[output.name()]));
    Require(!fetches.back().is_control(), "a control edge is returned as '", output.name(), "'");
  }

  // A writer may order the entries of a map as it likes.
  std::set<int> effects;
  for (const proto::Function::Output& ret : function.control_ret()) {
    effects.insert(nodes.Resolve("^" + ret.value()).node);
  }
  // Functions from before control outputs existed run every node that is there only for its effect.
  for (int node = 0; function.control_ret().empty() && node < nodes.size(); ++node) {
    const ops::OpDef* definition = graph.DefinitionOf(nodes[node]);
    if (definition && definition->is_stateful() && definition->signature().outputs.empty()) {
      effects.insert(node);
    }
  }
  effects.erase(Edge::kArgument);
  for (const int node : effects) fetches.push_back({node, Edge::kControl, {}});
  return fetches;
}

mlir::DictionaryAttr EntryFunctionAttr(const GraphEntry& entry, mlir::Builder builder) {
  const auto join = [&](const std::vector<GraphEntry::Port>& ports) {
    std::vector<std::string> names;
    for (const GraphEntry::Port& port : ports) {
      if (port.name.find(',') != std::string::npos) {
        Unsupported("the name '", port.name, "' has a comma in it; use its tensor's name instead");
      }
      names.push_back(port.name);
    }
    return builder.getStringAttr(StrJoin(names, ","));
  };
  return builder.getDictionaryAttr({
      {"control_outputs", builder.getStringAttr(StrJoin(entry.targets, ","))},
      {"inputs", join(entry.inputs)},
      {"outputs", join(entry.outputs)},
  });
}

mlir::DictionaryAttr VersionsAttr(const proto::Versions& versions, mlir::Builder builder) {
  return builder.getDictionaryAttr({
      {"bad_consumers", builder.getI32ArrayAttr(llvm::to_vector(versions.bad_consumers()))},
      {"min_consumer", builder.getI32IntegerAttr(versions.min_consumer())},
      {"producer", builder.getI32IntegerAttr(versions.producer())},
  });
}

}  // namespace

Feeds GraphEntry::FindFeeds(const NodeGraph& graph) const {
  Feeds feeds;
  for (const auto [argument, input] : llvm::enumerate(inputs)) {
    const Edge edge = ResolveTensor(graph, input.tensor);
    feeds[{edge.node, edge.index}] = static_cast<int>(argument);
  }
  return feeds;
}

std::vector<Edge> GraphEntry::FindRoots(const NodeGraph& graph) const {
  std::vector<Edge> roots;
  roots.reserve(outputs.size() + targets.size());
  for (const Port& output : outputs) roots.push_back(ResolveTensor(graph, output.tensor));
  for (const std::string& target : targets) {
    roots.push_back({graph.Resolve(target).node, Edge::kControl, {}});
  }
  return roots;
}

GraphImporter::GraphImporter(const Graph& graph, mlir::ModuleOp module, llvm::StringSet<> reserved)
    : graph_(graph),
      module_(module),
      nodes_(graph, module.getContext(), std::bind_front(&GraphImporter::SymbolFor, this)),
      reserved_(std::move(reserved)) {
  module->setAttr("tf.versions", VersionsAttr(graph.message()->versions(), mlir::Builder(module)));
}

FuncOp GraphImporter::Import(const GraphEntry& entry) {
  const NodeGraph& nodes = graph_.nodes();
  const Feeds feeds = entry.FindFeeds(nodes);
  const std::vector<Edge> roots = entry.FindRoots(nodes);
  Body body{nodes, "", nodes.Schedule(entry.prune ? roots : EveryNode(nodes), feeds), {}, {}};
  for (const Edge& root : roots) {
    if (const std::optional<Edge> edge = ApplyFeeds(nodes, root, feeds))
      body.fetches.push_back(*edge);
  }

  FuncOp function = AddFunction(
      entry.function,
      llvm::map_to_vector(entry.inputs, std::bind_front(&GraphImporter::InputType, this)));
  if (!roots.empty() || !feeds.empty()) {
    function->setAttr("tf.entry_function", EntryFunctionAttr(entry, mlir::Builder(module_)));
  }
  BodyImporter(graph_, nodes_, body, function).Run();

  for (; !pending_.empty(); pending_.pop_front()) {
    const proto::Function& next = *pending_.front();
    WithContext(StrCat("function '", next.signature().name(), "'"), [&] { ImportFunction(next); });
  }
  return function;
}

mlir::FlatSymbolRefAttr GraphImporter::SymbolFor(const std::string& function) {
  mlir::FlatSymbolRefAttr& symbol = symbols_[function];
  if (symbol) return symbol;
  std::string name = function;
  while (name.empty() || !reserved_.insert(name).second) name += '_';
  symbol = mlir::FlatSymbolRefAttr::get(module_.getContext(), name);
  if (const proto::Function* message = graph_.FindFunction(function)) pending_.push_back(message);
  return symbol;
}

mlir::Type GraphImporter::InputType(const GraphEntry::Port& input) const {
  const Edge edge = graph_.nodes().Resolve(input.tensor);
  const proto::Node& node = graph_.nodes()[edge.node];
  return WithContext(Describe(node), [&] {
    proto::DataType declared = LikelyOutputType(node);
    if (const std::optional<std::vector<NodePort>> outputs = graph_.OutputsOf(node)) {
      Require(edge.index < std::ssize(*outputs), "it has no output ", edge.index, " to feed");
      declared = (*outputs)[edge.index].type;
    }
    const DType dtype = input.dtype ? *input.dtype : ToDType(declared);
    return tf::ToTensorType(input.shape.dims ? input.shape : graph_.DeclaredShape(node),
                            tf::ElementType(dtype, module_->getContext()));
  });
}

FuncOp GraphImporter::AddFunction(llvm::StringRef name, mlir::TypeRange arguments) {
  auto builder = mlir::OpBuilder::atBlockEnd(module_.getBody());
  auto function =
      builder.create<FuncOp>(builder.getUnknownLoc(), name, builder.getFunctionType(arguments, {}));
  function.addEntryBlock();
  return function;
}

void GraphImporter::ImportFunction(const proto::Function& message) {
  const proto::OpSignature& signature = message.signature();
  const auto type_of = [](const proto::OpSignature::Arg& arg) {
    if (arg.type() == proto::DT_INVALID || !arg.number_attr().empty()) {
      Unsupported("the type of '", arg.name(), "' depends on an attribute, which is not supported");
    }
    return arg.type();
  };
  const auto arguments = llvm::map_to_vector(signature.input_arg(), [&](const auto& arg) {
    const mlir::Type element = ImportElementType(type_of(arg), module_.getContext());
    return mlir::Type(mlir::UnrankedTensorType::get(element));
  });

  FuncOp function = AddFunction(SymbolFor(signature.name()).getValue(), arguments);
  function.setPrivate();
  mlir::NamedAttrList attributes;
  nodes_.ImportAttributes(message.attr(), "tf.", attributes);
  if (signature.is_stateful()) {
    attributes.set("tf.signature.is_stateful", mlir::UnitAttr::get(module_.getContext()));
  }
  function->setDiscardableAttrs(attributes);

  std::vector<mlir::NamedAttrList> argument_attributes(arguments.size());
  for (const proto::Function::ArgAttrs& entry : message.arg_attr()) {
    if (entry.key() >= arguments.size()) continue;
    nodes_.ImportAttributes(entry.value().attr(), "tf.", argument_attributes[entry.key()]);
  }
  function.setAllArgAttrs(llvm::map_to_vector(argument_attributes, [&](mlir::NamedAttrList& list) {
    return list.getDictionary(module_.getContext());
  }));

  const NodeGraph nodes(message);
  Body body{nodes, signature.name(), {}, FetchesOf(graph_, message, nodes), {}};
  body.schedule = nodes.Schedule(body.fetches);
  for (const auto& output : signature.output_arg()) body.result_types.push_back(type_of(output));
  BodyImporter(graph_, nodes_, body, function).Run();
}

}  // namespace weir::formats
