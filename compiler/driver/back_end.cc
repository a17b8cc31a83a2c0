#include "compiler/driver/back_end.h"

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/codegen/compile.h"
#include "compiler/codegen/target/target.h"

namespace weir::driver {

BackEnd::BackEnd(const BackEndOptions& options)
    : options_(std::make_unique<codegen::CompileOptions>()), dump_(options.dump) {
  options_->target = codegen::FindTarget(options.cpu).value();
  ThrowIfError(codegen::CheckHostCanRun(options_->target));
  options_->threads = options.threads;
  options_->fold_constants = options.fold;
  options_->winograd = options.winograd;
  options_->bfloat16_products = options.bfloat16_products;
  options_->shared = codegen::MakeSharedParts();
}

BackEnd::~BackEnd() = default;

std::string BackEnd::Fingerprint() const {
  const codegen::Target& target = options_->target;
  return StrCat(target.triple, ' ', target.cpu, ' ', target.features, ' ', target.l1_bytes, ' ',
                target.l2_bytes, ' ', options_->threads, ' ', options_->fold_constants, ' ',
                options_->winograd, ' ', options_->bfloat16_products);
}

Result<std::unique_ptr<Executable>> BackEnd::Compile(std::unique_ptr<LoweredCluster> cluster,
                                                     const std::atomic<bool>* cancelled) const {
  codegen::CompileOptions options = *options_;
  options.cancelled = cancelled;
  if (dump_.enabled()) {
    options.dump = [&](std::string_view name, std::string_view text) {
      dump_.WriteText(StrCat(cluster->name(), "-", name), text);
    };
  }

  Result<CompiledProgram> program =
      codegen::Compile(llvm::cast<mlir::func::FuncOp>(cluster->function()), options);
  if (!program.ok()) return program.status();
  return Load(std::move(program).value());
}

void BackEnd::Adopt(const CompiledProgram& program) const {
  codegen::AdoptWeights(*options_->shared, program);
}

Result<std::unique_ptr<Executable>> BackEnd::Load(CompiledProgram program) {
  return codegen::Load(std::move(program));
}

}  // namespace weir::driver
