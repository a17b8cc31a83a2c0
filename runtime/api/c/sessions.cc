// Opens sessions and runs them.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "compiler/graph/import.h"
#include "runtime/api/c/configuration.h"
#include "runtime/api/c/devices.h"
#include "runtime/api/c/graphs.h"
#include "runtime/api/c/tensors.h"
#include "runtime/api/graph/graph_session.h"
#include "runtime/api/graph/partial_run.h"
#include "runtime/api/graph/saved_model.h"
#include "tensorflow/c/c_api_experimental.h"

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

struct TF_SessionOptions {
  std::string target;
  Configuration configuration;
};

struct TF_Session {
  std::unique_ptr<graph::GraphSession> session;
  Configuration configuration;
  std::atomic<bool> is_closed = false;

  std::mutex mutex;
  // By handle, until all their outputs are fetched.
  std::map<std::string, std::shared_ptr<graph::PartialRun>> partial_runs;
  int64_t partial_runs_begun = 0;
};

struct TF_DeprecatedSession : TF_Session {};

namespace {

// `open` takes the options, and makes the session.
template <typename Session = TF_Session, typename Open>
Session* NewSession(const TF_SessionOptions* options, TF_Status* status, const Open& open) {
  return Guard(status, [&] {
    auto handle = std::make_unique<Session>();
    if (options != nullptr) {
      if (!options->target.empty())
        Unsupported("a session cannot run on '", options->target, "', only in this process");
      handle->configuration = options->configuration;
    }
    handle->session = open(SessionOptions{.threads = handle->configuration.threads});
    handle->session->workspace().AllowAllFiles();
    return handle.release();
  });
}

void RequireOpen(const TF_Session* session) {
  Require(session != nullptr, "the session is null");
  if (session->is_closed) FailWith(StatusCode::kCancelled, "Session has been closed.");
}

graph::Step StepOf(const std::vector<graph::Output>& inputs, TF_Tensor* const* values,
                   std::vector<graph::Output> outputs, std::vector<graph::Node*> targets) {
  graph::Step step = {.fetches = std::move(outputs), .targets = std::move(targets)};
  for (const graph::Output input : inputs) step.feeds.emplace_back(input, ToTensor(*values++));
  return step;
}

// Calls `run` for the values. After an error, every output is null.
template <typename Run>
void HandOut(std::span<TF_Tensor*> outputs, TF_Status* status, const Run& run) {
  std::ranges::fill(outputs, nullptr);
  Guard(status, [&] {
    std::vector<std::unique_ptr<TF_Tensor>> tensors;
    for (Tensor& value : run()) tensors.emplace_back(NewUnsharedTensor(std::move(value)));
    std::ranges::transform(tensors, outputs.begin(), [](auto& tensor) { return tensor.release(); });
  });
}

std::vector<Tensor> Run(TF_Session* session, const graph::Step& step, const TF_Buffer* run_options,
                        TF_Buffer* run_metadata) {
  RequireOpen(session);
  Require(run_metadata == nullptr || run_metadata->data == nullptr,
          "Passing non-empty run_metadata is invalid.");
  for (const auto& [input, value] : step.feeds) {
    if (std::ranges::count(step.fetches, input) > 0 && input.node != nullptr)
      Fail("'", input, "' is both fed and fetched");
  }
  const RunSettings settings =
      run_options != nullptr ? RunSettings::Parse(BytesOf(run_options)) : RunSettings();

  Trace trace;
  RunOptions options = {.cancelled = &session->is_closed};
  if (settings.is_traced && run_metadata != nullptr) options.profiler = &trace;
  const auto timeout =
      settings.timeout.count() > 0 ? settings.timeout : session->configuration.timeout;
  if (timeout.count() > 0) options.deadline = Clock::now() + timeout;
  std::vector<Tensor> values = session->session->Run(step, options).value();

  if (run_metadata != nullptr) {
    if (settings.reports_graph) trace.RecordGraph(session->session->graph());
    FillBuffer(trace.Take(), run_metadata);
  }
  return values;
}

std::vector<graph::Output> FindOutputs(const graph::Graph& graph, const char** names, int count) {
  const auto lock = graph.Lock();
  return ListOf<graph::Output>(names, count, [&](const char* text) {
    const graph::TensorName name = graph::TensorName::Parse(text);
    graph::Node* node = graph.Find(name.node);
    if (node == nullptr) FailWith(StatusCode::kNotFound, "the graph has no '", text, "'");
    return graph::Output{node, name.index};
  });
}

}  // namespace

TF_SessionOptions* TF_NewSessionOptions() { return new TF_SessionOptions; }
void TF_DeleteSessionOptions(TF_SessionOptions* options) { delete options; }

void TF_SetConfig(TF_SessionOptions* options, const void* proto, size_t length, TF_Status* status) {
  Guard(status, [&] { options->configuration = Configuration::Parse(BytesOf(proto, length)); });
}

void TF_SetTarget(TF_SessionOptions* options, const char* target) {
  options->target = TextOf(target);
}

void TF_EnableXLACompilation(TF_SessionOptions* /*options*/, unsigned char /*enable*/) {}

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status) {
  return NewSession(options, status, [&](const SessionOptions& settings) {
    return std::make_unique<graph::GraphSession>(graph->graph, settings);
  });
}

TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* run_options, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status) {
  return NewSession(options, status, [&](const SessionOptions& settings) {
    RunSettings::Parse(BytesOf(run_options));
    Require(meta_graph_def == nullptr || meta_graph_def->data == nullptr,
            "the buffer to fill must be empty");
    std::string bytes;
    auto session =
        LoadSavedModel(TextOf(folder), ListOf<std::string>(tags, num_tags, TextOf), settings,
                       graph->graph, meta_graph_def != nullptr ? &bytes : nullptr)
            .value();
    if (meta_graph_def != nullptr) FillBuffer(bytes, meta_graph_def);
    return session;
  });
}

void TF_CloseSession(TF_Session* session, TF_Status* status) {
  if (session != nullptr) session->is_closed = true;
  Report({}, status);
}

void TF_DeleteSession(TF_Session* session, TF_Status* status) {
  Guard(status, [&] { delete session; });
}

void TF_ExtendSession(TF_Session* session, TF_Status* status) {
  Guard(status, [&] { RequireOpen(session); });
}

void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* run_metadata, TF_Status* status) {
  HandOut(ArrayOf(output_values, num_outputs), status, [&] {
    const graph::Step step = StepOf(ToOutputs(inputs, num_inputs), input_values,
                                    ToOutputs(outputs, num_outputs), ToNodes(targets, num_targets));
    Require(step.fetches.empty() || output_values != nullptr, "there is no room for the outputs");
    return Run(session, step, run_options, run_metadata);
  });
}

void TF_SessionPRunSetup(TF_Session* session, const TF_Output* inputs, int num_inputs,
                         const TF_Output* outputs, int num_outputs,
                         const TF_Operation* const* /*targets*/, int num_targets,
                         const char** handle, TF_Status* status) {
  *handle = Guard(status, [&] {
    RequireOpen(session);
    Require(num_outputs > 0 || num_targets > 0,
            "Must specify at least one target to fetch or execute.");
    auto run = std::make_shared<graph::PartialRun>(*session->session, ToOutputs(inputs, num_inputs),
                                                   ToOutputs(outputs, num_outputs));
    const std::scoped_lock lock(session->mutex);
    const std::string name = std::to_string(session->partial_runs_begun++);
    session->partial_runs[name] = std::move(run);
    return strdup(name.c_str());
  });
}

void TF_SessionPRun(TF_Session* session, const char* handle, const TF_Output* inputs,
                    TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                    TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                    int num_targets, TF_Status* status) {
  HandOut(ArrayOf(output_values, num_outputs), status, [&] {
    RequireOpen(session);
    const graph::Step step = StepOf(ToOutputs(inputs, num_inputs), input_values,
                                    ToOutputs(outputs, num_outputs), ToNodes(targets, num_targets));
    std::unique_lock lock(session->mutex);
    const auto found = session->partial_runs.find(TextOf(handle));
    Require(found != session->partial_runs.end(),
            "Must run 'setup' before performing partial runs!");
    const std::shared_ptr<graph::PartialRun> run = found->second;
    lock.unlock();

    std::vector<Tensor> values = run->Run(step).value();
    lock.lock();
    if (run->is_finished()) session->partial_runs.erase(handle);
    return values;
  });
}

void TF_DeletePRunHandle(const char* handle) { std::free(const_cast<char*>(handle)); }

TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status) {
  return Guard(status, [&] { return NewDeviceList(session->configuration.cpu_devices); });
}

TF_DeprecatedSession* TF_NewDeprecatedSession(const TF_SessionOptions* options, TF_Status* status) {
  return NewSession<TF_DeprecatedSession>(options, status, [](const SessionOptions& settings) {
    return std::make_unique<graph::GraphSession>(std::make_shared<graph::Graph>(), settings);
  });
}

void TF_CloseDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status) {
  TF_CloseSession(session, status);
}

void TF_DeleteDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status) {
  Guard(status, [&] { delete session; });
}

TF_DeviceList* TF_DeprecatedSessionListDevices(TF_DeprecatedSession* session, TF_Status* status) {
  return TF_SessionListDevices(session, status);
}

void TF_ExtendGraph(TF_DeprecatedSession* session, const void* graph_def, size_t length,
                    TF_Status* status) {
  Guard(status, [&] {
    graph::Graph& graph = session->session->graph();
    const auto lock = graph.Lock();
    // The new nodes may take the old ones' outputs, by name.
    graph::ImportOptions options;
    for (size_t id = 0; id < graph.size(); ++id) {
      graph::Node& node = graph[id];
      for (int index = graph::TensorName::kControl; index < node.num_outputs(); ++index) {
        options.replacements[{node.name(), index}] = {&node, index};
      }
    }
    ImportSerialized(BytesOf(graph_def, length), options, graph);
  });
}

void TF_Run(TF_DeprecatedSession* session, const TF_Buffer* run_options, const char** input_names,
            TF_Tensor** input_values, int num_inputs, const char** output_names,
            TF_Tensor** output_values, int num_outputs, const char** target_names, int num_targets,
            TF_Buffer* run_metadata, TF_Status* status) {
  HandOut(ArrayOf(output_values, num_outputs), status, [&] {
    const graph::Graph& graph = session->session->graph();
    graph::Step step = StepOf(FindOutputs(graph, input_names, num_inputs), input_values,
                              FindOutputs(graph, output_names, num_outputs), {});
    for (const graph::Output target : FindOutputs(graph, target_names, num_targets))
      step.targets.push_back(target.node);
    return Run(session, step, run_options, run_metadata);
  });
}

TF_Library* TF_LoadLibrary(const char* path, TF_Status* status) {
  Guard(status, [&] {
    Unsupported("cannot load '", TextOf(path), "': a library of ops needs TensorFlow itself");
  });
  return nullptr;
}

void TF_DeleteLibraryHandle(TF_Library* /*library*/) {}

void TF_InitMain(const char* /*usage*/, int* /*argc*/, char*** /*argv*/) {}

void TF_MakeInternalErrorStatus(TF_Status* status, const char* message) {
  TF_SetStatus(status, TF_INTERNAL, message);
}
