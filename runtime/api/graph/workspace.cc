#include "runtime/api/graph/workspace.h"

#include <memory>
#include <string>
#include <utility>

#include "compiler/ops/builtin_ops.h"
#include "runtime/api/file_grants.h"

namespace weir::graph {
namespace {

struct KeptKernel : Object {
  Kernel kernel;
};

Kernel MakeOwnKernel(const KernelNode& node) {
  return ops::BuiltinOps().Find(node.op)->kernel().factory(node);
}

// A random node goes on with its one stream of numbers, whichever plan runs it.
Kernel MakeSharedRandomKernel(const KernelNode& node) {
  std::string name = StrCat(node.name, ' ', node.op);
  for (const auto& [key, value] : node.attributes.all()) {
    if (const auto* number = std::get_if<int64_t>(&value)) name += StrCat(' ', *number);
    if (const auto* dtype = std::get_if<DType>(&value)) name += StrCat(' ', *dtype);
  }
  const auto fresh = std::make_shared<KeptKernel>();
  fresh->kernel = MakeOwnKernel(node);
  return [fresh, stored_name = ResourceName{"_weir_random", name}](KernelContext& context) {
    const ObjectRef kept =
        context.resources().FindOrCreate(stored_name, [&] { return ObjectRef(fresh); });
    dynamic_cast<KeptKernel&>(*kept).kernel(context);
  };
}

}  // namespace

Workspace::Workspace(SessionOptions options, std::string asset_folder,
                     std::shared_ptr<ThreadPool> pool)
    : pool_(pool != nullptr ? std::move(pool) : std::make_shared<ThreadPool>(options.threads)),
      options_(std::move(options)),
      environment_{.resources = &resources_, .asset_folder = std::move(asset_folder)} {
  options_.threads = pool_->size();
}

void Workspace::AllowAllFiles() {
  SessionOptions everything;
  everything.writable_folders = {"/"};
  kernels::FileAccess::Grant(resources_, GrantsFor("", everything));
}

RunContext Workspace::ContextFor(const RunOptions& options) const {
  return {.pool = pool_.get(),
          .profiler = options.profiler,
          .cancelled = options.cancelled,
          .deadline = options.deadline,
          .flush_denormals = true};
}

KernelFactory FindKernel(std::string_view op) {
  const ops::OpDef* definition = ops::BuiltinOps().Find(op);
  if (definition == nullptr || !definition->kernel()) return nullptr;
  const bool is_random = definition->signature().FindAttr("seed2") != nullptr;
  return is_random ? MakeSharedRandomKernel : definition->kernel().factory;
}

}  // namespace weir::graph
