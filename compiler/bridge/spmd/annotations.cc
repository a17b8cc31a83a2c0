#include "compiler/bridge/spmd/annotations.h"

#include <algorithm>
#include <vector>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/sharding/shardy.h"
#include "compiler/builder/collectives.h"
#include "compiler/dialect/stablehlo/manual_computation.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"
#include "compiler/support/tensor_attribute.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using stablehlo::ManualComputationOp;
using stablehlo::OpKind;

constexpr char kShardyAttribute[] = "sdy.sharding";
constexpr char kReplicaCountAttribute[] = "mhlo.num_replicas";
constexpr char kPartitionCountAttribute[] = "mhlo.num_partitions";

int64_t CountOn(mlir::ModuleOp module, const char* name) {
  const auto count = module->getAttrOfType<mlir::IntegerAttr>(name);
  return count ? count.getValue().trySExtValue().value_or(0) : 1;
}

class Normalizer {
 public:
  explicit Normalizer(mlir::ModuleOp module) : module_(module), builder_(module.getContext()) {}

  std::optional<collectives::Grid> Run() {
    for (Operation& op : module_.getOps()) {
      if (stablehlo::KindOf(&op) == OpKind::kSdyMesh) expand::AtSiteOf(&op, [&] { AddMesh(&op); });
    }
    std::vector<Operation*> ops;
    module_.walk([&](Operation* op) { ops.push_back(op); });
    for (Operation* op : ops) {
      builder_.setInsertionPoint(op);
      expand::AtSiteOf(op, [&] { Visit(op); });
    }

    const auto grid =
        collectives::Grid::Of(CountOn(module_, kReplicaCountAttribute),
                              std::max(CountOn(module_, kPartitionCountAttribute), device_limit_));
    return grid.size() > 1 || has_manual_part_ ? std::optional(grid) : std::nullopt;
  }

 private:
  void AddMesh(Operation* op) {
    const auto text = op->getAttrOfType<mlir::OpaqueAttr>("mesh");
    const auto name = op->getAttrOfType<mlir::StringAttr>("sym_name");
    Require(text && name, "expected a name and a mesh");
    meshes_[name.str()] = ParseMesh(text.getAttrData());
  }

  void Visit(Operation* op) {
    if (auto function = llvm::dyn_cast<FuncOp>(op)) return VisitSignature(function);
    if (auto manual = llvm::dyn_cast<ManualComputationOp>(op)) return Inline(manual);

    auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(op);
    has_manual_part_ |= call && (call.call_target_name() == hlo::kShardToFullTarget ||
                                 call.call_target_name() == hlo::kFullToShardTarget);
    const std::optional<Sharding> sharding = stablehlo::KindOf(op) == OpKind::kSdyShardingConstraint
                                                 ? Read(op->getAttr("sharding"))
                                                 : ReadAmong(op->getAttrDictionary());
    if (!sharding) return;

    op->removeAttr(kShardyAttribute);
    op->removeAttr(hlo::kShardingAttribute);
    if (stablehlo::IsAnnotation(op) && op->getNumResults() == 1) {
      op->getResult(0).replaceAllUsesWith(Annotated(op->getOperand(0), *sharding));
      op->erase();
    } else if (llvm::all_of(op->getResultTypes(), llvm::IsaPred<mlir::RankedTensorType>)) {
      op->setAttr(hlo::kShardingAttribute, builder_.getStringAttr(ToString(*sharding)));
    }
  }

  void VisitSignature(FuncOp function) {
    if (!function.getBody().hasOneBlock()) return;

    mlir::Block& body = function.front();
    builder_.setInsertionPoint(&body.back());
    for (mlir::OpOperand& result : body.back().getOpOperands()) {
      const unsigned index = result.getOperandNumber();
      if (const auto sharding = ReadAmong(function.getResultAttrDict(index))) {
        result.set(Annotated(result.get(), *sharding));
      }
    }
    builder_.setInsertionPointToStart(&body);
    for (mlir::BlockArgument argument : body.getArguments()) {
      if (const auto sharding = ReadAmong(function.getArgAttrDict(argument.getArgNumber()))) {
        const Value annotated = Annotated(argument, *sharding);
        if (annotated != argument)
          argument.replaceAllUsesExcept(annotated, annotated.getDefiningOp());
      }
    }
    // Nothing else reads them, and they would be applied again.
    for (const char* name : {kShardyAttribute, hlo::kShardingAttribute}) {
      for (unsigned i = 0; i < function.getNumArguments(); ++i) function.removeArgAttr(i, name);
      for (unsigned i = 0; i < function.getNumResults(); ++i) {
        function.removeResultAttr(i, builder_.getStringAttr(name));
      }
    }
  }

  void Inline(ManualComputationOp op) {
    has_manual_part_ = true;
    RequireAllAxesManual(op);
    mlir::Block& body = op.body();
    const std::vector<Sharding> in = ReadShardy(op.Text(ManualComputationOp::kInShardings));
    const std::vector<Sharding> out = ReadShardy(op.Text(ManualComputationOp::kOutShardings));
    Require(in.size() == op->getNumOperands() && out.size() == op->getNumResults(),
            "expected a sharding for each operand and result");

    for (auto [whole, tile, sharding] :
         llvm::zip_equal(op->getOperands(), body.getArguments(), in)) {
      tile.replaceAllUsesWith(Cross(hlo::kFullToShardTarget, Annotated(whole, sharding),
                                    tile.getType(), Sharding::Manual()));
    }
    op->getBlock()->getOperations().splice(op->getIterator(), body.getOperations(), body.begin(),
                                           body.back().getIterator());
    for (auto [whole, tile, sharding] :
         llvm::zip_equal(op->getResults(), body.back().getOperands(), out)) {
      whole.replaceAllUsesWith(Cross(hlo::kShardToFullTarget, tile, whole.getType(), sharding));
    }
    op->erase();
  }

  void RequireAllAxesManual(ManualComputationOp op) const {
    const llvm::StringRef manual_axes = op.Text(ManualComputationOp::kManualAxes);
    for (const auto& [name, mesh] : meshes_) {
      const std::string reference = StrCat("@", name, ",");
      if (!op.Text(ManualComputationOp::kInShardings).contains(reference) &&
          !op.Text(ManualComputationOp::kOutShardings).contains(reference)) {
        continue;
      }
      for (const auto& [axis, size] : llvm::zip_equal(mesh.names, mesh.sizes)) {
        if (size == 1 || manual_axes.contains(StrCat('"', axis, '"'))) continue;
        Unsupported("all the axes of its mesh must be manual, but \"", axis, "\" is not");
      }
    }
  }

  std::vector<Sharding> ReadShardy(llvm::StringRef text) {
    std::vector<Sharding> shardings = ParseShardyShardings(text, meshes_);
    for (const Sharding& sharding : shardings) Note(sharding);
    return shardings;
  }

  std::optional<Sharding> Read(mlir::Attribute attribute) {
    if (const auto text = llvm::dyn_cast_if_present<mlir::StringAttr>(attribute)) {
      return Note(ParseSharding(text.getValue()).value());
    }
    const auto text = llvm::dyn_cast_if_present<mlir::OpaqueAttr>(attribute);
    if (!text) return std::nullopt;
    const std::vector<Sharding> shardings = ReadShardy(text.getAttrData());
    return shardings.size() == 1 ? shardings.front() : Sharding::Tuple(shardings);
  }

  std::optional<Sharding> ReadAmong(mlir::DictionaryAttr attributes) {
    if (!attributes) return std::nullopt;
    const mlir::Attribute shardy = attributes.get(kShardyAttribute);
    return Read(shardy ? shardy : attributes.get(hlo::kShardingAttribute));
  }

  Sharding Note(Sharding sharding) {
    device_limit_ = std::max(device_limit_, sharding.device_limit());
    return sharding;
  }

  Value Annotated(Value value, const Sharding& sharding) {
    const auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
    if (!type || !BuiltinDType(type)) return value;
    return Create(OpKind::kConvert, value, value.getType(), sharding)->getResult(0);
  }

  Value Cross(const char* target, Value value, mlir::Type type, const Sharding& sharding) {
    Operation* call = Create(OpKind::kCustomCall, value, type, sharding);
    call->setAttr("call_target_name", builder_.getStringAttr(target));
    return call->getResult(0);
  }

  Operation* Create(OpKind kind, Value operand, mlir::Type type, const Sharding& sharding) {
    return builder_.create(
        operand.getLoc(), builder_.getStringAttr(stablehlo::NameOf(kind)), operand, type,
        builder_.getNamedAttr(hlo::kShardingAttribute, builder_.getStringAttr(ToString(sharding))));
  }

  mlir::ModuleOp module_;
  mlir::OpBuilder builder_;
  Meshes meshes_;
  int64_t device_limit_ = 1;
  bool has_manual_part_ = false;
};

}  // namespace

std::optional<collectives::Grid> NormalizeAnnotations(mlir::ModuleOp module) {
  return Normalizer(module).Run();
}

void StateDevices(mlir::ModuleOp module, std::optional<collectives::Grid> grid) {
  if (!grid) grid = NormalizeAnnotations(*mlir::OwningOpRef<mlir::ModuleOp>(module.clone()));
  if (!grid) return;

  mlir::Builder builder(module);
  module->setAttr(kReplicaCountAttribute, builder.getI32IntegerAttr(grid->replicas));
  module->setAttr(kPartitionCountAttribute, builder.getI32IntegerAttr(grid->partitions));
  if (grid->partitions == 1) return;

  // Otherwise XLA would choose which tiles the caller has to pass.
  const mlir::StringAttr whole = builder.getStringAttr(ToString(Sharding()));
  for (FuncOp function : module.getOps<FuncOp>()) {
    for (unsigned i = 0; i < function.getNumArguments(); ++i) {
      function.setArgAttr(i, hlo::kShardingAttribute, whole);
    }
    for (unsigned i = 0; i < function.getNumResults(); ++i) {
      function.setResultAttr(i, hlo::kShardingAttribute, whole);
    }
  }
}

}  // namespace weir::spmd
