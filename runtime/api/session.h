// Opens a model and runs it. This is Weir's C++ API; docs/cpp-api.md has
// examples.
//
//   Result<std::unique_ptr<Session>> session = Session::Open("model", {});
//   Result<NamedTensors> outputs = (*session)->Run({{"x", tensor}});

#ifndef WEIR_RUNTIME_API_SESSION_H_
#define WEIR_RUNTIME_API_SESSION_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/driver/description.h"
#include "compiler/formats/selection.h"
#include "runtime/api/session_options.h"
#include "runtime/core/run_context.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir {

class LibrarySession;

using NamedTensors = std::vector<std::pair<std::string, Tensor>>;

// The deadline and cancellation also stop an endless loop.
struct RunOptions {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  // The run ends with an error soon after another thread sets this flag.
  const std::atomic<bool>* cancelled = nullptr;
  // Hears of each generated or host kernel that runs.
  Profiler* profiler = nullptr;
};

// One selection of one model, ready to run. Variables and tables keep their
// state from one run to the next. Every method but RestoreVariables may be called
// from many threads at once; none throws.
class Session {
 public:
  // Opens any model that Weir reads, and runs its init ops. Fails with one
  // message that lists every unsupported op. A library from `weir compile`,
  // whose name ends in .so, opens too; that runs its native code.
  static Result<std::unique_ptr<Session>> Open(const std::string& path, const Selection& selection,
                                               const SessionOptions& options = {});

  // Says how the selection would run, and runs nothing. Unsupported ops are part
  // of the answer, not an error.
  static Result<ModelDescription> Describe(const std::string& path, const Selection& selection,
                                           const SessionOptions& options = {});

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const std::vector<TensorDescription>& inputs() const;
  const std::vector<TensorDescription>& outputs() const;

  // Takes every input once, in any order; a tensor's name may omit ":0".
  // Returns the outputs in the order of outputs().
  Result<NamedTensors> Run(const NamedTensors& inputs, const RunOptions& options = {});

  // The same without names: `inputs` and `outputs` have the order and the
  // lengths of inputs() and outputs(). An output left from the last call is written in
  // place unless something shares it, so that compiled code runs without allocating.
  // After an error the outputs are unspecified.
  Status Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
             const RunOptions& options = {});

  // Puts named inputs in the order of inputs(), for the positional Run.
  Result<std::vector<Tensor>> Arrange(const NamedTensors& inputs) const;

  // Writes a checkpoint that TensorFlow reads, under the keys of the model's own
  // saver. It holds all the model's variables and saved tables, as they are now.
  Status SaveVariables(const std::string& prefix) const;

  // Starts the session afresh, as if it had been opened with this as its
  // selection's checkpoint; on an error it stays as it was. No other call may
  // overlap this one, and earlier results of inputs() and outputs() expire.
  Status RestoreVariables(const std::string& checkpoint);

  // Returns once no compilation is under way in the background.
  void WaitForCompilations();

  SessionStatistics statistics() const;

 private:
  class State;

  explicit Session(std::unique_ptr<State> state);

  // One of these is null.
  std::unique_ptr<State> state_;
  std::unique_ptr<LibrarySession> library_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_API_SESSION_H_
