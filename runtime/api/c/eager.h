// The objects of the eager API. Errors are thrown as a Failure.

#ifndef WEIR_RUNTIME_API_C_EAGER_H_
#define WEIR_RUNTIME_API_C_EAGER_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "compiler/graph/node_draft.h"
#include "runtime/api/c/border.h"
#include "runtime/api/c/configuration.h"
#include "runtime/api/graph/op_runner.h"
#include "runtime/api/graph/workspace.h"
#include "tensorflow/c/eager/c_api_experimental.h"

namespace weir::c {

// Each has its own variables and tables.
struct CpuDevice {
  CpuDevice(int id, int threads, std::shared_ptr<ThreadPool> pool);

  const std::string name;
  graph::Workspace workspace;
  graph::OpRunner runner{workspace};
};

struct CustomDevice {
  TFE_CustomDevice methods;
  void* info = nullptr;
};

struct HandleReleaser {
  void operator()(TFE_TensorHandle* handle) const { TFE_DeleteTensorHandle(handle); }
};
using HandleRef = std::unique_ptr<TFE_TensorHandle, HandleReleaser>;

// Another reference to the same handle, which must not be null.
HandleRef Share(TFE_TensorHandle* handle);

HandleRef NewHandle(Tensor tensor, std::string device);
HandleRef CopyToDevice(TFE_TensorHandle* handle, TFE_Context& context, const std::string& device);

}  // namespace weir::c

struct TFE_ContextOptions {
  weir::c::Configuration configuration;
  TFE_ContextDevicePlacementPolicy policy = TFE_DEVICE_PLACEMENT_SILENT;
  bool is_async = false;
};

struct TFE_Context {
  explicit TFE_Context(const TFE_ContextOptions& options);
  ~TFE_Context();

  // Takes a partial name. Fails if no CPU device has it, unless placement is soft.
  weir::c::CpuDevice& FindCpu(const std::string& name);
  // Takes a complete name.
  std::optional<weir::c::CustomDevice> FindCustomDevice(const std::string& name);

  // A change replaces it, so a running op keeps its own.
  std::shared_ptr<const weir::graph::Library> functions();

  const TFE_ContextOptions defaults;
  std::vector<std::unique_ptr<weir::c::CpuDevice>> cpus;
  std::atomic<bool> soft_placement;
  std::atomic<bool> is_tracing = false;
  weir::c::Trace trace;

  // Guards all that follows.
  std::mutex mutex;
  std::shared_ptr<const weir::graph::Library> library = std::make_shared<weir::graph::Library>();
  std::map<std::string, weir::c::CustomDevice> custom_devices;
  // What threads have set for themselves.
  std::map<std::thread::id, TFE_ContextDevicePlacementPolicy> policies;
  std::map<std::thread::id, bool> asynchrony;
};

struct TFE_TensorHandle {
  bool is_custom() const { return !tensor.valid(); }

  TF_DataType type;
  // A complete name.
  std::string device;
  // Absent on a custom device, which has the next three instead.
  weir::Tensor tensor;
  void* data = nullptr;
  TFE_CustomDeviceTensorHandle methods = {};
  std::string custom_device_type;
  std::atomic<int> references = 1;
};

struct TFE_CancellationManager {
  std::atomic<bool> is_cancelled = false;
};

struct TFE_OpAttrs : weir::graph::NodeDraft {
  using NodeDraft::NodeDraft;
};

struct TFE_Op {
  TFE_Context* context = nullptr;
  // TFE_OpSetAttrValueProto takes a const op.
  mutable TFE_OpAttrs call;
  // It has no signature if only a custom device knows the op.
  weir::graph::OpType type;
  std::string device;
  std::vector<weir::c::HandleRef> inputs;
  // How many of the inputs that the op declares are given. Nothing once that cannot be told.
  std::optional<size_t> given_arguments = 0;
  TFE_CancellationManager* cancellation = nullptr;
};

#endif  // WEIR_RUNTIME_API_C_EAGER_H_
