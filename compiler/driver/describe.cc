#include "compiler/driver/describe.h"

#include <string>
#include <vector>

#include "compiler/bridge/clustering/cluster_former.h"
#include "compiler/bridge/clustering/compilability.h"
#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_device/ops.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Support/DebugStringHelper.h"
#include "runtime/core/status.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

std::vector<TensorDescription> DescribeTensors(FuncOp function, mlir::TypeRange types,
                                               llvm::StringRef key, const char* stem) {
  llvm::SmallVector<llvm::StringRef> names;
  if (const auto entry = function->getAttrOfType<mlir::DictionaryAttr>("tf.entry_function")) {
    if (const auto list = entry.getAs<mlir::StringAttr>(key)) list.getValue().split(names, ',');
  }

  std::vector<TensorDescription> tensors;
  for (const auto [index, type] : llvm::enumerate(types)) {
    const bool is_named = names.size() == types.size() && !names[index].empty();
    const std::string name = is_named ? names[index].str() : StrCat(stem, index);
    const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
    const std::optional<DType> dtype = tf::DTypeOf(type);
    if (!tensor || !dtype) {
      Unsupported("'", name, "' has the type ", mlir::debugString(type), ", which no tensor has");
    }
    tensors.push_back({name, *dtype, tf::ShapeOf(tensor).dims});
  }
  return tensors;
}

NodeDescription DescribeNode(mlir::Operation* op, mlir::StringAttr reason) {
  const llvm::StringRef type = tf::OpType(op);
  return {tf::NodeName(op).str(), (type.empty() ? op->getName().getStringRef() : type).str(),
          reason.str()};
}

}  // namespace

std::vector<TensorDescription> DescribeInputs(FuncOp function) {
  return DescribeTensors(function, function.getArgumentTypes(), "inputs", "arg");
}

std::vector<TensorDescription> DescribeOutputs(FuncOp function) {
  return DescribeTensors(function, function.getResultTypes(), "outputs", "result");
}

ClusterDescription DescribeCluster(FuncOp function, const mlir::SymbolTable& symbols) {
  ClusterDescription cluster = {.name = function.getName().str(),
                                .inputs = static_cast<int>(function.getNumArguments()),
                                .outputs = static_cast<int>(function.getNumResults())};
  llvm::SetVector<mlir::Operation*> functions;
  functions.insert(function);
  for (size_t next = 0; next < functions.size(); ++next) {
    for (mlir::Operation& op : functions[next]->getRegion(0).getOps()) {
      if (op.hasTrait<mlir::OpTrait::ConstantLike>() ||
          op.hasTrait<mlir::OpTrait::IsTerminator>()) {
        continue;
      }
      cluster.nodes.push_back(tf::NodeName(&op).str());
      for (const mlir::FlatSymbolRefAttr callee : clustering::Callees(&op)) {
        functions.insert(symbols.lookup(callee.getAttr()));
      }
    }
  }
  return cluster;
}

void DescribeNodes(mlir::ModuleOp module, ModelDescription& description) {
  const mlir::SymbolTable symbols(module);
  module.walk([&](mlir::Operation* op) {
    if (auto call = llvm::dyn_cast<tf_device::ClusterFuncOp>(op)) {
      description.clusters.push_back(
          DescribeCluster(symbols.lookup<FuncOp>(call.getFunc()), symbols));
    } else if (auto reason = op->getAttrOfType<mlir::StringAttr>(clustering::kHostReasonAttr)) {
      description.host_nodes.push_back(DescribeNode(op, reason));
    } else if (auto fault =
                   op->getAttrOfType<mlir::StringAttr>(clustering::kUnsupportedReasonAttr)) {
      description.unsupported_nodes.push_back(DescribeNode(op, fault));
    }
  });
}

bool HasStablehlo(mlir::ModuleOp module) {
  const auto check = [](mlir::Operation* op) {
    const bool found = llvm::isa_and_present<stablehlo::StablehloDialect, stablehlo::ChloDialect,
                                             stablehlo::CheckDialect>(op->getDialect());
    return found ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return module.walk(check).wasInterrupted();
}

}  // namespace weir::driver
