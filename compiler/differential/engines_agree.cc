// Runs random graphs on the reference and the compiled engine, and fails if they disagree.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/codegen/compile.h"
#include "compiler/differential/random_graph.h"
#include "compiler/reference/difference.h"
#include "compiler/reference/interpreter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/Verifier.h"
#include "runtime/core/thread_pool.h"

namespace weir {
namespace {

// Those of a result that depends on the order of a sum.
constexpr reference::Tolerance kTolerance = {.relative = 2e-5, .absolute = 2e-5};

constexpr int kThreads = 2;

void CompareEngines(const RandomGraph& graph, const codegen::CompileOptions& options,
                    ThreadPool& pool) {
  Require(mlir::succeeded(mlir::verify(*graph.module)), "the lowering is invalid");
  const mlir::OwningOpRef<mlir::ModuleOp> copy = graph.module.get().clone();
  const std::unique_ptr<Executable> executable =
      codegen::Load(
          codegen::Compile(*copy.get().getOps<mlir::func::FuncOp>().begin(), options).value())
          .value();
  for (const std::vector<Tensor>& arguments : graph.calls) {
    const std::vector<Tensor> expected = reference::Run(graph.main, arguments).value();
    std::vector<Tensor> actual;
    ThrowIfError(executable->Run(arguments, actual, {.pool = &pool}));
    for (size_t i = 0; i < expected.size(); ++i) {
      if (const auto difference =
              reference::FindDifference(actual.at(i), expected[i], kTolerance)) {
        Fail("result ", i, ": ", *difference);
      }
    }
  }
}

int CountDisagreements(uint64_t first_seed, uint64_t count, const std::string& cpu, bool print) {
  codegen::CompileOptions options;
  options.target = codegen::FindTarget(cpu).value();
  options.threads = kThreads;
  ThreadPool pool(kThreads);
  int disagreements = 0;
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    const Status status = Capture([&] {
      const RandomGraph graph = MakeRandomGraph(&context, seed);
      if (print) {
        graph.module.get().print(llvm::errs());
      }
      CompareEngines(graph, options, pool);
    });
    if (!status.ok()) {
      llvm::errs() << "seed " << seed << ": " << status.message() << "\n";
      ++disagreements;
    }
  }
  return disagreements;
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {
  namespace cl = llvm::cl;
  cl::OptionCategory category("Options");
  cl::opt<unsigned> graphs("graphs", cl::desc("How many graphs to try"), cl::init(200),
                           cl::cat(category));
  cl::opt<unsigned> seed("seed", cl::desc("The first graph's seed; the others count on from it"),
                         cl::init(1), cl::cat(category));
  cl::opt<std::string> cpu("cpu", cl::desc("The CPU to compile for (default: the host)"),
                           cl::cat(category));
  cl::opt<bool> print("print", cl::desc("Print each graph's stablehlo"), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Compares the two engines on random graphs\n");

  const weir::Result<int> disagreements =
      weir::Capture([&] { return weir::CountDisagreements(seed, graphs, cpu, print); });
  if (!disagreements.ok()) {
    llvm::errs() << disagreements.status().message() << "\n";
    return 1;
  }
  llvm::outs() << "The engines agree on " << graphs - *disagreements << " of " << graphs
               << " graphs.\n";
  return *disagreements == 0 ? 0 : 1;
}
