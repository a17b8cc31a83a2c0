#include "compiler/codegen/backend/machine_code_generator.h"

#include <string>
#include <utility>

#include "compiler/codegen/target/target.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Target/TargetMachine.h"
#include "runtime/core/status.h"

namespace weir::codegen {
namespace {

constexpr char kPasses[] =
    "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),simplifycfg)";

}  // namespace

MachineCodeGenerator::MachineCodeGenerator(Target target) : target_(std::move(target)) {
  InitializeBackEnds();
  const llvm::Triple triple(target_.triple);
  std::string error;
  const llvm::Target* back_end = llvm::TargetRegistry::lookupTarget(triple, error);
  Require(back_end != nullptr, "unknown target '", target_.triple, "': ", error);

  llvm::TargetOptions options;
  if (triple.isRISCV()) options.MCOptions.ABIName = "lp64d";
  options.UseInitArray = true;
  // POWER's small model leaves a whole library room for only 8,192 constants.
  const auto model = triple.isPPC64() ? llvm::CodeModel::Medium : llvm::CodeModel::Small;
  machine_.reset(back_end->createTargetMachine(triple, target_.cpu, target_.features, options,
                                               llvm::Reloc::PIC_, model,
                                               llvm::CodeGenOptLevel::Default));
}

MachineCodeGenerator::~MachineCodeGenerator() = default;

std::string MachineCodeGenerator::Generate(llvm::Module& module, llvm::CodeGenFileType format) {
  AssignTarget(module);
  MarkAsKernels(module);
  RunPasses(module, kPasses);
  return Emit(module, format);
}

std::string MachineCodeGenerator::Emit(llvm::Module& module, llvm::CodeGenFileType format) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  const bool unsupported = machine_->addPassesToEmitFile(passes, stream, nullptr, format);
  Require(!unsupported, "LLVM cannot write code for ", target_.triple);
  passes.run(module);
  return std::string(bytes);
}

void MachineCodeGenerator::AssignTarget(llvm::Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  module.setPICLevel(llvm::PICLevel::BigPIC);
}

void MachineCodeGenerator::MarkAsKernels(llvm::Module& module) const {
  // Left alone, LLVM splits 512-bit vectors on most CPUs that have them.
  const std::string vector_bits = std::to_string(8 * target_.vector_bytes);
  for (llvm::Function& function : module) {
    function.setDoesNotThrow();
    if (function.isDeclaration()) continue;
    function.addFnAttr("prefer-vector-width", vector_bits);
    function.addFnAttr("min-legal-vector-width", vector_bits);
  }
}

void MachineCodeGenerator::RunPasses(llvm::Module& module, const char* pipeline) const {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine_.get());
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

}  // namespace weir::codegen
