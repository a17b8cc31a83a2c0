#include "runtime/aot/instance.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>
#include <utility>

#include "runtime/aot/signature_choice.h"
#include "runtime/core/float_mode.h"
#include "runtime/executor/executor.h"

namespace weir::aot {
namespace {

constexpr int kMostThreads = 1024;

// More would overflow a clock that counts nanoseconds.
constexpr double kMostSeconds = 1e9;

class CallbackProfiler final : public Profiler {
 public:
  explicit CallbackProfiler(const weir_run_options& options) : options_(options) {}

  void Record(const ProfileEvent& event) override {
    const std::string kernel(event.kernel);
    const std::string nodes(event.nodes);
    const weir_profile_event plain = {{kernel.c_str(), kernel.size()},
                                      {nodes.c_str(), nodes.size()},
                                      event.start.time_since_epoch().count(),
                                      event.end.time_since_epoch().count(),
                                      event.flops,
                                      event.bytes};
    options_.profile(options_.profile_context, &plain);
  }

 private:
  const weir_run_options& options_;
};

int ThreadsOf(const weir_options& options) {
  Require(options.threads >= 0 && options.threads <= kMostThreads,
          "the number of threads cannot be ", options.threads);
  return options.threads;
}

std::string_view OrEmpty(const char* text) { return text == nullptr ? "" : text; }

bool LiesIn(const Tensor& part, const Tensor& whole) {
  return std::greater_equal()(part.data(), whole.data()) &&
         std::less()(part.data(), whole.data() + whole.byte_size());
}

}  // namespace

class Instance::EntryRunner final : public executor::ClusterRunner {
 public:
  EntryRunner(LoadedImage& image, const Entry& entry, ResourceStore& resources)
      : image_(image),
        entry_(entry),
        executor_(entry.program, std::bind_front(&EntryRunner::FindKernel, this),
                  {.resources = &resources}, *this) {}

  void Call(int function, std::span<const Tensor> arguments, std::span<Tensor> results,
            RunContext context) const {
    context.flush_denormals = entry_.flush_denormals;
    const ScopedFlushDenormals mode(context.flush_denormals);
    executor_.Run(function, arguments, results, context);
  }

 private:
  KernelFactory FindKernel(std::string_view op) const {
    for (const HostKernel& kernel : image_.contents().host_kernels.all()) {
      if (op == kernel.op) return kernel.factory;
    }
    return nullptr;
  }

  bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& context) override {
    return image_.Run(entry_.clusters[cluster], arguments, results, may_decline, context);
  }

  LoadedImage& image_;
  const Entry& entry_;
  executor::Executor executor_;
};

Instance::Instance(const Contents& contents, const weir_options& options)
    : pool_(ThreadsOf(options)) {
  const std::string_view cpu = OrEmpty(options.cpu);
  if (const auto* other = static_cast<const Instance*>(options.share_weights_with)) {
    image_ = other->image_;
    Require(&image_->contents() == &contents, "weights are shared only within one library");
    Require(cpu.empty() || cpu == other->cpu().name, "weights are shared only for one CPU");
  } else {
    image_ = std::make_shared<LoadedImage>(contents, cpu, pool_);
  }

  for (const Entry& entry : image_->entries()) {
    runners_.push_back(std::make_unique<EntryRunner>(*image_, entry, resources_));
    if (entry.init_function >= 0)
      runners_.back()->Call(entry.init_function, {}, {}, {.pool = &pool_});
  }
}

Instance::~Instance() = default;

std::unique_ptr<CTensors> Instance::Run(std::span<const weir_tensor> inputs,
                                        const weir_run_options& options) {
  const std::span<const weir_signature> signatures = image_->contents().signatures.all();
  SignatureChoice choice = ChooseSignature(signatures, OrEmpty(options.signature), inputs);
  const Entry& entry = image_->entries()[choice.position];
  if (entry.may_keep_inputs) {
    for (Tensor& input : choice.inputs) input = input.Clone();
  }

  static_assert(sizeof(std::atomic<bool>) == sizeof(bool));
  CallbackProfiler profiler(options);
  RunContext context = {.pool = &pool_,
                        .profiler = options.profile == nullptr ? nullptr : &profiler,
                        .cancelled = reinterpret_cast<const std::atomic<bool>*>(
                            const_cast<bool*>(options.cancelled))};
  if (options.timeout_seconds > 0) {
    const std::chrono::duration<double> timeout(std::min(options.timeout_seconds, kMostSeconds));
    context.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
  }

  const weir_tensors& described = signatures[choice.position].outputs;
  std::vector<Tensor> outputs(described.count);
  runners_[choice.position]->Call(entry.main_function, choice.inputs, outputs, context);
  for (Tensor& output : outputs) {
    const auto holds_it = [&](const Tensor& input) { return LiesIn(output, input); };
    if (std::ranges::any_of(choice.inputs, holds_it)) output = output.Clone();
  }
  return std::make_unique<CTensors>(std::move(outputs), described.tensors);
}

}  // namespace weir::aot
