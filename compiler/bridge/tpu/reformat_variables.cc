// tf-tpu-variable-runtime-reformatting: lets a training loop keep its mirrored variables in the
// format that the compiled step likes best, and restores them after the loop.
//
//   while { replicate { Execute(%v, %key) } }
//     =>  while { replicate { Reshard(%v, %key, %state)  Execute(%v, %key) } }
//         replicate { Reshard(%v, "", %state) }
//
// Each replica's `%state` is a variable that names the present format, so that only the first step
// pays. The loop must hold one execute op, and nothing else in it may use such a variable.

#include <string>
#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/compile_metadata.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "runtime/kernels/text/hashes.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using mlir::Operation;
using mlir::Value;
using tf::WhileRegionOp;
using tf_device::LaunchOp;
using tf_device::ReplicateOp;

// XLA reformats no elements of this many bytes.
constexpr int kWideElement = 8;

// Null if there is none, or more than one.
Operation* OnlyOpIn(mlir::Region& region, llvm::StringRef name) {
  SmallVector<Operation*> found;
  region.walk([&](Operation* op) {
    if (op->getName().getStringRef() == name) found.push_back(op);
  });
  return found.size() == 1 ? found.front() : nullptr;
}

// Goes back through identities that nothing else uses. Notes the last op passed in `user`.
Value SkipPrivateIdentities(Value value, Operation*& user) {
  while (value.hasOneUse() &&
         llvm::is_contained({"Identity", "IdentityN"}, tf::OpType(value.getDefiningOp()))) {
    user = value.getDefiningOp();
    value = user->getOperand(llvm::cast<mlir::OpResult>(value).getResultNumber());
  }
  return value;
}

// A variable to reformat.
struct Mirrored {
  VariablePorts ports;
  Values copies;  // Its handles outside the loop: one for each replica, or one if it is packed.
};

class Reformatter {
 public:
  Reformatter(WhileRegionOp loop, ReplicateOp replicate, Operation* execute, LaunchOp compile)
      : loop_(loop), replicate_(replicate), execute_(execute), compile_(compile) {}

  // `name` starts the names of the state variables.
  mlir::LogicalResult Run(const std::string& name) {
    const std::vector<Mirrored> variables = FindVariables();
    if (variables.empty()) return mlir::success();
    const auto ports = llvm::map_to_vector(variables, [](const Mirrored& v) { return v.ports; });
    if (mlir::failed(AllowReformatting(&compile_.getBody()->front(), ports)))
      return mlir::failure();

    const Values states = MakeStates(name);
    ReformatBeforeStep(variables, states);
    RestoreAfterLoop(variables, states);
    return mlir::success();
  }

 private:
  // Empty unless the loop takes all copies from outside, and uses them for nothing else.
  Values CopiesOf(mlir::BlockArgument argument) {
    const size_t replicated = replicate_.getReplicatedInputs().size() / replicate_.getN();
    Values copies;
    for (const int64_t replica :
         llvm::seq<int64_t>(argument.getArgNumber() < replicated ? replicate_.getN() : 1)) {
      Operation* own_user = replicate_;
      Value copy = SkipPrivateIdentities(OperandOnReplica(argument, replica), own_user);
      const auto is_other_use = [&](Operation* user) {
        return user != own_user && loop_->isProperAncestor(user);
      };
      if (loop_->isAncestor(copy.getParentBlock()->getParentOp()) ||
          llvm::any_of(copy.getUsers(), is_other_use)) {
        return {};
      }
      copies.push_back(copy);
    }
    return copies;
  }

  std::vector<Mirrored> FindVariables() {
    const llvm::DenseSet<int64_t> mirrored(llvm::from_range,
                                           Numbers(replicate_, kMirroredVariables));
    llvm::DenseMap<int64_t, int64_t> outputs;
    for (const auto [input, output] :
         llvm::zip(Numbers(execute_, kReadIndices), Numbers(execute_, kUpdateIndices))) {
      outputs[input] = output;
    }

    std::vector<Mirrored> variables;
    for (const auto [index, operand] : llvm::enumerate(execute_->getOperands().drop_back())) {
      Operation* user = execute_;
      const mlir::BlockArgument argument =
          AsArgumentOf(replicate_, SkipPrivateIdentities(operand, user));
      const mlir::Type held = tf_type::SubtypeOf(operand.getType());
      const std::optional<DType> dtype = held ? tf::DTypeOf(held) : std::nullopt;
      if (!argument || !argument.hasOneUse() || !mirrored.contains(argument.getArgNumber()) ||
          !dtype || SizeOf(*dtype) >= kWideElement) {
        continue;
      }
      const auto input = static_cast<int64_t>(index);
      const Values copies = CopiesOf(argument);
      if (!copies.empty()) variables.push_back({{input, outputs.lookup(input)}, copies});
    }
    return variables;
  }

  Values MakeStates(const std::string& name) {
    TfBuilder builder(loop_);
    mlir::MLIRContext* context = loop_.getContext();
    const mlir::TensorType key =
        mlir::RankedTensorType::get({2}, tf::ElementType(DType::kString, context));
    const auto type = mlir::RankedTensorType::get({}, tf_type::ResourceType::get(context, key));
    Values states;
    for (const auto [replica, device] :
         llvm::enumerate(replicate_.getDevicesAttr().getAs<mlir::ArrayAttr>(CoreAlias(0)))) {
      const mlir::Attribute own_name = builder.getStringAttr(name + "_" + std::to_string(replica));
      states.push_back(builder.Op("VarHandleOp", type, {},
                                  {builder.getNamedAttr(kDeviceAttribute, device),
                                   builder.getNamedAttr("container", builder.getStringAttr("")),
                                   builder.getNamedAttr("shared_name", own_name)}));
    }
    return states;
  }

  void Reshard(TfBuilder& builder, Values variables, Value key, Value state) {
    variables.append({key, state});
    Launch(builder.Node("TPUReshardVariables", {}, variables),
           llvm::cast<LaunchOp>(execute_->getParentOp()).getDevice());
  }

  void ReformatBeforeStep(llvm::ArrayRef<Mirrored> variables, const Values& states) {
    const size_t position = replicate_.getReplicatedInputs().size() / replicate_.getN();
    replicate_.getReplicatedInputsMutable().append(states);
    const Value state =
        replicate_.getBody()->insertArgument(position, states.front().getType(), loop_.getLoc());
    // The packed arguments have moved up, and nothing reads this any more.
    replicate_->removeAttr(kMirroredVariables);

    Values handles;
    for (const Mirrored& variable : variables) {
      handles.push_back(execute_->getOperand(variable.ports.input));
    }
    TfBuilder builder(execute_->getParentOp());
    Reshard(builder, handles, compile_.getResult(1), state);
  }

  void RestoreAfterLoop(llvm::ArrayRef<Mirrored> variables, const Values& states) {
    Values replicated;
    Values packed;
    for (const Mirrored& variable : variables) {
      llvm::append_range(variable.copies.size() > 1 ? replicated : packed, variable.copies);
    }
    const size_t position = replicated.size() / replicate_.getN();
    llvm::append_range(replicated, states);

    TfBuilder builder(loop_);
    builder.setInsertionPointAfter(loop_);
    const auto key_type = llvm::cast<mlir::ShapedType>(ProgramKeyType(loop_.getContext()));
    const Value original_format = tf::ConstOp::create(
        builder, loop_.getLoc(),
        mlir::DenseElementsAttr::get(key_type, llvm::ArrayRef(llvm::StringRef(""))));
    ReplicateOp restore =
        Replicate(builder, loop_.getLoc(), replicate_.getN(), replicated, packed, {});
    restore.setDevicesAttr(replicate_.getDevicesAttr());

    builder.setInsertionPointToEnd(restore.getBody());
    Values handles = llvm::to_vector_of<Value>(restore.getBody()->getArguments());
    const Value state = handles[position];
    handles.erase(handles.begin() + position);
    Reshard(builder, handles, original_format, state);
    tf_device::ReturnOp::create(builder, loop_.getLoc());
  }

  WhileRegionOp loop_;
  ReplicateOp replicate_;
  Operation* execute_;
  LaunchOp compile_;
};

mlir::LogicalResult Reformat(WhileRegionOp loop, int64_t number) {
  auto replicate =
      llvm::cast_if_present<ReplicateOp>(OnlyOpIn(loop.getBody(), ReplicateOp::getOperationName()));
  if (!replicate || !replicate.getDevicesAttr() ||
      !replicate.getDevicesAttr().contains(CoreAlias(0))) {
    return mlir::success();
  }
  Operation* execute = OnlyOpIn(replicate.getBodyRegion(), "tf.TPUExecuteAndUpdateVariables");
  if (execute == nullptr || !llvm::isa<LaunchOp>(execute->getParentOp())) return mlir::success();
  auto compile = SkipIdentities(execute->getOperands().back()).getDefiningOp<LaunchOp>();
  Operation* compiler = compile ? WrappedOp(compile.getBodyRegion()) : nullptr;
  if (tf::OpType(compiler) != "_TPUCompileMlir" || compile.getNumResults() < 2)
    return mlir::success();

  // Other graphs of the session may have loops too, whose states must be other variables.
  const uint64_t id =
      kernels::CombineFingerprints(kernels::Fingerprint64(Text(compiler, "metadata")), number);
  return Reformatter(loop, replicate, execute, compile)
      .Run("VariablesFormatState_" + std::to_string(id));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReformatVariablesPass() {
  return MakeModulePass(
      {"tf-tpu-variable-runtime-reformatting", "Let training loops reformat their variables"},
      [](mlir::ModuleOp module) {
        int64_t loops = 0;
        const auto reformat = [&](WhileRegionOp loop) -> mlir::WalkResult {
          return Reformat(loop, loops++);
        };
        return mlir::failure(module.walk(reformat).wasInterrupted());
      });
}

}  // namespace weir::tpu
