#ifndef WEIR_COMPILER_CODEGEN_BACKEND_MACHINE_CODE_GENERATOR_H_
#define WEIR_COMPILER_CODEGEN_BACKEND_MACHINE_CODE_GENERATOR_H_

#include <memory>
#include <string>

#include "compiler/codegen/target/target.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace weir::codegen {

// Tidies LLVM IR with a handful of cheap passes and runs the back end on it.
class MachineCodeGenerator {
 public:
  explicit MachineCodeGenerator(Target target);
  ~MachineCodeGenerator();

  std::string Generate(llvm::Module& module, llvm::CodeGenFileType format);

  // The steps of Generate, for a module that is no kernel.
  void AssignTarget(llvm::Module& module) const;
  void RunPasses(llvm::Module& module, const char* pipeline) const;
  std::string Emit(llvm::Module& module, llvm::CodeGenFileType format);

 private:
  void MarkAsKernels(llvm::Module& module) const;

  Target target_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BACKEND_MACHINE_CODE_GENERATOR_H_
