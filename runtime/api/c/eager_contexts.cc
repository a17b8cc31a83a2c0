// Eager contexts: their devices, functions and settings.

#include <functional>
#include <utility>

#include "runtime/api/c/devices.h"
#include "runtime/api/c/eager.h"
#include "runtime/api/c/graphs.h"
#include "runtime/kernels/state/collective.h"

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

struct TFE_Executor {
  bool is_async = false;
};

namespace {

void ChangeLibrary(TFE_Context& context, const std::function<void(graph::Library&)>& change) {
  const std::scoped_lock lock(context.mutex);
  const auto changed = std::make_shared<graph::Library>(*context.library);
  change(*changed);
  context.library = changed;
}

graph::FunctionRef GetFunction(TFE_Context& context, const char* name) {
  graph::FunctionRef function = context.functions()->FindFunction(name);
  if (function == nullptr) FailWith(StatusCode::kNotFound, "there is no function '", name, "'");
  return function;
}

template <typename T>
T SettingOfThread(const std::map<std::thread::id, T>& settings, T fallback) {
  const auto found = settings.find(std::this_thread::get_id());
  return found == settings.end() ? fallback : found->second;
}

}  // namespace

CpuDevice::CpuDevice(int id, int threads, std::shared_ptr<ThreadPool> pool)
    : name(CpuName(id)), workspace({.threads = threads}, "", std::move(pool)) {
  workspace.AllowAllFiles();
}

TFE_Context::TFE_Context(const TFE_ContextOptions& options)
    : defaults(options), soft_placement(options.configuration.soft_placement) {
  const auto rendezvous = std::make_shared<kernels::Rendezvous>();
  for (int id = 0; id < options.configuration.cpu_devices; ++id) {
    cpus.push_back(std::make_unique<CpuDevice>(id, options.configuration.threads,
                                               id == 0 ? nullptr : cpus[0]->workspace.pool()));
    kernels::Rendezvous::Join(rendezvous, cpus.back()->workspace.resources());
  }
}

TFE_Context::~TFE_Context() {
  for (const auto& [name, device] : custom_devices) {
    if (device.methods.delete_device != nullptr) device.methods.delete_device(device.info);
  }
}

CpuDevice& TFE_Context::FindCpu(const std::string& name) {
  if (name.empty() || name == cpus.front()->name) return *cpus.front();
  const std::optional<int> id = DeviceName::Parse(name).AsLocalCpu();
  if (id && *id < std::ssize(cpus)) return *cpus[*id];
  Require(soft_placement, "Could not satisfy device specification '", name,
          "': the last device is ", cpus.back()->name);
  return *cpus.front();
}

std::optional<CustomDevice> TFE_Context::FindCustomDevice(const std::string& name) {
  const std::scoped_lock lock(mutex);
  const auto found = custom_devices.find(name);
  return found == custom_devices.end() ? std::nullopt : std::optional(found->second);
}

std::shared_ptr<const graph::Library> TFE_Context::functions() {
  const std::scoped_lock lock(mutex);
  return library;
}

TFE_ContextOptions* TFE_NewContextOptions() { return new TFE_ContextOptions; }
void TFE_DeleteContextOptions(TFE_ContextOptions* options) { delete options; }

void TFE_ContextOptionsSetConfig(TFE_ContextOptions* options, const void* proto, size_t length,
                                 TF_Status* status) {
  Guard(status, [&] { options->configuration = Configuration::Parse(BytesOf(proto, length)); });
}

void TFE_ContextOptionsSetDevicePlacementPolicy(TFE_ContextOptions* options,
                                                TFE_ContextDevicePlacementPolicy policy) {
  options->policy = policy;
}

void TFE_ContextOptionsSetAsync(TFE_ContextOptions* options, unsigned char enable) {
  options->is_async = enable != 0;
}

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status) {
  return Guard(status, [&] {
    return new TFE_Context(options != nullptr ? *options : TFE_ContextOptions());
  });
}

void TFE_DeleteContext(TFE_Context* context) { delete context; }

TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status) {
  return Guard(status, [&] { return NewDeviceList(static_cast<int>(context->cpus.size())); });
}

void TFE_ContextClearCaches(TFE_Context* context) {
  for (const std::unique_ptr<CpuDevice>& cpu : context->cpus) cpu->runner.Clear();
}

void TFE_ContextSetThreadLocalDevicePlacementPolicy(TFE_Context* context,
                                                    TFE_ContextDevicePlacementPolicy policy) {
  const std::scoped_lock lock(context->mutex);
  context->policies[std::this_thread::get_id()] = policy;
}

TFE_ContextDevicePlacementPolicy TFE_ContextGetDevicePlacementPolicy(TFE_Context* context) {
  const std::scoped_lock lock(context->mutex);
  return SettingOfThread(context->policies, context->defaults.policy);
}

void TFE_ContextSetSoftDevicePlacement(TFE_Context* context, unsigned char enable,
                                       TF_Status* status) {
  Guard(status, [&] { context->soft_placement = enable != 0; });
}

void TFE_ContextStartStep(TFE_Context* /*context*/) {}
void TFE_ContextEndStep(TFE_Context* /*context*/) {}

void TFE_HostAddressSpace(TFE_Context* /*context*/, TF_Buffer* buffer) {
  Guard(nullptr, [&] { FillBuffer(kLocalTask, buffer); });
}

void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status) {
  Guard(status, [&] {
    Require(function != nullptr, "the function is null");
    ChangeLibrary(*context, [&](graph::Library& library) { library.Add(function->message); });
  });
}

void TFE_ContextAddFunctionDef(TFE_Context* context, const char* proto, size_t length,
                               TF_Status* status) {
  Guard(status, [&] {
    ChangeLibrary(*context, [&](graph::Library& library) {
      library.Add(ParseFunction(BytesOf(proto, length)));
    });
  });
}

void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status) {
  Guard(status, [&] {
    ChangeLibrary(*context, [&](graph::Library& library) { library.Remove(name); });
    TFE_ContextClearCaches(context);
  });
}

unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name) {
  return context->functions()->FindFunction(name) != nullptr;
}

TF_Function* TFE_ContextGetFunction(TFE_Context* context, const char* name, TF_Status* status) {
  return Guard(status, [&] { return new TF_Function{GetFunction(*context, name)}; });
}

void TFE_ContextGetFunctionDef(TFE_Context* context, const char* name, TF_Buffer* buffer,
                               TF_Status* status) {
  const std::unique_ptr<TF_Function> function(TFE_ContextGetFunction(context, name, status));
  if (function != nullptr) TF_FunctionToFunctionDef(function.get(), buffer, status);
}

void TFE_ContextEnableRunMetadata(TFE_Context* context) { context->is_tracing = true; }
void TFE_ContextDisableRunMetadata(TFE_Context* context) { context->is_tracing = false; }
void TFE_ContextEnableGraphCollection(TFE_Context* context) {
  TFE_ContextEnableRunMetadata(context);
}
void TFE_ContextDisableGraphCollection(TFE_Context* context) {
  TFE_ContextDisableRunMetadata(context);
}

void TFE_ContextExportRunMetadata(TFE_Context* context, TF_Buffer* buffer, TF_Status* status) {
  Guard(status, [&] { FillBuffer(context->trace.Take(), buffer); });
}

void TFE_RegisterCustomDevice(TFE_Context* context, TFE_CustomDevice device, const char* name,
                              void* device_info, TF_Status* status) {
  Guard(status, [&] {
    const DeviceName parsed = DeviceName::Parse(TextOf(name));
    Require(parsed.is_complete(), "'", TextOf(name),
            "' must give a job, a replica, a task, a type and a number");
    Require(device.execute && device.copy_tensor_to_device && device.copy_tensor_from_device,
            "a custom device must be able to execute and to copy");
    const bool is_cpu = parsed.AsLocalCpu() && *parsed.id < std::ssize(context->cpus);
    const std::scoped_lock lock(context->mutex);
    if (is_cpu ||
        !context->custom_devices.try_emplace(ToString(parsed), device, device_info).second) {
      FailWith(static_cast<StatusCode>(TF_ALREADY_EXISTS), "there is a device '", name,
               "' already");
    }
  });
}

bool TFE_IsCustomDevice(TFE_Context* context, const char* name) {
  return context->FindCustomDevice(TextOf(name)).has_value();
}

TFE_Executor* TFE_NewExecutor(bool is_async, bool /*enable_streaming_enqueue*/,
                              int /*in_flight_limit*/) {
  return new TFE_Executor{is_async};
}
void TFE_DeleteExecutor(TFE_Executor* executor) { delete executor; }
bool TFE_ExecutorIsAsync(TFE_Executor* executor) { return executor->is_async; }
void TFE_ExecutorWaitForAllPendingNodes(TFE_Executor* /*executor*/, TF_Status* status) {
  Report({}, status);
}
void TFE_ExecutorClearError(TFE_Executor* /*executor*/) {}
void TFE_ContextAsyncWait(TFE_Context* /*context*/, TF_Status* status) { Report({}, status); }

void TFE_ContextSetExecutorForThread(TFE_Context* context, TFE_Executor* executor) {
  const std::scoped_lock lock(context->mutex);
  context->asynchrony[std::this_thread::get_id()] = executor->is_async;
}

TFE_Executor* TFE_ContextGetExecutorForThread(TFE_Context* context) {
  const std::scoped_lock lock(context->mutex);
  return new TFE_Executor{SettingOfThread(context->asynchrony, context->defaults.is_async)};
}

TFE_CancellationManager* TFE_NewCancellationManager() { return new TFE_CancellationManager; }
void TFE_DeleteCancellationManager(TFE_CancellationManager* manager) { delete manager; }
void TFE_CancellationManagerStartCancel(TFE_CancellationManager* manager) {
  manager->is_cancelled = true;
}
bool TFE_CancellationManagerIsCancelled(TFE_CancellationManager* manager) {
  return manager->is_cancelled;
}
