#include "compiler/lite/obstacles.h"

#include <map>
#include <set>
#include <string>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/rewriting.h"

namespace weir::lite {
namespace {

using mlir::Operation;

bool IsConverted(Operation* op) {
  return tfl::KindOf(op) != tfl::Kind::kOther || llvm::isa<mlir::func::ReturnOp>(op) ||
         tfl::KindOf(op->getParentOp()) != tfl::Kind::kOther;
}

std::string Reason(Operation* op) {
  if (auto reason = op->getAttrOfType<mlir::StringAttr>(kObstacleAttribute)) return reason.str();
  return llvm::isa<mlir::CallOpInterface>(op) ? "the call is recursive"
                                              : "TensorFlow Lite has no such op";
}

}  // namespace

Status CheckFullyConverted(mlir::ModuleOp module) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> groups;
  for (Operation* op : OpsIn(module)) {
    if (IsConverted(op)) continue;
    const llvm::StringRef type =
        tf::OpType(op).empty() ? op->getName().getStringRef() : tf::OpType(op);
    groups[{type.str(), Reason(op)}].insert(StrCat("'", tf::NodeName(op).str(), "'"));
  }
  if (groups.empty()) return {};

  std::vector<std::string> entries;
  for (const auto& [kind, nodes] : groups) {
    entries.push_back(StrCat(nodes.size() > 1 ? "nodes " : "node ", StrJoin(nodes, ", "), " (",
                             kind.first, "): ", kind.second));
  }
  return {StatusCode::kUnimplemented,
          StrCat("cannot convert to TensorFlow Lite: ", StrJoin(entries, "; "))};
}

}  // namespace weir::lite
