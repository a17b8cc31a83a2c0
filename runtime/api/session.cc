#include "runtime/api/session.h"

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/driver/front_end.h"
#include "compiler/formats/model_files.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/api/cache/model_cache.h"
#include "runtime/api/inputs.h"
#include "runtime/core/float_mode.h"
#include "runtime/core/thread_pool.h"
#include "runtime/executor/executor.h"
#include "runtime/kernels/resource_store.h"

namespace weir {
namespace {

KernelFactory FindBuiltinKernel(std::string_view op) {
  const ops::OpDef* definition = ops::BuiltinOps().Find(op);
  return definition == nullptr ? nullptr : definition->kernel().factory;
}

// Assets are read through symbolic links only if those stay in the folder. Where the model is
// itself a tree of links, as in Bazel's runfiles, the folder that counts is thus the real one.
std::string AssetFolderOf(const std::string& path) {
  const ModelLocation location = LocateModel(path).value();
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(location.file.c_str(), nullptr),
                                                         &std::free);
  return real == nullptr ? location.folder : LocateModel(real.get()).value().folder;
}

SessionOptions WithThreads(SessionOptions options, int threads) {
  options.threads = threads;
  return options;
}

}  // namespace

class Session::State {
 public:
  State(const std::string& path, const Selection& selection, const SessionOptions& options)
      : pool_(options.threads),
        cache_(path, selection, WithThreads(options, pool_.size())),
        executor_(model().program, FindBuiltinKernel,
                  {.resources = &resources_, .asset_folder = AssetFolderOf(path)}, cache_),
        main_(model().program.FindFunction(driver::kMainFunction)) {
    const int init = model().program.FindFunction(driver::kInitFunction);
    if (init >= 0) Call(init, {}, {}, {});
  }

  const driver::HostModel& model() const { return cache_.host_model(); }
  cache::ModelCache& cache() { return cache_; }

  void Run(std::span<const Tensor> inputs, std::span<Tensor> outputs, const RunOptions& options) {
    CheckInputs(model().inputs, inputs);
    Call(main_, inputs, outputs, options);
    cache_.StoreSoon();
  }

 private:
  void Call(int function, std::span<const Tensor> arguments, std::span<Tensor> results,
            const RunOptions& options) {
    const RunContext context = {.pool = &pool_,
                                .profiler = options.profiler,
                                .cancelled = options.cancelled,
                                .deadline = options.deadline,
                                .flush_denormals = model().flush_denormals};
    const ScopedFlushDenormals mode(context.flush_denormals);
    executor_.Run(function, arguments, results, context);
  }

  ThreadPool pool_;
  cache::ModelCache cache_;
  ResourceStore resources_;
  executor::Executor executor_;
  int main_;
};

Result<std::unique_ptr<Session>> Session::Open(const std::string& path, const Selection& selection,
                                               const SessionOptions& options) {
  return Capture([&] {
    Require(options.threads >= 0, "the number of threads cannot be ", options.threads);
    return std::unique_ptr<Session>(new Session(std::make_unique<State>(path, selection, options)));
  });
}

Result<ModelDescription> Session::Describe(const std::string& path, const Selection& selection,
                                           const SessionOptions& options) {
  return Capture([&] {
    const driver::IrDump dump(options.dump_ir_dir);
    return driver::DescribeModel(path, selection, {.fold = options.fold, .dump = dump}).value();
  });
}

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}

Session::~Session() = default;

const std::vector<TensorDescription>& Session::inputs() const { return state_->model().inputs; }

const std::vector<TensorDescription>& Session::outputs() const { return state_->model().outputs; }

Result<NamedTensors> Session::Run(const NamedTensors& inputs, const RunOptions& options) {
  return Capture([&] {
    std::vector<Tensor> values(outputs().size());
    state_->Run(ArrangeInputs(this->inputs(), inputs), values, options);

    NamedTensors named;
    for (size_t index = 0; index < values.size(); ++index) {
      named.emplace_back(outputs()[index].name, std::move(values[index]));
    }
    return named;
  });
}

Status Session::Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
                    const RunOptions& options) {
  return Capture([&] { state_->Run(inputs, outputs, options); });
}

Result<std::vector<Tensor>> Session::Arrange(const NamedTensors& inputs) const {
  return Capture([&] { return ArrangeInputs(this->inputs(), inputs); });
}

void Session::WaitForCompilations() { state_->cache().Drain(); }

SessionStatistics Session::statistics() const { return state_->cache().statistics(); }

}  // namespace weir
