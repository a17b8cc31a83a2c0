#include "compiler/bridge/spmd/transfers.h"

#include <utility>

#include "compiler/dialect/stablehlo/ops.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/IR/Builders.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using stablehlo::OpKind;

constexpr char kChannel[] = "channel_handle";
constexpr char kPairs[] = "source_target_pairs";

struct Transfer {
  Operation* send = nullptr;
  Operation* receive = nullptr;
};

bool CanJoin(Transfer transfer) {
  const auto [send, receive] = transfer;
  if (send == nullptr || receive == nullptr) return false;

  const mlir::ValueRange sent = send->getOperands().drop_back();
  const mlir::ValueRange received = receive->getResults().drop_back();
  const auto comes_later = [&](Operation* user) {
    return send->isBeforeInBlock(send->getBlock()->findAncestorOpInBlock(*user));
  };
  return send->getAttr(kPairs) == receive->getAttr(kPairs) &&
         llvm::equal(sent.getTypes(), received.getTypes()) &&
         llvm::all_of(received,
                      [&](mlir::Value x) { return llvm::all_of(x.getUsers(), comes_later); });
}

void Join(Transfer transfer) {
  const auto [send, receive] = transfer;
  mlir::OpBuilder builder(send);
  for (auto [sent, received] : llvm::zip(send->getOperands().drop_back(), receive->getResults())) {
    mlir::OperationState permute(send->getLoc(), stablehlo::NameOf(OpKind::kCollectivePermute));
    permute.addOperands(sent);
    permute.addTypes(sent.getType());
    for (const char* name : {kChannel, kPairs}) permute.addAttribute(name, send->getAttr(name));
    received.replaceAllUsesWith(builder.create(permute)->getResult(0));
  }
  for (Operation* op : {send, receive}) {
    op->getResults().back().replaceAllUsesWith(op->getOperands().back());
    op->erase();
  }
}

}  // namespace

void JoinTransfers(mlir::func::FuncOp function) {
  llvm::MapVector<std::pair<mlir::Block*, int64_t>, Transfer> transfers;
  function.walk([&](Operation* op) {
    const OpKind kind = stablehlo::KindOf(op);
    if (kind != OpKind::kSend && kind != OpKind::kRecv) return;

    stablehlo::OpView view(op);
    const auto channel = view.Get<stablehlo::ChannelHandleAttr>(kChannel);
    if (!channel || view.Flag("is_host_transfer") || !op->getAttr(kPairs)) return;
    Transfer& transfer = transfers[{op->getBlock(), channel.getHandle()}];
    (kind == OpKind::kSend ? transfer.send : transfer.receive) = op;
  });
  for (const auto& [place, transfer] : transfers) {
    if (CanJoin(transfer)) Join(transfer);
  }
}

}  // namespace weir::spmd
