// Runs a compiled program whose kernels are in memory.

#ifndef WEIR_RUNTIME_COMPILED_EXECUTABLE_H_
#define WEIR_RUNTIME_COMPILED_EXECUTABLE_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/compiled/program.h"
#include "runtime/core/idle_pool.h"
#include "runtime/core/run_context.h"

namespace weir {

class Workspace;

class Executable {
 public:
  // `kernels` are the addresses of program.kernels, which `code` keeps mapped.
  Executable(CompiledProgram program, std::vector<KernelFunction> kernels,
             std::shared_ptr<void> code);
  ~Executable();
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;

  const CompiledProgram& program() const { return program_; }

  // Safe to call from many threads at once. `results` is resized to fit, and a
  // tensor already there is written in place if it has the right type and nobody
  // shares it. Then a call with the shapes of the last one allocates nothing.
  Status Run(std::span<const Tensor> arguments, std::vector<Tensor>& results,
             const RunContext& context) const;

  // Gives back the working memory that one earlier run has left for the next.
  void ReleaseIdleWorkspace() const;

 private:
  CompiledProgram program_;
  std::vector<KernelFunction> kernels_;
  std::shared_ptr<void> code_;
  mutable IdlePool<Workspace> idle_workspaces_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_COMPILED_EXECUTABLE_H_
