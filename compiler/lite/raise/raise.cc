#include "compiler/lite/raise/raise.h"

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/lite/raise/rules.h"
#include "compiler/support/diagnostics.h"
#include "compiler/transforms/pass.h"
#include "mlir/IR/Verifier.h"

namespace weir::lite {
namespace raise {
namespace {

using enum tfl::Kind;
using mlir::Operation;
using mlir::func::FuncOp;

constexpr bool (*kFamilies[])(Node&) = {RaiseIntegerArithmetic, RaiseLayer,   RaiseRecurrentLayer,
                                        RaiseDetection,         RaiseFormula, RaiseCounterpart};

mlir::Type StoredType(mlir::Type type, bool keep_shape) {
  const mlir::Type element = tf::ElementType(StoredDType(type), type.getContext());
  auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  return tf::ToTensorType(keep_shape && tensor ? tf::ShapeOf(tensor) : PartialShape(), element);
}

llvm::SmallVector<mlir::Type> StoredTypes(mlir::TypeRange types, bool keep_shapes = false) {
  return llvm::map_to_vector(types, [&](mlir::Type type) { return StoredType(type, keep_shapes); });
}

mlir::Attribute NamesOf(FuncOp function) {
  mlir::Builder builder(function);
  const auto join = [&](mlir::ArrayAttr all) {
    llvm::SmallVector<llvm::StringRef> names;
    for (const mlir::Attribute attributes :
         all ? all.getValue() : llvm::ArrayRef<mlir::Attribute>()) {
      auto name =
          llvm::cast<mlir::DictionaryAttr>(attributes).getAs<mlir::StringAttr>(tfl::kNameAttribute);
      names.push_back(name ? name.getValue() : "");
    }
    return builder.getStringAttr(llvm::join(names, ","));
  };
  return builder.getDictionaryAttr({{"inputs", join(function.getAllArgAttrs())},
                                    {"outputs", join(function.getAllResultAttrs())}});
}

Value VariableHandle(Node& node, llvm::StringRef container, llvm::StringRef name, DType dtype) {
  return node.Apply(DType::kResource, "VarHandleOp", {},
                    {{"container", node.getStringAttr(container)},
                     {"shared_name", node.getStringAttr(name)},
                     {"dtype", mlir::TypeAttr::get(tf::ElementType(dtype, node.getContext()))},
                     {"shape", tf_type::ShapeAttr::getUnranked(node.getContext())}});
}

Value TableHandle(Node& node) {
  mlir::NamedAttrList attributes;
  attributes.set("shared_name", node.getStringAttr(StrCat("table", node.IntOption("table_id"))));
  for (const llvm::StringRef name : {"key_dtype", "value_dtype"}) {
    Require(node.op()->hasAttr(name), "it has no ", name.str());
    attributes.set(name, node.op()->getAttr(name));
  }
  return node.Apply(DType::kResource, "HashTableV2", {}, attributes);
}

// With the same operands and results, as they are stored.
void RaiseAs(Node& node, llvm::StringRef op_type, Attributes attributes, Value first_operand = {}) {
  llvm::SmallVector<Value> operands;
  for (size_t i = 0; i < node.op()->getNumOperands(); ++i) {
    if (node.Has(i)) operands.push_back(i == 0 && first_operand ? first_operand : node.Stored(i));
  }
  Operation* raised =
      node.TfBuilder::Node(op_type, StoredTypes(node.op()->getResultTypes()), operands, attributes);
  for (const auto [i, result] : llvm::enumerate(raised->getResults())) node.SetStored(result, i);
}

// Writes new functions into a module of their own.
class Raiser {
 public:
  Raiser(mlir::ModuleOp source, mlir::ModuleOp target) : sources_(source), targets_(target) {
    source.walk([&](Operation* op) { NoteVariable(op); });
    for (FuncOp function : source.getOps<FuncOp>()) {
      if (!function.isPublic()) continue;
      FuncOp raised = Declare(function, function.getName(), /*is_condition=*/false);
      raised.setType(mlir::FunctionType::get(source.getContext(),
                                             StoredTypes(function.getArgumentTypes(), true),
                                             raised.getResultTypes()));
      raised->setAttr("tf.entry_function", NamesOf(function));
    }
  }

  // Raising one body may declare more functions.
  void Run() {
    for (; !pending_.empty(); pending_.pop_front()) RaiseBody(pending_.front());
    if (init_) {
      mlir::OpBuilder::atBlockEnd(&init_.front()).create<mlir::func::ReturnOp>(init_.getLoc());
    }
  }

 private:
  struct Task {
    FuncOp source;
    FuncOp target;
    // LiteRT takes any tensor of one element as a condition, where TensorFlow wants a scalar.
    bool is_condition;
  };
  using VariableName = std::pair<llvm::StringRef, llvm::StringRef>;

  static VariableName NameOf(Operation* handle) {
    return {tfl::StringOption(handle, "container"), tfl::StringOption(handle, "shared_name")};
  }

  // A handle does not say what its variable holds.
  void NoteVariable(Operation* op) {
    if (tfl::KindOf(op) != kAssignVariable && tfl::KindOf(op) != kReadVariable) return;
    if (Operation* handle = tfl::DefinedBy(op->getOperand(0), kVarHandle)) {
      const Value held = op->getNumResults() == 1 ? op->getResult(0) : op->getOperand(1);
      variable_types_.try_emplace(NameOf(handle), held.getType());
    }
  }

  FuncOp Declare(FuncOp source, llvm::StringRef name, bool is_condition) {
    Require(source.getBody().hasOneBlock(), "@", source.getName().str(), " is not one block");
    const auto type =
        mlir::FunctionType::get(source.getContext(), StoredTypes(source.getArgumentTypes()),
                                StoredTypes(source.getResultTypes()));
    FuncOp target = FuncOp::create(source.getLoc(), name, type);
    targets_.insert(target);
    pending_.push_back({source, target, is_condition});
    return target;
  }

  mlir::FlatSymbolRefAttr Callee(mlir::StringAttr name, bool is_condition = false) {
    auto source = name ? sources_.lookup<FuncOp>(name) : nullptr;
    Require(source != nullptr, "each of its subgraphs must be a function");
    FuncOp& target = callees_[{source, is_condition}];
    if (!target) {
      target = Declare(source, name, is_condition);
      target.setPrivate();
    }
    return mlir::FlatSymbolRefAttr::get(target);
  }

  mlir::Block* InitBlock(mlir::Location location) {
    if (!init_) {
      init_ =
          FuncOp::create(location, "init", mlir::FunctionType::get(location.getContext(), {}, {}));
      init_.addEntryBlock();
      targets_.insert(init_);
    }
    return &init_.front();
  }

  void RaiseBody(Task task) {
    Bindings bindings;
    mlir::Block* block = task.target.addEntryBlock();
    for (auto [from, to] : llvm::zip_equal(task.source.getArguments(), block->getArguments())) {
      bindings.values[from] = to;
    }
    for (Operation& op : task.source.front().without_terminator()) {
      Node node(&op, block, bindings);
      const Status status = Capture([&] { RaiseOp(node, bindings); });
      if (status.ok()) continue;
      Throw(status.WithContext(StrCat("node '", tf::NodeName(&op).str(), "' (",
                                      op.getName().getStringRef().str(), ")")));
    }

    Node exit(task.source.front().getTerminator(), block, bindings);
    llvm::SmallVector<Value> results;
    for (size_t i = 0; i < exit.op()->getNumOperands(); ++i) {
      results.push_back(task.is_condition ? exit.Reshaped(exit.Stored(i), {}) : exit.Stored(i));
    }
    exit.create<mlir::func::ReturnOp>(exit.op()->getLoc(), results);
    task.target.setType(
        exit.getFunctionType(block->getArgumentTypes(), mlir::ValueRange(results).getTypes()));
  }

  void RaiseOp(Node& node, Bindings& bindings) {
    Operation* op = node.op();
    switch (tfl::KindOf(op)) {
      case kNoValue:
        return;
      case kConst:
      case kQConst:
        return RaiseConstant(node, bindings);
      case kIf:
      case kWhile:
        return RaiseControlFlow(node);
      case kCallOnce:
        return RaiseCallOnce(op);
      case kVarHandle: {
        const auto [container, name] = NameOf(op);
        const mlir::Type held = variable_types_[NameOf(op)];
        return node.SetStored(
            VariableHandle(node, container, name, held ? StoredDType(held) : DType::kFloat32));
      }
      case kHashtable:
        return node.SetStored(TableHandle(node));
      case kOther:
        Require(!tf::OpType(op).empty() && op->getNumRegions() == 0,
                "it is no op of TensorFlow Lite's");
        return RaiseAs(node, tf::OpType(op), op->getAttrDictionary().getValue());
      default:
        if (llvm::any_of(kFamilies, [&](auto* family) { return family(node); })) return;
        const llvm::StringRef code = node.StringOption("custom_code");
        RaiseAs(node, ("TFLite." + (code.empty() ? op->getName().stripDialect() : code)).str(), {});
    }
  }

  void RaiseConstant(Node& node, Bindings& bindings) {
    Operation* op = node.op();
    const auto value = op->getAttrOfType<mlir::ElementsAttr>("value");
    node.SetStored(node.create<tf::ConstOp>(op->getLoc(), value));
    if (!op->hasAttr(tfl::kStateAttribute)) return;

    const std::string name = StrCat(tf::NodeName(op).str(), "@", state_count_++);
    Node init(op, InitBlock(op->getLoc()), bindings);
    init.ApplyMany({}, "AssignVariableOp",
                   {VariableHandle(init, "", name, node.ResultDType()),
                    init.create<tf::ConstOp>(op->getLoc(), value)});
    bindings.variables[op->getResult(0)] = VariableHandle(node, "", name, node.ResultDType());
  }

  void RaiseControlFlow(Node& node) {
    const auto subgraphs = tfl::Subgraphs(node.op());
    const mlir::NamedAttribute has_effects = {"is_stateless", node.getBoolAttr(false)};
    if (tfl::KindOf(node.op()) == kIf) {
      return RaiseAs(node, "If",
                     {{"then_branch", Callee(subgraphs[0])},
                      {"else_branch", Callee(subgraphs[1])},
                      has_effects},
                     node.Reshaped(node.Stored(0), {}));
    }
    RaiseAs(node, "While",
            {{"cond", Callee(subgraphs[0], /*is_condition=*/true)},
             {"body", Callee(subgraphs[1])},
             {"shape_invariant", node.getUnitAttr()},
             has_effects});
  }

  void RaiseCallOnce(Operation* op) {
    const mlir::FlatSymbolRefAttr callee = Callee(tfl::Subgraphs(op)[0]);
    if (!called_once_.insert(callee).second) return;
    Bindings none;
    Node(op, InitBlock(op->getLoc()), none)
        .ApplyMany({}, "StatefulPartitionedCall", {}, {{"f", callee}});
  }

  mlir::SymbolTable sources_;
  mlir::SymbolTable targets_;
  std::deque<Task> pending_;
  std::map<std::pair<Operation*, bool>, FuncOp> callees_;
  std::map<VariableName, mlir::Type> variable_types_;
  llvm::DenseSet<mlir::Attribute> called_once_;
  FuncOp init_;
  int64_t state_count_ = 0;
};

}  // namespace

bool ApplyRule(std::span<const Rule> rules, Node& node) {
  const auto rule = std::ranges::find(rules, tfl::KindOf(node.op()), &Rule::kind);
  if (rule == rules.end()) return false;
  rule->raise(node);
  return true;
}

}  // namespace raise

Status RaiseToTensorFlow(mlir::ModuleOp module) {
  return Capture([&] {
    mlir::OwningOpRef<mlir::ModuleOp> raised = mlir::ModuleOp::create(module.getLoc());
    raise::Raiser(module, *raised).Run();
    module.getBodyRegion().takeBody(raised->getBodyRegion());
    ThrowIfError(CaptureDiagnostics(module.getContext(), [&] { return mlir::verify(module); }));
  });
}

std::unique_ptr<mlir::Pass> CreateRaiseToTensorFlowPass() {
  return MakeModulePass({"tfl-raise-to-tf", "Write TensorFlow Lite's ops as TensorFlow's"},
                        [](mlir::ModuleOp module) -> mlir::LogicalResult {
                          const Status status = RaiseToTensorFlow(module);
                          if (status.ok()) return mlir::success();
                          return mlir::emitError(module.getLoc(), status.message());
                        });
}

}  // namespace weir::lite
