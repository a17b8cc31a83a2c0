#include "compiler/bridge/function_lowering.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "llvm/ADT/ScopeExit.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "runtime/core/quantized_storage.h"

namespace weir::bridge {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;
using Values = std::vector<ops::Lowered>;

// Deeper calls are recursive, or would soon exhaust the stack.
constexpr int kMaxCallDepth = 100;

// Nested calls and rehearsed loops can multiply the nodes of a small graph without bound.
constexpr int64_t kMaxCalledNodes = 5'000'000;

// A Failure that names its node already.
class NodeFailure : public Failure {
 public:
  using Failure::Failure;
};

std::string MessagePrefix(Operation* op) {
  const llvm::StringRef type =
      tf::OpType(op).empty() ? op->getName().getStringRef() : tf::OpType(op);
  return StrCat("node '", tf::NodeName(op).str(), "' (", type.str(), "): ");
}

// The value that `value` merely repeats.
mlir::Value Source(mlir::Value value) {
  while (auto result = llvm::dyn_cast<mlir::OpResult>(value)) {
    const llvm::StringRef type = tf::OpType(result.getOwner());
    if ((type != "Identity" && type != "IdentityN") ||
        result.getResultNumber() >= result.getOwner()->getNumOperands()) {
      break;
    }
    value = result.getOwner()->getOperand(result.getResultNumber());
  }
  return value;
}

class Walker final : public ops::FunctionLowerer {
 public:
  Walker(hlo::Emitter& emitter, const ops::OpTable& table, FuncOp root)
      : emitter_(emitter), table_(table), root_(root) {}

  std::vector<bool> PassedThrough(const std::string& name) override {
    mlir::Block& body = BodyOf(Find(name));
    std::vector<bool> passed(body.getNumArguments());
    for (auto [i, argument, result] :
         llvm::zip(llvm::seq(passed.size()), body.getArguments(), body.back().getOperands())) {
      passed[i] = Source(result) == argument;
    }
    return passed;
  }

  Values Call(const std::string& name, const Values& arguments) override {
    if (depth_ >= kMaxCallDepth || called_nodes_ > kMaxCalledNodes) {
      Unsupported("its calls nest too deeply to be compiled");
    }
    ++depth_;
    const auto leave = llvm::make_scope_exit([&, caller = emitter_.node()] {
      --depth_;
      emitter_.set_node(caller);
    });
    return Walk(Find(name), arguments);
  }

  Values Walk(FuncOp function, const Values& arguments) {
    mlir::Block& body = BodyOf(function);
    Require(arguments.size() == body.getNumArguments(), "@", function.getName().str(), " takes ",
            body.getNumArguments(), " arguments, not ", arguments.size());
    llvm::DenseMap<mlir::Value, ops::Lowered> values;
    for (auto [parameter, argument] : llvm::zip_equal(body.getArguments(), arguments)) {
      values[parameter] = argument;
    }
    const auto operands_of = [&](Operation& op) {
      Values operands;
      for (const mlir::Value operand : op.getOperands()) {
        operands.push_back(values.lookup(operand));
      }
      return operands;
    };

    for (Operation& op : body.without_terminator()) {
      called_nodes_ += depth_ > 0 ? 1 : 0;
      const Values results = LowerAndBlame(&op, operands_of(op));
      for (auto [result, value] : llvm::zip_equal(op.getResults(), results)) {
        values[result] = value;
      }
    }
    return operands_of(body.back());
  }

 private:
  static mlir::Block& BodyOf(FuncOp function) {
    if (!function.getBody().hasOneBlock()) {
      Unsupported("@", function.getName().str(), " is not a single block of ops");
    }
    return function.front();
  }

  FuncOp Find(const std::string& name) {
    if (!symbols_) {
      symbols_.emplace(root_->getParentOp());
    }
    auto function = symbols_->lookup<FuncOp>(name);
    Require(function != nullptr, "there is no function '", name, "'");
    return function;
  }

  Values LowerAndBlame(Operation* op, const Values& operands) {
    emitter_.set_node({.location = op->getLoc(), .prefix = [op] { return MessagePrefix(op); }});
    try {
      Values results = Lower(op, operands);
      Require(results.size() == op->getNumResults(), "it gives ", results.size(), " results, not ",
              op->getNumResults());
      return results;
    } catch (const NodeFailure&) {
      throw;
    } catch (const Failure& failure) {
      const StatusCode code =
          emitter_.in_region() ? StatusCode::kUnimplemented : failure.status().code();
      throw NodeFailure(Status(code, MessagePrefix(op) + failure.what()));
    }
  }

  Values Lower(Operation* op, const Values& operands) {
    if (auto constant = llvm::dyn_cast<tf::ConstOp>(op)) {
      return {LowerConstant(constant.getValue())};
    }
    if (auto call = llvm::dyn_cast<mlir::CallOpInterface>(op)) {
      if (auto callee = llvm::dyn_cast<mlir::SymbolRefAttr>(call.getCallableForCallee())) {
        return Call(callee.getRootReference().str(), operands);
      }
    }
    const ops::OpDef* def = table_.Find(tf::OpType(op));
    if (def == nullptr) {
      Unsupported("the op is not supported");
    }
    return ops::LowerNode(emitter_, *def, tf::AttributesOf(op, *def), operands, this);
  }

  // Shares the attribute, so that weights are neither read nor copied.
  ops::Lowered LowerConstant(mlir::ElementsAttr value) {
    const DType dtype = tf::DTypeOf(value.getType()).value_or(DType::kInvalid);
    if (dtype == DType::kString) {
      return {};
    }
    if (IsQuantized(dtype)) {
      return {.array = emitter_.Constant(AsStored(tf::ToTensor(value).value())), .list = nullptr};
    }
    return {.array = emitter_.ConstantFrom(value, {dtype, value.getShapedType().getShape().vec()}),
            .list = nullptr};
  }

  hlo::Emitter& emitter_;
  const ops::OpTable& table_;
  FuncOp root_;
  std::optional<mlir::SymbolTable> symbols_;
  int depth_ = 0;
  int64_t called_nodes_ = 0;
};

}  // namespace

Values LowerFunction(hlo::Emitter& emitter, const ops::OpTable& table, FuncOp function,
                     const Values& arguments) {
  return Walker(emitter, table, function).Walk(function, arguments);
}

}  // namespace weir::bridge
