#include "compiler/aot/entry_compiler.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "compiler/aot/call_search.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/collectives/replicated_call.h"

namespace weir::aot {
namespace {

using executor::Function;
using executor::Instruction;
using executor::Opcode;
using executor::Operand;

// They only make messages better.
constexpr size_t kMostFailingCases = 8;

// A smaller constant is not worth sharing.
constexpr int64_t kLeastSharedBytes = 256;

std::string Describe(const ClusterDescription& cluster) {
  if (cluster.nodes.empty()) return cluster.name;
  if (cluster.nodes.size() == 1) return StrCat("node '", cluster.nodes.front(), "'");
  return StrCat("nodes '", cluster.nodes.front(), "' to '", cluster.nodes.back(), "'");
}

// The sizes in a message are those of the example, and not of the call that the library will get.
std::string MessageOf(const FailingCase& failing) {
  const std::string& message = failing.status.message();
  const size_t end_of_node = message.find("): ");
  if (failing.is_exact || end_of_node == std::string::npos) return message;
  return StrCat(message.substr(0, end_of_node),
                "): it cannot take inputs of these sizes (for example: ",
                message.substr(end_of_node + 3), ")");
}

class EntryCompiler {
 public:
  EntryCompiler(const driver::FrontEnd& front_end,
                std::span<const driver::ClusterInterface> clusters, ImageBuilder& builder)
      : front_end_(front_end),
        interfaces_(clusters),
        builder_(builder),
        entry_{.program = front_end.host_model().program,
               .clusters = std::vector<Cluster>(clusters.size()),
               .main_function = front_end.host_model().program.FindFunction(driver::kMainFunction),
               .init_function = front_end.host_model().program.FindFunction(driver::kInitFunction),
               .flush_denormals = front_end.host_model().flush_denormals},
        needs_fallback_(clusters.size()) {}

  std::vector<std::string> Run() {
    Reach(entry_.main_function);
    if (entry_.init_function >= 0) Reach(entry_.init_function);
    while (!pending_.empty()) {
      const int function = pending_.back();
      pending_.pop_back();
      VisitFunction(function);
    }

    DropWhatIsNotReached();
    builder_.image().entries.push_back(std::move(entry_));
    return std::move(notes_);
  }

 private:
  void Reach(int function) {
    if (functions_.insert(function).second) pending_.push_back(function);
  }

  void NoteConstants(const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) {
      if (operand.source == Operand::Source::kConstant) constants_.insert(operand.index);
    }
  }

  void VisitFunction(int position) {
    const bool always_runs = position == entry_.main_function || position == entry_.init_function;
    Function& function = entry_.program.functions[position];
    for (Instruction& instruction : function.instructions) {
      if (instruction.opcode == Opcode::kCluster) {
        std::optional<bool>& needs_fallback = needs_fallback_[instruction.target];
        if (!needs_fallback) needs_fallback = CompileCluster(instruction, always_runs);
        if (!needs_fallback.value_or(false)) instruction.callees.clear();
      } else {
        nodes_.insert(instruction.target);
      }
      if (instruction.opcode == Opcode::kKernel)
        AddKernel(entry_.program.nodes[instruction.target]);
      for (const int callee : instruction.callees) Reach(callee);
      NoteConstants(instruction.operands);
    }
    NoteConstants(function.results);
  }

  void AddKernel(const executor::Node& node) {
    if (node.op == collectives::kReplicatedCallOp) {
      Unsupported("node '", node.name, "' (", node.op,
                  "): a graph that is replicated over devices runs only in a session");
    }
    const ops::OpDef* definition = ops::BuiltinOps().Find(node.op);
    if (definition == nullptr || !definition->kernel()) {
      Unsupported("node '", node.name, "' (", node.op,
                  "): its kernel is not Weir's own, and so "
                  "cannot be linked into a library");
    }
    builder_.parts().host_kernels[node.op] = FactorySymbol(definition->kernel().name);
    entry_.may_keep_inputs |= definition->is_stateful();
  }

  // Returns whether some calls may have to take the fallback path.
  bool CompileCluster(const Instruction& instruction, bool always_runs) {
    const driver::ClusterInterface& interface = interfaces_[instruction.target];
    Cluster& cluster = entry_.clusters[instruction.target];
    cluster.description = Describe(interface.description);

    CallCases cases = SearchCalls(front_end_, instruction.target, interface.arguments);
    for (const LoweredCase& lowered : cases.lowered) {
      const Status status = Capture([&] { cluster.cases.push_back(Compile(lowered)); });
      if (!status.ok())
        cases.failing.insert(cases.failing.begin(), {lowered.domain, status, true, true});
    }
    const auto unlowerable = std::ranges::find(cases.failing, true, &FailingCase::unlowerable);
    const bool has_gaps = !cases.is_complete || unlowerable != cases.failing.end();
    const bool has_fallback = !instruction.callees.empty();
    if (has_gaps && has_fallback) return true;

    if (cluster.cases.empty()) {
      Require(!cases.failing.empty(), cluster.description, ": the inputs are too large");
      const Status& status =
          (unlowerable != cases.failing.end() ? *unlowerable : cases.failing[0]).status;
      const Status placed =
          status.message().starts_with("node '") ? status : status.WithContext(cluster.description);
      if (always_runs) Throw(placed);
      notes_.push_back("a run fails if it reaches " + placed.message());
    } else if (has_gaps) {
      notes_.push_back(StrCat(cluster.description, ": there is code for ", cluster.cases.size(),
                              " kinds of shapes, and the rarer ones give an error"));
    }
    for (const FailingCase& failing :
         std::span(cases.failing).first(std::min(cases.failing.size(), kMostFailingCases))) {
      cluster.cases.push_back({.domain = failing.domain, .error = MessageOf(failing)});
    }
    return false;
  }

  ClusterCase Compile(const LoweredCase& lowered) {
    ClusterCase compiled = {
        .domain = lowered.domain,
        .routines = builder_.AddRoutines(*lowered.cluster, !lowered.is_degenerate)};
    for (const auto& [position, shape] : lowered.cluster->pattern().carried) {
      compiled.carried.push_back(position);
    }
    return compiled;
  }

  // Positions stay as they are.
  void DropWhatIsNotReached() {
    executor::Program& program = entry_.program;
    for (int function = 0; function < std::ssize(program.functions); ++function) {
      if (!functions_.contains(function)) program.functions[function] = {};
    }
    for (int node = 0; node < std::ssize(program.nodes); ++node) {
      if (!nodes_.contains(node)) program.nodes[node] = {};
    }
    for (Tensor& constant : program.constants) {
      if (!constants_.contains(static_cast<int>(entry_.constants.size())))
        constant = Tensor(DType::kString, {0});
      const bool is_shared = constant.byte_size() >= kLeastSharedBytes;
      entry_.constants.push_back(is_shared ? builder_.AddWeight(constant) : -1);
      if (is_shared) constant = Tensor::Vector(constant.shape());
    }
  }

  const driver::FrontEnd& front_end_;
  std::span<const driver::ClusterInterface> interfaces_;
  ImageBuilder& builder_;
  Entry entry_;
  std::vector<std::string> notes_;
  // Set for the clusters that have been compiled.
  std::vector<std::optional<bool>> needs_fallback_;

  // What a run can reach.
  std::set<int> functions_;
  std::set<int> nodes_;
  std::set<int> constants_;
  std::vector<int> pending_;
};

}  // namespace

std::vector<std::string> CompileEntry(const driver::FrontEnd& front_end,
                                      const std::vector<driver::ClusterInterface>& clusters,
                                      ImageBuilder& builder) {
  return EntryCompiler(front_end, clusters, builder).Run();
}

}  // namespace weir::aot
