#include "compiler/dialect/host/translate.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "compiler/dialect/host/kernel_attributes.h"
#include "compiler/dialect/host/ops.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::host {
namespace {

using executor::Instruction;
using executor::Opcode;
using executor::Operand;
using mlir::func::FuncOp;

struct ScheduledOp {
  mlir::Operation* op = nullptr;
  // The length of the longest chain of ops that must run before it.
  int depth = 0;
  // Whether it is a kernel without effects.
  bool is_free = false;
};

// Orders the ops by depth, so that independent kernels stand together.
std::vector<ScheduledOp> Schedule(mlir::Block& body) {
  std::vector<ScheduledOp> schedule;
  llvm::DenseMap<mlir::Operation*, int> depths;
  int last_effect = 0;
  for (mlir::Operation& op : body.without_terminator()) {
    if (llvm::isa<ConstantOp, CompileOp>(op)) continue;

    auto execute = llvm::dyn_cast<ExecuteOp>(op);
    const bool is_free = execute && !execute.getStateful();
    int before = is_free ? 0 : last_effect;
    for (const mlir::Value operand : op.getOperands()) {
      before = std::max(before, depths.lookup(operand.getDefiningOp()));
    }
    depths[&op] = before + 1;
    if (!is_free) last_effect = before + 1;
    schedule.push_back({&op, before + 1, is_free});
  }
  llvm::stable_sort(schedule, [](const ScheduledOp& a, const ScheduledOp& b) {
    return std::pair(a.depth, a.is_free) < std::pair(b.depth, b.is_free);
  });
  return schedule;
}

void MarkLastUses(executor::Function& function) {
  std::vector<bool> read_later(function.register_count);
  const auto mark = [&](std::vector<Operand>& operands) {
    for (Operand& operand : llvm::reverse(operands)) {
      if (operand.source == Operand::Source::kConstant || read_later[operand.index]) continue;
      operand.source = Operand::Source::kLastUse;
      read_later[operand.index] = true;
    }
  };

  mark(function.results);
  for (Instruction& instruction : llvm::reverse(function.instructions)) {
    for (int32_t offset = 0; offset < instruction.result_count; ++offset) {
      const int32_t result = instruction.first_result + offset;
      if (!read_later[result]) instruction.unused_results.push_back(result);
    }
    mark(instruction.operands);
  }
}

class Translator {
 public:
  explicit Translator(mlir::ModuleOp module) : symbols_(module) {
    for (FuncOp function : module.getOps<FuncOp>()) {
      if (function.isPublic()) FunctionIndex(function.getSymNameAttr());
    }
  }

  executor::Program Run() && {
    // Translating one function may queue others.
    while (program_.functions.size() < functions_.size()) {
      program_.functions.push_back(TranslateFunction(functions_[program_.functions.size()]));
    }
    program_.Verify();
    return std::move(program_);
  }

 private:
  int32_t FunctionIndex(mlir::StringAttr name) {
    const auto [entry, is_new] = function_indices_.try_emplace(name, functions_.size());
    if (is_new) functions_.push_back(symbols_.lookup<FuncOp>(name));
    return entry->second;
  }

  int32_t ConstantIndex(mlir::ElementsAttr value) {
    const auto [entry, is_new] = constant_indices_.try_emplace(value, program_.constants.size());
    if (is_new) program_.constants.push_back(tf::ToTensor(value).value());
    return entry->second;
  }

  int32_t ClusterIndex(mlir::FlatSymbolRefAttr name) {
    const auto [entry, is_new] = cluster_indices_.try_emplace(name, program_.clusters.size());
    if (is_new) program_.clusters.push_back(name.getValue().str());
    return entry->second;
  }

  int32_t AddNode(mlir::Operation* op, llvm::StringRef type, Attributes attributes = {}) {
    program_.nodes.push_back({tf::NodeName(op).str(), type.str(), std::move(attributes)});
    return static_cast<int32_t>(program_.nodes.size() - 1);
  }

  std::pair<Opcode, int32_t> OpcodeAndTarget(mlir::Operation* op) {
    if (auto execute = llvm::dyn_cast<ExecuteOp>(op)) {
      return {Opcode::kKernel,
              AddNode(op, execute.getOp(), FromDictionary(execute.getKernelAttributes()))};
    }
    if (auto run = llvm::dyn_cast<RunOp>(op)) {
      return {Opcode::kCluster,
              ClusterIndex(run.getProgram().getDefiningOp<CompileOp>().getClusterAttr())};
    }
    if (llvm::isa<CallOp>(op)) return {Opcode::kCall, AddNode(op, "Call")};
    if (llvm::isa<IfOp>(op)) return {Opcode::kIf, AddNode(op, "If")};
    if (llvm::isa<CaseOp>(op)) return {Opcode::kCase, AddNode(op, "Case")};
    if (llvm::isa<WhileOp>(op)) return {Opcode::kWhile, AddNode(op, "While")};
    Fail("'", op->getName().getStringRef(), "' is no op of the host dialect");
  }

  std::vector<Operand> OperandsOf(mlir::Operation* op) {
    std::vector<Operand> operands;
    for (const mlir::Value value : op->getOperands()) {
      if (auto constant = value.getDefiningOp<ConstantOp>()) {
        operands.push_back({Operand::Source::kConstant, ConstantIndex(constant.getValue())});
      } else if (!value.getDefiningOp<CompileOp>()) {
        operands.push_back({Operand::Source::kRegister, registers_.at(value)});
      }
    }
    return operands;
  }

  // Gives `values` the next registers, and returns the first.
  int32_t Allocate(mlir::ValueRange values) {
    const auto first = static_cast<int32_t>(registers_.size());
    for (const mlir::Value value : values) registers_.try_emplace(value, registers_.size());
    return first;
  }

  Instruction TranslateOp(mlir::Operation* op) {
    Instruction instruction;
    std::tie(instruction.opcode, instruction.target) = OpcodeAndTarget(op);
    instruction.operands = OperandsOf(op);
    instruction.first_result = Allocate(op->getResults());
    instruction.result_count = static_cast<int32_t>(op->getNumResults());
    for (const mlir::FlatSymbolRefAttr callee : Callees(op)) {
      instruction.callees.push_back(FunctionIndex(callee.getAttr()));
    }
    if (instruction.opcode == Opcode::kCluster) {
      for (const mlir::Type type : op->getResultTypes()) {
        instruction.result_dtypes.push_back(tf::DTypeOf(type).value_or(DType::kInvalid));
      }
    }
    return instruction;
  }

  executor::Function TranslateFunction(FuncOp source) {
    executor::Function function = {.name = source.getName().str()};
    Require(source.getBody().hasOneBlock(), "function '", function.name, "' must have one block");
    registers_.shrink_and_clear();
    Allocate(source.getArguments());
    function.argument_count = static_cast<int32_t>(source.getNumArguments());

    ScheduledOp previous;
    for (const ScheduledOp& scheduled : Schedule(source.front())) {
      function.instructions.push_back(TranslateOp(scheduled.op));
      function.instructions.back().joins_wave =
          scheduled.is_free && previous.is_free && scheduled.depth == previous.depth;
      previous = scheduled;
    }
    function.results = OperandsOf(source.front().getTerminator());
    function.register_count = static_cast<int32_t>(registers_.size());
    MarkLastUses(function);
    return function;
  }

  mlir::SymbolTable symbols_;
  executor::Program program_;
  std::vector<FuncOp> functions_;
  llvm::DenseMap<mlir::Attribute, int32_t> function_indices_;
  llvm::DenseMap<mlir::Attribute, int32_t> constant_indices_;
  llvm::DenseMap<mlir::Attribute, int32_t> cluster_indices_;
  // Those of the function being translated.
  llvm::DenseMap<mlir::Value, int32_t> registers_;
};

}  // namespace

Result<executor::Program> Translate(mlir::ModuleOp module) {
  return Capture([&] { return Translator(module).Run(); });
}

}  // namespace weir::host
