#include "runtime/api/python/binding.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string>
#include <vector>

#include "compiler/formats/files/error_context.h"
#include "runtime/api/array_conversion.h"
#include "runtime/api/session.h"

struct WeirPythonModel {
  // Runs share it, and closing takes it for itself.
  std::shared_mutex in_use;
  std::atomic<bool> closed{false};
  std::unique_ptr<weir::Session> session;
};

struct WeirPythonStorage {
  weir::Tensor tensor;
  std::string dtype;
  std::string characters;
  std::vector<int64_t> lengths;
};

namespace weir {
namespace {

// More would overflow a clock that counts nanoseconds.
constexpr double kLongestTimeoutSeconds = 1e9;

char* MessageOf(const Status& status) {
  return status.ok() ? nullptr : strdup(status.message().c_str());
}

std::vector<std::string> ListOf(const char* const* items) {
  std::vector<std::string> list;
  for (; *items != nullptr; ++items) list.emplace_back(*items);
  return list;
}

std::unique_ptr<Session> Open(const char* path, const WeirPythonOptions& given) {
  const Selection selection = {.signature = given.signature,
                               .tags = ListOf(given.tags),
                               .feeds = ListOf(given.feeds),
                               .fetches = ListOf(given.fetches),
                               .target_nodes = ListOf(given.target_nodes),
                               .checkpoint = given.checkpoint};
  const SessionOptions options = {
      .threads = given.threads,
      .engine = static_cast<Engine>(given.engine),
      .cpu = given.cpu,
      .cache_dir = given.cache_dir != nullptr ? given.cache_dir : DefaultCacheDir(),
      .fold = given.fold,
      .winograd = given.winograd,
      .generic_shapes = given.generic_shapes,
      .readable_folders = ListOf(given.readable_folders),
      .writable_folders = ListOf(given.writable_folders)};
  return Session::Open(path, selection, options).value();
}

Tensor Borrow(const WeirPythonArray& array) {
  const std::optional<DType> dtype = DTypeFromName(array.dtype);
  if (!dtype) Fail("input '", array.name, "' has the dtype ", array.dtype, ", which no tensor has");
  Dims shape(array.shape, array.shape + array.rank);
  if (dtype != DType::kString) return Tensor::View(*dtype, std::move(shape), array.data, nullptr);

  Tensor strings(DType::kString, std::move(shape));
  const auto* next = static_cast<const char*>(array.data);
  const int64_t* length = array.lengths;
  for (std::string& element : strings.mutable_values<std::string>()) {
    element.assign(next, *length);
    next += *length++;
  }
  return strings;
}

std::vector<Tensor> ArrangeAndConvert(const Session& session,
                                      std::span<const WeirPythonArray> arrays) {
  NamedTensors named;
  for (const WeirPythonArray& array : arrays) named.emplace_back(array.name, Borrow(array));
  std::vector<Tensor> inputs = session.Arrange(named).value();
  for (size_t index = 0; index < inputs.size(); ++index) {
    const TensorDescription& wanted = session.inputs()[index];
    if (inputs[index].dtype() == wanted.dtype) continue;
    formats::WithContext(StrCat("input '", wanted.name, "'"),
                         [&] { inputs[index] = ConvertArray(inputs[index], wanted.dtype); });
  }
  return inputs;
}

// An output that shares its elements with an input, a weight or a variable is copied, since the
// caller may write to it.
std::unique_ptr<WeirPythonStorage> Keep(const std::string& name, Tensor tensor) {
  auto storage = std::make_unique<WeirPythonStorage>();
  if (tensor.dtype() == DType::kString) {
    for (const std::string& element : tensor.values<std::string>()) {
      storage->characters += element;
      storage->lengths.push_back(std::ssize(element));
    }
  } else if (!IsPlainData(tensor.dtype())) {
    Unsupported("output '", name, "' is a ", tensor.dtype(), ", which NumPy cannot hold");
  } else if (tensor.dtype() == DType::kBFloat16) {
    tensor = Tensor::FromDoubles(DType::kFloat32, tensor.shape(), tensor.ToDoubles());
  } else if (!tensor.exclusive()) {
    tensor = tensor.Clone();
  }
  storage->dtype =
      ToString(IsQuantized(tensor.dtype()) ? ComponentType(tensor.dtype()) : tensor.dtype());
  storage->tensor = std::move(tensor);
  return storage;
}

WeirPythonArray HandOver(std::unique_ptr<WeirPythonStorage> storage) {
  const Tensor& tensor = storage->tensor;
  const void* characters = storage->characters.data();
  return {.dtype = storage->dtype.c_str(),
          .rank = tensor.rank(),
          .shape = tensor.shape().data(),
          .data = tensor.dtype() == DType::kString ? characters : tensor.data(),
          .lengths = storage->lengths.data(),
          .storage = storage.release()};
}

void Run(WeirPythonModel& model, std::span<const WeirPythonArray> inputs, double timeout_seconds,
         WeirPythonArray* outputs) {
  const std::shared_lock lock(model.in_use);
  Require(!model.closed, "the model is closed");
  RunOptions options = {.cancelled = &model.closed};
  if (timeout_seconds < kLongestTimeoutSeconds) {
    options.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                          std::chrono::duration<double>(timeout_seconds));
  }

  Session& session = *model.session;
  std::vector<Tensor> results(session.outputs().size());
  ThrowIfError(session.Run(ArrangeAndConvert(session, inputs), results, options));

  std::vector<std::unique_ptr<WeirPythonStorage>> kept;
  for (Tensor& result : results) {
    kept.push_back(Keep(session.outputs()[kept.size()].name, std::move(result)));
  }
  for (std::unique_ptr<WeirPythonStorage>& storage : kept) {
    *outputs++ = HandOver(std::move(storage));
  }
}

}  // namespace
}  // namespace weir

char* WeirPythonOpen(const char* path, const WeirPythonOptions* options, WeirPythonModel** model) {
  return weir::MessageOf(
      weir::Capture([&] { *model = new WeirPythonModel{.session = weir::Open(path, *options)}; }));
}

void WeirPythonFreeMessage(char* message) { std::free(message); }

int64_t WeirPythonDescribe(const WeirPythonModel* model, bool outputs, WeirPythonArray* arrays) {
  const auto& tensors = outputs ? model->session->outputs() : model->session->inputs();
  if (arrays == nullptr) return std::ssize(tensors);
  for (const weir::TensorDescription& tensor : tensors) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a dtype's name is a literal.
    const char* dtype = ToString(tensor.dtype).data();
    *arrays++ = {.name = tensor.name.c_str(),
                 .dtype = dtype,
                 .rank = tensor.shape ? std::ssize(*tensor.shape) : -1,
                 .shape = tensor.shape ? tensor.shape->data() : nullptr};
  }
  return std::ssize(tensors);
}

char* WeirPythonRun(WeirPythonModel* model, const WeirPythonArray* inputs, int64_t input_count,
                    double timeout_seconds, WeirPythonArray* outputs) {
  return weir::MessageOf(weir::Capture(
      [&] { weir::Run(*model, std::span(inputs, input_count), timeout_seconds, outputs); }));
}

void WeirPythonFreeStorage(WeirPythonStorage* storage) { delete storage; }

void WeirPythonClose(WeirPythonModel* model) {
  model->closed = true;
  const std::scoped_lock lock(model->in_use);
  model->session.reset();
}

void WeirPythonFreeModel(WeirPythonModel* model) { delete model; }
