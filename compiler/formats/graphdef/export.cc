#include "compiler/formats/graphdef/export.h"

#include <climits>
#include <map>
#include <utility>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/graphdef/attributes.h"
#include "compiler/formats/graphdef/export_body.h"
#include "compiler/formats/graphdef/export_node.h"
#include "compiler/formats/proto/parse.h"
#include "compiler/support/diagnostics.h"
#include "compiler/transforms/break_up_islands.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/functional_to_executor.h"
#include "mlir/Pass/PassManager.h"

namespace weir::formats {
namespace {

using mlir::Value;
using mlir::func::FuncOp;

// For a module that names no version: the first in which a Placeholder can be a scalar.
constexpr int kDefaultProducer = 22;
constexpr unsigned kMostOutputs = 1 << 12;

// The user's names, by node and then by output.
using NamedValues = std::map<std::string, std::map<unsigned, Value>>;

llvm::SmallVector<llvm::StringRef> EntryNames(FuncOp function, llvm::StringRef key) {
  auto entry = function->getAttrOfType<mlir::DictionaryAttr>("tf.entry_function");
  auto joined = entry ? entry.getAs<mlir::StringAttr>(key) : nullptr;
  llvm::SmallVector<llvm::StringRef> names;
  if (joined) joined.getValue().split(names, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return names;
}

NamedValues NameValues(llvm::ArrayRef<llvm::StringRef> names, mlir::ValueRange values,
                       llvm::StringRef default_prefix) {
  NamedValues named;
  for (const auto [position, value] : llvm::enumerate(values)) {
    const std::string name =
        position < names.size() ? names[position].str() : StrCat(default_prefix, position);
    const auto [node, suffix] = llvm::StringRef(name).rsplit(':');
    unsigned index = 0;
    const bool fits = suffix.empty() || (!suffix.getAsInteger(10, index) && index < kMostOutputs);
    if (!fits || !IsValidNodeName(node))
      Unsupported("TensorFlow allows no node named '", name, "'");
    named[node.str()][index] = value;
  }
  return named;
}

DType DTypeOfValue(Value value) {
  const std::optional<DType> dtype = tf::DTypeOf(value.getType());
  Require(dtype && llvm::isa<mlir::TensorType>(value.getType()), "expected only tensors");
  return *dtype;
}

class MainExporter {
 public:
  MainExporter(FuncOp main, proto::Graph& graph)
      : main_(main), graph_(graph), body_(main, *graph.mutable_node(), /*in_library=*/false) {}

  void Run(bool has_init) {
    const NamedValues inputs = NameValues(EntryNames(main_, "inputs"), main_.getArguments(), "arg");
    NamedValues outputs = NameValues(EntryNames(main_, "outputs"), body_.Results(), "result");
    auto targets = EntryNames(main_, "control_outputs");
    effects_ride_on_outputs_ = targets.empty() && !body_.Effects().empty();

    for (const auto& [name, values] : inputs) body_.Reserve(name);
    std::erase_if(outputs, [&](const auto& output) { return Claim(output, inputs); });
    llvm::erase_if(targets, [&](llvm::StringRef name) { return !body_.Reserve(name); });
    if (has_init) AddInit();
    for (const auto& [name, values] : inputs) AddInputs(name, values);

    body_.ExportNodes();
    for (const auto& [name, values] : outputs) {
      proto::Node& node = AddIdentity(name, values);
      if (effects_ride_on_outputs_) AddEffects(node);
    }
    AddTargets(targets);
  }

 private:
  proto::Node& AddNode(const std::string& name, const char* op) {
    proto::Node& node = *graph_.add_node();
    node.set_name(name);
    node.set_op(op);
    return node;
  }

  // Reserves an output's name. Returns whether an input or one of the graph's own nodes can bear
  // it.
  bool Claim(const NamedValues::value_type& output, const NamedValues& inputs) {
    const auto& [name, values] = output;
    if (!body_.Reserve(name)) {
      Require(inputs.at(name) == values, "an input and an output are both named '", name,
              "', and a GraphDef can have only one node of that name");
      return true;
    }
    mlir::Operation* node = values.begin()->second.getDefiningOp();
    const bool is_node = node != nullptr && !effects_ride_on_outputs_ &&
                         tf::NodeName(node) == name && llvm::all_of(values, [&](const auto& entry) {
                           return entry.first < node->getNumResults() &&
                                  entry.second == node->getResult(entry.first);
                         });
    if (is_node) body_.Assign(node, name);
    return is_node;
  }

  void AddPlaceholder(const std::string& name, Value value) {
    proto::Node& node = AddNode(name, "Placeholder");
    SetAttr(node, "dtype", ExportAttribute(AttributeValue(DTypeOfValue(value))));
    SetAttr(node, "shape",
            ExportAttribute(
                AttributeValue(tf::ShapeOf(llvm::cast<mlir::ShapedType>(value.getType())))));
    body_.Define(value, name);
  }

  // A tensor such as "split:1" is fed at a node with that many outputs.
  void AddInputs(const std::string& name, const std::map<unsigned, Value>& values) {
    if (values.rbegin()->first == 0) return AddPlaceholder(name, values.at(0));
    for (const auto& [index, value] : values) AddPlaceholder(body_.UniqueName(name), value);
    AddIdentity(name, values);
    for (const auto& [index, value] : values) body_.Define(value, StrCat(name, ":", index));
  }

  // An output that has no value of its own repeats the next that does.
  proto::Node& AddIdentity(const std::string& name, const std::map<unsigned, Value>& values) {
    const unsigned last = values.rbegin()->first;
    proto::Node& node = AddNode(name, last == 0 ? "Identity" : "IdentityN");
    std::vector<DType> dtypes;
    for (unsigned index = 0; index <= last; ++index) {
      const Value value = values.lower_bound(index)->second;
      node.add_input(body_.Reference(value));
      dtypes.push_back(DTypeOfValue(value));
    }
    SetAttr(node, "T", ExportAttribute(last == 0 ? AttributeValue(dtypes[0]) : dtypes));
    return node;
  }

  void AddEffects(proto::Node& node) const {
    for (const Value effect : body_.Effects()) node.add_input(body_.Reference(effect));
  }

  void AddTargets(llvm::ArrayRef<llvm::StringRef> targets) {
    const llvm::SmallVector<Value> effects = body_.Effects();
    for (const auto [position, target] : llvm::enumerate(targets)) {
      proto::Node& node = AddNode(target.str(), "NoOp");
      if (effects.size() == targets.size()) {
        node.add_input(body_.Reference(effects[position]));
      } else {
        AddEffects(node);
      }
    }
  }

  void AddInit() {
    proto::Node& node = AddNode(body_.UniqueName("init"), "StatefulPartitionedCall");
    SetAttr(node, "Tin", ExportAttribute(AttributeValue(std::vector<DType>())));
    SetAttr(node, "Tout", ExportAttribute(AttributeValue(std::vector<DType>())));
    SetAttr(node, "f", ExportAttribute(mlir::FlatSymbolRefAttr::get(main_.getContext(), "init")));
  }

  FuncOp main_;
  proto::Graph& graph_;
  BodyExporter body_;
  // Effects that have no name of their own happen whenever an output is fetched.
  bool effects_ride_on_outputs_ = false;
};

void AddArg(const std::string& name, Value value,
            google::protobuf::RepeatedPtrField<proto::OpSignature::Arg>& args) {
  proto::OpSignature::Arg& arg = *args.Add();
  arg.set_name(name);
  arg.set_type(ExportElementType(value.getType()));
}

void AddOutput(const std::string& key, const std::string& value,
               google::protobuf::RepeatedPtrField<proto::Function::Output>& outputs) {
  proto::Function::Output& output = *outputs.Add();
  output.set_key(key);
  output.set_value(value);
}

void ExportFunction(FuncOp function, proto::Function& message) {
  proto::OpSignature& signature = *message.mutable_signature();
  signature.set_name(function.getName().str());
  ExportAttributes(llvm::to_vector(function->getDiscardableAttrs()), "tf._",
                   *message.mutable_attr());
  for (proto::Attr& attr : *message.mutable_attr()) attr.set_key("_" + attr.key());

  BodyExporter body(function, *message.mutable_node_def(), /*in_library=*/true);
  for (const mlir::BlockArgument argument : function.getArguments()) {
    const std::string name = body.UniqueName(StrCat("arg", argument.getArgNumber()));
    AddArg(name, argument, *signature.mutable_input_arg());
    body.Define(argument, name);
  }
  for (unsigned i = 0; i < function.getNumResults(); ++i) body.Reserve(ResultName(i));
  body.ExportNodes();

  for (const auto [i, value] : llvm::enumerate(body.Results())) {
    AddArg(ResultName(i), value, *signature.mutable_output_arg());
    AddOutput(ResultName(i), body.Reference(value), *message.mutable_ret());
  }
  const llvm::SmallVector<Value> effects = body.Effects();
  for (const Value effect : llvm::SetVector<Value>(effects.begin(), effects.end())) {
    const std::string node = body.Reference(effect).substr(1);
    signature.add_control_output(node);
    AddOutput(node, node, *message.mutable_control_ret());
  }
  signature.set_is_stateful(function->hasAttr("tf.signature.is_stateful") || !effects.empty());
}

void ExportVersions(mlir::ModuleOp module, proto::Versions& versions) {
  auto stored = module->getAttrOfType<mlir::DictionaryAttr>("tf.versions");
  const auto number = [&](llvm::StringRef name, int otherwise) {
    auto value = stored ? stored.getAs<mlir::IntegerAttr>(name) : nullptr;
    return value ? static_cast<int>(value.getValue().getSExtValue()) : otherwise;
  };
  versions.set_producer(number("producer", kDefaultProducer));
  versions.set_min_consumer(number("min_consumer", 0));
}

Status ToOneOpPerNode(mlir::ModuleOp module) {
  mlir::PassManager passes(module->getName(), mlir::PassManager::Nesting::Implicit);
  passes.addPass(CreateControlFlowToFunctionsPass());
  passes.addPass(CreateFunctionalToExecutorPass());
  passes.addPass(CreateBreakUpIslandsWithEdgesPass(ControlEdges::kFewest));
  return CaptureDiagnostics(module.getContext(), [&] { return passes.run(module); });
}

}  // namespace

Result<std::string> ExportGraphDef(mlir::ModuleOp module, Encoding encoding) {
  return Capture([&] {
    ThrowIfError(ToOneOpPerNode(module));
    auto main = module.lookupSymbol<FuncOp>("main");
    Require(main != nullptr, "expected a function @main");
    auto init = module.lookupSymbol<FuncOp>("init");

    proto::Graph graph;
    ExportVersions(module, *graph.mutable_versions());
    MainExporter(main, graph).Run(/*has_init=*/init && init.isPublic());
    for (mlir::Operation& op : module) {
      auto function = llvm::dyn_cast<FuncOp>(op);
      if (!function) Unsupported("a GraphDef has no form for ", op.getName().getStringRef());
      if (function == main) continue;
      WithContext(StrCat("function '", function.getName(), "'"),
                  [&] { ExportFunction(function, *graph.mutable_library()->add_function()); });
    }

    if (encoding == Encoding::kText) return PrintAsText(graph);
    Require(graph.ByteSizeLong() <= INT_MAX,
            "the graph is larger than the 2 GiB that a GraphDef can be");
    return graph.SerializeAsString();
  });
}

}  // namespace weir::formats
