#include "runtime/api/session.h"

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/driver/front_end.h"
#include "compiler/formats/model_files.h"
#include "compiler/formats/unpacked_model.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/api/cache/model_cache.h"
#include "runtime/api/devices/device_runner.h"
#include "runtime/api/file_grants.h"
#include "runtime/api/inputs.h"
#include "runtime/api/library_session.h"
#include "runtime/api/saved_variables.h"
#include "runtime/core/float_mode.h"
#include "runtime/core/thread_pool.h"
#include "runtime/executor/executor.h"
#include "runtime/kernels/resource_store.h"

namespace weir {
namespace {

executor::KernelFinder KernelsOf(const SessionOptions& options) {
  return [table = options.ops](std::string_view op) -> KernelFactory {
    const ops::OpDef* definition = (table ? *table : ops::BuiltinOps()).Find(op);
    return definition == nullptr ? nullptr : definition->kernel().factory;
  };
}

// Assets are read through symbolic links only if those stay in the folder. Where the model is
// itself a tree of links, as in Bazel's runfiles, the folder that counts is thus the real one.
ModelLocation RealLocationOf(const std::string& path) {
  ModelLocation location = LocateModel(path).value();
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(location.file.c_str(), nullptr),
                                                         &std::free);
  return real == nullptr ? location : LocateModel(real.get()).value();
}

SessionOptions OptionsForCache(SessionOptions options, int threads, const Selection& selection) {
  options.threads = threads;
  // Such a checkpoint is often about to be overwritten, which a warm start could not survive.
  if (!selection.checkpoint.empty()) options.cache_dir.clear();
  // The code of logical devices is not stored, and a key would mean reading every weight.
  if (options.replicas > 1 || options.shards > 1) options.cache_dir.clear();
  return options;
}

std::optional<SavedVariables> VariablesToRestore(const std::string& path,
                                                 const Selection& selection) {
  if (selection.checkpoint.empty()) return std::nullopt;
  return SavedVariables(path, selection);
}

Selection SelectionToImport(Selection selection, const std::optional<SavedVariables>& restored) {
  if (restored && !restored->is_imported()) selection.checkpoint.clear();
  return selection;
}

}  // namespace

class Session::State {
 public:
  static std::unique_ptr<State> Open(const UnpackedModel& files, const Selection& selection,
                                     const SessionOptions& options) {
    return files.Read([&] { return std::make_unique<State>(files, selection, options); });
  }

  State(UnpackedModel files, const Selection& selection, const SessionOptions& options)
      : files_(std::move(files)),
        selection_(selection),
        options_(options),
        restored_(VariablesToRestore(files_.path(), selection)),
        pool_(options.threads),
        cache_(files_.path(), SelectionToImport(selection, restored_),
               OptionsForCache(options, pool_.size(), selection)),
        environment_{.resources = &resources_,
                     .asset_folder = RealLocationOf(files_.path()).folder},
        devices_(std::make_shared<devices::DeviceRunner>(cache_, options, KernelsOf(options),
                                                         environment_)),
        executor_(devices_->program(), KernelsOf(options), environment_, *devices_),
        main_(model().program.FindFunction(driver::kMainFunction)) {
    resources_.FindOrCreate({.name = collectives::Replicator::kName}, [&] { return devices_; });
    kernels::FileAccess::Grant(resources_, GrantsFor(LocateModel(files_.path())->file, options));
    const int init = model().program.FindFunction(driver::kInitFunction);
    if (init >= 0) Call(init, {}, {}, {});
    // The init op may have assigned them too.
    if (restored_) restored_->Restore(model().program, resources_);
  }

  void SaveVariables(const std::string& prefix) const {
    files_.Read([&] { SavedVariables(files_.path(), selection_).Save(resources_, prefix); });
  }

  std::unique_ptr<State> OpenAgainWith(const std::string& checkpoint) const {
    Require(!checkpoint.empty(), "name a checkpoint to restore");
    Selection selection = selection_;
    selection.checkpoint = checkpoint;
    return Open(files_, selection, options_);
  }

  const driver::HostModel& model() const { return cache_.host_model(); }
  cache::ModelCache& cache() { return cache_; }

  SessionStatistics statistics() const {
    SessionStatistics statistics = cache_.statistics();
    statistics.messages_sent = devices_->traffic().messages;
    statistics.bytes_sent = devices_->traffic().bytes;
    return statistics;
  }

  void Run(std::span<const Tensor> inputs, std::span<Tensor> outputs, const RunOptions& options) {
    CheckInputs(model().inputs, inputs);
    devices_->NoteInputs(inputs);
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

  const UnpackedModel files_;
  const Selection selection_;
  const SessionOptions options_;
  const std::optional<SavedVariables> restored_;
  ThreadPool pool_;
  cache::ModelCache cache_;
  ResourceStore resources_;
  const KernelEnvironment environment_;
  const std::shared_ptr<devices::DeviceRunner> devices_;
  executor::Executor executor_;
  int main_;
};

Result<std::unique_ptr<Session>> Session::Open(const std::string& path, const Selection& selection,
                                               const SessionOptions& options) {
  return Capture([&] {
    Require(options.threads >= 0, "the number of threads cannot be ", options.threads);
    if (IsLibraryFile(path)) {
      std::unique_ptr<Session> session(new Session(nullptr));
      session->library_ = std::make_unique<LibrarySession>(path, selection, options);
      return session;
    }
    return std::unique_ptr<Session>(
        new Session(State::Open(UnpackedModel(path), selection, options)));
  });
}

Result<ModelDescription> Session::Describe(const std::string& path, const Selection& selection,
                                           const SessionOptions& options) {
  return Capture([&] {
    if (IsLibraryFile(path)) return DescribeLibrary(LibraryFile(path), selection);
    const driver::IrDump dump(options.dump_ir_dir);
    return driver::DescribeModel(path, selection,
                                 {.fold = options.fold, .dump = dump, .ops = options.ops})
        .value();
  });
}

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}

Session::~Session() = default;

const std::vector<TensorDescription>& Session::inputs() const {
  return library_ ? library_->description().inputs : state_->model().inputs;
}

const std::vector<TensorDescription>& Session::outputs() const {
  return library_ ? library_->description().outputs : state_->model().outputs;
}

Result<NamedTensors> Session::Run(const NamedTensors& inputs, const RunOptions& options) {
  return Capture([&] {
    std::vector<Tensor> values(outputs().size());
    ThrowIfError(Run(ArrangeInputs(this->inputs(), inputs), values, options));

    NamedTensors named;
    for (size_t index = 0; index < values.size(); ++index) {
      named.emplace_back(outputs()[index].name, std::move(values[index]));
    }
    return named;
  });
}

Status Session::Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
                    const RunOptions& options) {
  return Capture([&] {
    library_ ? library_->Run(inputs, outputs, options) : state_->Run(inputs, outputs, options);
  });
}

Result<std::vector<Tensor>> Session::Arrange(const NamedTensors& inputs) const {
  return Capture([&] { return ArrangeInputs(this->inputs(), inputs); });
}

Status Session::SaveVariables(const std::string& prefix) const {
  return Capture([&] {
    Require(!library_, "a compiled library cannot save its variables");
    state_->SaveVariables(prefix);
  });
}

Status Session::RestoreVariables(const std::string& checkpoint) {
  return Capture([&] {
    Require(!library_, "a compiled library cannot restore its variables");
    state_ = state_->OpenAgainWith(checkpoint);
  });
}

void Session::WaitForCompilations() {
  if (!library_) state_->cache().Drain();
}

SessionStatistics Session::statistics() const {
  return library_ ? SessionStatistics() : state_->statistics();
}

}  // namespace weir
