#include "compiler/codegen/compile.h"

#include <map>
#include <mutex>

#include "compiler/codegen/assemble.h"
#include "compiler/codegen/backend/code_pages.h"
#include "compiler/codegen/backend/jit.h"
#include "compiler/codegen/backend/object_compiler.h"
#include "compiler/codegen/emit/kernel_emitter.h"
#include "compiler/codegen/import/import.h"
#include "compiler/codegen/plan.h"
#include "compiler/expand/expand.h"
#include "runtime/core/thread_pool.h"

namespace weir::codegen {

class SharedParts {
 public:
  WeightPool& weights() { return weights_; }

  // Empty if the kernel has not been compiled, or has been forgotten.
  std::string FindObject(const std::string& kernel) {
    const std::scoped_lock lock(mutex_);
    auto found = objects_.find(kernel);
    return found == objects_.end() ? "" : found->second;
  }

  void InsertObject(const std::string& kernel, const std::string& object) {
    constexpr size_t kMostObjects = 4096;
    const std::scoped_lock lock(mutex_);
    if (objects_.size() >= kMostObjects) objects_.clear();
    objects_[kernel] = object;
  }

 private:
  WeightPool weights_;
  std::mutex mutex_;
  std::map<std::string, std::string> objects_;
};

namespace {

mlir::OwningOpRef<mlir::ModuleOp> ModuleOf(ObjectCompiler& compiler, const std::string& name,
                                           const Kernel& kernel, const Target& target) {
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&compiler.context()));
  EmitKernel(*module, name, kernel, target);
  return module;
}

// Jobs differ much in length, so each slot of the pool takes the next as it becomes free.
void RunJobs(ThreadPool& pool, size_t count, const CompileOptions& options,
             llvm::function_ref<void(size_t job, int64_t slot)> run) {
  std::vector<Status> statuses(pool.size());
  std::atomic<size_t> next = 0;
  pool.ParallelFor(pool.size(), [&](int64_t slot, int64_t, int) {
    statuses[slot] = Capture([&] {
      for (size_t job = next++; job < count; job = next++) {
        RunContext{.cancelled = options.cancelled}.ThrowIfStopped();
        run(job, slot);
      }
    });
  });
  std::ranges::for_each(statuses, ThrowIfError);
}

// Compiles the kernels that are new and does the packing, on all threads.
void Build(Assembly& assembly, std::vector<std::function<void()>> packing, SharedParts& shared,
           const CompileOptions& options) {
  CompiledProgram& program = assembly.program;
  std::vector<size_t> missing;
  for (const std::string& name : program.kernels) {
    program.objects.push_back(shared.FindObject(name));
    if (program.objects.back().empty()) missing.push_back(program.objects.size() - 1);
  }

  const auto jobs = static_cast<int64_t>(missing.size() + packing.size());
  ThreadPool pool(static_cast<int>(std::clamp<int64_t>(jobs / 2, 1, std::max(1, options.threads))));
  std::vector<std::optional<ObjectCompiler>> compilers(pool.size());
  RunJobs(pool, missing.size(), options, [&](size_t job, int64_t slot) {
    std::optional<ObjectCompiler>& compiler = compilers[slot];
    if (!compiler) compiler.emplace(options.target);
    const size_t i = missing[job];
    program.objects[i] = compiler->Compile(
        *ModuleOf(*compiler, program.kernels[i], assembly.kernels[i], options.target));
    shared.InsertObject(program.kernels[i], program.objects[i]);
  });

  // The peak of memory comes with the last weight, and need not include the compiler.
  constexpr size_t kManyPackingJobs = 32;
  compilers.clear();
  if (packing.size() >= kManyPackingJobs) ReleaseCompilerPages();
  RunJobs(pool, packing.size(), options, [&](size_t job, int64_t) { packing[job](); });
}

void DumpCode(const Assembly& assembly, const CompileOptions& options) {
  ObjectCompiler compiler(options.target);
  std::string ir;
  std::string machine_code;
  for (auto [name, kernel] : llvm::zip(assembly.program.kernels, assembly.kernels)) {
    mlir::OwningOpRef<mlir::ModuleOp> module = ModuleOf(compiler, name, kernel, options.target);
    llvm::raw_string_ostream(ir) << module->getBody()->front() << '\n';
    machine_code += compiler.CompileToAssembly(*module);
  }
  options.dump("kernels.mlir", ir);
  options.dump("kernels.s", machine_code);
}

}  // namespace

std::shared_ptr<SharedParts> MakeSharedParts() { return std::make_shared<SharedParts>(); }

void AdoptWeights(SharedParts& shared, const CompiledProgram& program) {
  for (const Tensor& constant : program.constants) shared.weights().Adopt(constant);
}

Result<CompiledProgram> Compile(mlir::func::FuncOp function, const CompileOptions& options) {
  return Capture([&] {
    ThrowIfError(expand::ExpandForCodegen(function));
    Graph graph = Import(function, options.target,
                         {options.fold_constants, options.winograd, options.bfloat16_products});

    const std::shared_ptr<SharedParts> shared = options.shared ? options.shared : MakeSharedParts();
    WeightPacker packer(graph, shared->weights());
    Plan(graph, options.target, std::max(1, options.threads), packer);
    if (options.dump) options.dump("kernels.txt", ToString(graph));

    std::vector<std::function<void()>> packing = packer.Allocate();
    Assembly assembly = Assemble(graph, options.target);
    if (options.dump) DumpCode(assembly, options);
    if (options.defer_packing) packing.clear();
    Build(assembly, std::move(packing), *shared, options);
    options.defer_packing ? packer.Defer(options.defer_packing) : packer.Publish();
    return std::move(assembly.program);
  });
}

Result<std::unique_ptr<Executable>> Load(CompiledProgram program) {
  return Capture([&] {
    auto code = std::make_shared<JitCode>(program.objects);
    std::vector<KernelFunction> kernels;
    for (const std::string& name : program.kernels) {
      kernels.push_back(reinterpret_cast<KernelFunction>(code->Lookup(name)));
    }
    return std::make_unique<Executable>(std::move(program), std::move(kernels), std::move(code));
  });
}

}  // namespace weir::codegen
