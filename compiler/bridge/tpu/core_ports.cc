#include "compiler/bridge/tpu/core_ports.h"

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/tiling.h"
#include "compiler/dialect/tf/node.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::failed;
using mlir::FailureOr;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;

llvm::StringRef KindName(const Sharding& sharding) {
  constexpr llvm::StringRef kNames[] = {"REPLICATED", "MAXIMAL", "TUPLE",
                                        "OTHER",      "MANUAL",  "UNKNOWN"};
  return kNames[static_cast<int>(sharding.kind())];
}

// The cores that hold a value or a tile of it, in the order of the tiles.
SmallVector<int64_t> Holders(const Sharding& sharding, int64_t cores) {
  return sharding.replicated() ? llvm::to_vector(llvm::seq(cores))
                               : llvm::to_vector(sharding.devices());
}

// `side` is "input" or "output".
LogicalResult CheckFit(Operation* call, llvm::StringRef side, size_t index, mlir::Type type,
                       const Sharding& sharding, int64_t cores) {
  if (!sharding.replicated() && !sharding.maximal() && !sharding.tiled()) {
    return call->emitOpError("unsupported ")
           << side << " sharding type " << KindName(sharding) << " for " << index << "-th " << side;
  }
  const auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type);
  if (sharding.device_limit() <= cores &&
      (!ranked || std::ssize(sharding.tiles()) <= ranked.getRank())) {
    return mlir::success();
  }
  return call->emitOpError("the sharding ")
         << ToString(sharding) << " does not fit " << side << " #" << index << ", a " << type
         << " on " << cores << " cores";
}

LogicalResult ReportTileCount(Operation* call, size_t index, size_t tiles, int64_t cores) {
  return call->emitError("incorrect ")
         << index << "-th tiled input sharding received. Product of tile sharding splits(" << tiles
         << ") must be equal to number of logical devices : " << cores;
}

// What each of the holders gets.
FailureOr<Values> PartsOf(TfBuilder& builder, mlir::OpOperand& operand, const Sharding& sharding,
                          int64_t cores) {
  Operation* call = operand.getOwner();
  const size_t index = operand.getOperandNumber();
  if (sharding.tiled() && std::ssize(sharding.devices()) != cores) {
    return ReportTileCount(call, index, sharding.devices().size(), cores);
  }
  if (failed(CheckFit(call, "input", index, operand.get().getType(), sharding, cores))) {
    return mlir::failure();
  }

  if (Operation* joined = tf::DefinedBy(operand.get(), "TPUPartitionedInputV2")) {
    if (sharding.maximal()) {
      return call->emitOpError("unsupported input sharding type MAXIMAL for ")
             << index << "-th input";
    }
    if (Flag(joined, kIsPacked)) return Values(cores, joined->getOperand(0));
    if (joined->getNumOperands() == cores) return Values(joined->getOperands());
    return ReportTileCount(call, index, joined->getNumOperands(), cores);
  }
  if (!sharding.tiled()) return Values(Holders(sharding, cores).size(), operand.get());

  const FailureOr<Values> tiles = SplitIntoTiles(builder, operand.get(), sharding);
  if (failed(tiles)) return mlir::failure();
  Values parts;
  for (const Value tile : *tiles) parts.append(sharding.copies(), tile);
  return parts;
}

LogicalResult CheckOutput(mlir::OpResult result, const Sharding& sharding, int64_t cores) {
  Operation* call = result.getOwner();
  if (sharding.tiled() && std::ssize(sharding.devices()) != cores) {
    return call->emitError("incorrect sharding format for outputs. Number of tiled outputs(")
           << sharding.devices().size() << ") must match the number of logical devices(" << cores
           << ")";
  }
  if (sharding.maximal() && sharding.device_limit() > cores) {
    return call->emitError("incorrect sharding format for outputs. Maximal sharding should be ")
           << "assigned to device id in range [0, " << cores << "). Currently assigned to "
           << sharding.devices().front();
  }
  return CheckFit(call, "output", result.getResultNumber(), result.getType(), sharding, cores);
}

LogicalResult HandOutParts(Operation* cut, mlir::OpResult result, const Sharding& sharding,
                           ArrayRef<Value> parts) {
  if (!result.hasOneUse()) {
    return cut->emitOpError(
        "must be a unique user of TPU Cluster (tf_device.old_parallel_execute) output");
  }
  if (sharding.maximal()) {
    return result.getOwner()->emitOpError("unsupported output sharding type MAXIMAL for ")
           << result.getResultNumber() << "-th output";
  }
  if (cut->getNumResults() != parts.size()) {
    return cut->emitOpError("requires ") << parts.size() << " results";
  }
  cut->replaceAllUsesWith(parts);
  cut->erase();
  return mlir::success();
}

}  // namespace

FailureOr<std::vector<Values>> DealInputs(TfBuilder& builder, Operation* call,
                                          ArrayRef<Sharding> shardings, int64_t cores) {
  std::vector<Values> inputs(cores);
  for (auto [operand, sharding] : llvm::zip(call->getOpOperands(), shardings)) {
    const FailureOr<Values> parts = PartsOf(builder, operand, sharding, cores);
    if (failed(parts)) return mlir::failure();
    for (const auto [core, part] : llvm::zip(Holders(sharding, cores), *parts)) {
      inputs[core].push_back(part);
    }
  }
  return inputs;
}

FailureOr<std::vector<SmallVector<mlir::Type>>> OutputTypes(Operation* call,
                                                            ArrayRef<Sharding> shardings,
                                                            int64_t cores) {
  std::vector<SmallVector<mlir::Type>> types(cores);
  for (const auto [result, sharding] : llvm::zip(call->getResults(), shardings)) {
    if (failed(CheckOutput(result, sharding, cores))) return mlir::failure();
    const mlir::Type type = TileType(result.getType(), sharding);
    for (const int64_t core : Holders(sharding, cores)) types[core].push_back(type);
  }
  return types;
}

LogicalResult CollectOutputs(TfBuilder& builder, Operation* call, ArrayRef<Sharding> shardings,
                             ArrayRef<Operation*> executes) {
  std::vector<unsigned> taken(executes.size());
  for (auto [result, sharding] : llvm::zip(call->getResults(), shardings)) {
    Values parts;
    for (const int64_t core : Holders(sharding, std::ssize(executes))) {
      parts.push_back(executes[core]->getResult(taken[core]++));
    }

    const auto cut = llvm::find_if(result.getUsers(), [](Operation* user) {
      return tf::OpType(user) == "TPUPartitionedOutputV2";
    });
    if (cut != result.user_end()) {
      if (failed(HandOutParts(*cut, result, sharding, parts))) return mlir::failure();
    } else if (sharding.tiled()) {
      Values tiles;
      for (size_t i = 0; i < parts.size(); i += sharding.copies()) tiles.push_back(parts[i]);
      result.replaceAllUsesWith(JoinTiles(builder, tiles, sharding, result.getType()));
    } else {
      result.replaceAllUsesWith(parts.front());
    }
  }
  return mlir::success();
}

}  // namespace weir::tpu
