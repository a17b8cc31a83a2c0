#include "compiler/codegen/backend/object_compiler.h"

#include <memory>
#include <string>

#include "compiler/codegen/backend/llvm_dialect_lowering.h"
#include "compiler/codegen/backend/machine_code_generator.h"
#include "compiler/codegen/target/target.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "runtime/core/status.h"

namespace weir::codegen {

class ObjectCompiler::Pipeline {
 public:
  explicit Pipeline(const Target& target) : lowering_(context_), generator_(target) {
    mlir::registerBuiltinDialectTranslation(context_);
    mlir::registerLLVMDialectTranslation(context_);
  }

  mlir::MLIRContext& context() { return context_; }

  std::string Run(mlir::ModuleOp module, llvm::CodeGenFileType format) {
    llvm::LLVMContext llvm_context;
    llvm_context.setDiscardValueNames(true);
    return generator_.Generate(*Translate(module, llvm_context), format);
  }

 private:
  std::unique_ptr<llvm::Module> Translate(mlir::ModuleOp module, llvm::LLVMContext& llvm_context) {
    std::string problem;
    const mlir::ScopedDiagnosticHandler handler(&context_, [&](mlir::Diagnostic& diagnostic) {
      if (problem.empty()) problem = diagnostic.str();
    });

    // LLVM is built without assertions, so bad IR must be caught before it.
    std::unique_ptr<llvm::Module> translated;
    if (mlir::succeeded(mlir::verify(module)) && mlir::succeeded(lowering_.Run(module))) {
      translated = mlir::translateModuleToLLVMIR(module, llvm_context, "weir");
    }
    Require(translated != nullptr, "internal error: a generated kernel is invalid: ", problem);
    return translated;
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  LlvmDialectLowering lowering_;
  MachineCodeGenerator generator_;
};

ObjectCompiler::ObjectCompiler(const Target& target)
    : pipeline_(std::make_unique<Pipeline>(target)) {}

ObjectCompiler::~ObjectCompiler() = default;

mlir::MLIRContext& ObjectCompiler::context() { return pipeline_->context(); }

std::string ObjectCompiler::Compile(mlir::ModuleOp module) {
  return pipeline_->Run(module, llvm::CodeGenFileType::ObjectFile);
}

std::string ObjectCompiler::CompileToAssembly(mlir::ModuleOp module) {
  return pipeline_->Run(module, llvm::CodeGenFileType::AssemblyFile);
}

}  // namespace weir::codegen
