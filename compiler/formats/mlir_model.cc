#include "compiler/formats/mlir_model.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/formats/mlir_text.h"
#include "compiler/formats/suggestion.h"
#include "compiler/formats/variable_pipeline.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::formats {
namespace {

using mlir::func::FuncOp;

constexpr llvm::StringLiteral kMain = "main";
constexpr llvm::StringLiteral kInit = "init";

bool IsInitializer(FuncOp function) {
  const bool is_init = function.getName() == kInit && function.getNumArguments() == 0 &&
                       function.getNumResults() == 0;
  return is_init || function->hasAttr(tf_saved_model::kInitializerType);
}

std::string NameOf(FuncOp function) {
  const auto exported = tf_saved_model::ExportedNames(function);
  return (exported.empty() ? function.getName() : exported.front()).str();
}

// The functions that a user may run.
std::vector<FuncOp> EntriesOf(mlir::ModuleOp module) {
  llvm::DenseSet<mlir::Attribute> initializers;
  for (auto session : module.getOps<tf_saved_model::SessionInitializerOp>()) {
    initializers.insert_range(session.getInitializers());
  }
  std::vector<FuncOp> entries;
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (function.isPublic() && !function.isExternal() && !IsInitializer(function) &&
        !initializers.contains(mlir::FlatSymbolRefAttr::get(function))) {
      entries.push_back(function);
    }
  }
  return entries;
}

SignatureTensor DescribeTensor(std::string name, mlir::Type type) {
  auto shaped = llvm::dyn_cast<mlir::ShapedType>(type);
  return {name, std::move(name), tf::DTypeOf(type),
          shaped ? tf::ShapeOf(shaped).dims : std::nullopt};
}

Signature SignatureOf(FuncOp function) {
  Signature signature{.name = NameOf(function)};
  for (const auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    if (function.getArgAttr(i, tf_saved_model::kBoundInput)) continue;
    signature.inputs.push_back(DescribeTensor(StrCat("arg", i), type));
  }
  for (const auto [i, type] : llvm::enumerate(function.getResultTypes())) {
    signature.outputs.push_back(DescribeTensor(StrCat("result", i), type));
  }
  return signature;
}

FuncOp PickEntry(const std::vector<FuncOp>& entries, const std::string& wanted) {
  Require(!entries.empty(), "it has no public function to run");
  if (wanted.empty() && entries.size() == 1) return entries[0];
  std::vector<std::string> names;
  for (const FuncOp function : entries) {
    const std::string& name = names.emplace_back(NameOf(function));
    if (wanted.empty() ? name == kMain || name == "serving_default" : name == wanted)
      return function;
  }
  Require(!wanted.empty(), "choose a function as the signature: ", ListNames(names));
  FailWith(StatusCode::kNotFound, "no function '", wanted, "'", ExpectedOneOf(wanted, names));
}

// Nothing can call into them, and the passes look functions up in the outermost module.
void EraseNestedModules(mlir::ModuleOp module) {
  module.walk([&](mlir::ModuleOp nested) {
    if (nested != module) nested.erase();
  });
}

// TensorFlow lets nothing call an exported function, and the import drops those not chosen.
void RequireNoCallsOfOtherExports(mlir::ModuleOp module, FuncOp chosen) {
  const mlir::SymbolTable symbols(module);
  FuncOp called;
  mlir::AttrTypeWalker walker;
  walker.addWalk([&](mlir::SymbolRefAttr name) {
    auto callee = symbols.lookup<FuncOp>(name.getRootReference());
    if (callee && callee != chosen && callee.isPublic()) called = callee;
  });
  for (FuncOp function : module.getOps<FuncOp>()) {
    function.walk([&](mlir::Operation* op) { walker.walk(op->getAttrDictionary()); });
  }
  if (called) Fail("@", called.getName(), " is exported, so no function may call it");
}

// Leaves `chosen` as the only entry, under the name @main.
void MakeMain(mlir::ModuleOp module, FuncOp chosen, const std::vector<FuncOp>& entries) {
  mlir::SymbolTable symbols(module);
  const auto move_aside = [&](llvm::StringRef name) {
    auto other = symbols.lookup<FuncOp>(name);
    if (!other || (other == chosen && name == kMain) || IsInitializer(other)) return;
    Require(mlir::succeeded(symbols.renameToUnique(other, {})), "@", name, " cannot be renamed");
  };
  move_aside(kMain);
  move_aside(kInit);
  Require(chosen.getName() == kMain || mlir::succeeded(symbols.rename(chosen, kMain)), "@",
          chosen.getName(), " cannot be renamed");

  for (FuncOp other : entries) {
    if (other == chosen) continue;
    // The bound inputs of an exported function must not outlive its export.
    if (module->hasAttr(tf_saved_model::kSemantics)) {
      symbols.erase(other);
    } else {
      other.setPrivate();
    }
  }
}

void NameInputsAndOutputs(FuncOp function, const Signature& signature) {
  mlir::Builder builder(function);
  const auto join = [&](const std::vector<SignatureTensor>& tensors) {
    return builder.getStringAttr(
        StrJoin(llvm::map_range(tensors, std::mem_fn(&SignatureTensor::name)), ","));
  };
  function->setAttr("tf.entry_function",
                    builder.getDictionaryAttr({{"inputs", join(signature.inputs)},
                                               {"outputs", join(signature.outputs)}}));
}

class MlirModel final : public Model {
 public:
  MlirModel(mlir::OwningOpRef<mlir::ModuleOp> module, std::string path)
      : Model(std::move(path)), module_(std::move(module)) {}

 private:
  ModelSummary SummarizeOrThrow() const override {
    ModelSummary summary{.format = "MLIR"};
    for (const FuncOp entry : EntriesOf(*module_)) summary.signatures.push_back(SignatureOf(entry));
    module_.get().walk([&](mlir::Operation* op) {
      if (op->getParentOfType<FuncOp>() && !op->hasTrait<mlir::OpTrait::IsTerminator>()) {
        const llvm::StringRef type = tf::OpType(op);
        ++summary.op_counts[(type.empty() ? op->getName().getStringRef() : type).str()];
      }
    });
    return summary;
  }

  mlir::OwningOpRef<mlir::ModuleOp> ImportOrThrow(const Selection& selection) const override {
    Require(selection.fetches.empty() && selection.target_nodes.empty(),
            "a function of MLIR text is run whole; choose it as the signature, with no fetches");
    mlir::OwningOpRef<mlir::ModuleOp> module = module_.get().clone();
    EraseNestedModules(*module);
    const std::vector<FuncOp> entries = EntriesOf(*module);
    const FuncOp chosen = PickEntry(entries, selection.signature);
    if (module.get()->hasAttr(tf_saved_model::kSemantics))
      RequireNoCallsOfOtherExports(*module, chosen);
    NameInputsAndOutputs(chosen, SignatureOf(chosen));
    MakeMain(*module, chosen, entries);
    ThrowIfError(ConvertReferenceVariables(*module));
    ThrowIfError(FreezeVariables(*module));
    return module;
  }

  mlir::OwningOpRef<mlir::ModuleOp> module_;
};

}  // namespace

std::unique_ptr<Model> OpenMlirModel(std::string_view contents, const std::string& path,
                                     mlir::MLIRContext& context) {
  return std::make_unique<MlirModel>(ParseMlir(contents, path, context), path);
}

}  // namespace weir::formats
