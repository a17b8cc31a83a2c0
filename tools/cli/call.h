// A session with its inputs, as `run` and `bench` both set it up.

#ifndef WEIR_TOOLS_CLI_CALL_H_
#define WEIR_TOOLS_CLI_CALL_H_

#include <memory>
#include <optional>
#include <vector>

#include "runtime/api/session.h"
#include "runtime/core/run_context.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

FlagGroup InputFlags();

// What a command wants, whatever its flags say.
struct CallSettings {
  std::optional<Selection> selection;
  std::optional<Engine> engine;
  bool make_up_inputs = false;
  // Null means that this process works alone.
  collectives::Job* job = nullptr;
};

// Errors are thrown as a Failure or a Misuse.
class Call {
 public:
  // Reads the inputs and opens the model.
  explicit Call(const Arguments& arguments, const CallSettings& settings = {});

  // The outputs are valid until the next run. --timeout overrides `deadline`.
  const std::vector<Tensor>& Run(Profiler* profiler = nullptr,
                                 std::optional<Clock::time_point> deadline = std::nullopt);

  // What rank 0 has decided, which every rank must ask for in turn.
  bool Agree(bool decision);

  Session& session() { return *session_; }
  // How long opening the model took.
  Clock::duration load_time() const { return load_time_; }

 private:
  collectives::Job* job_;
  std::unique_ptr<Session> session_;
  Clock::duration load_time_;
  std::optional<double> timeout_seconds_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
};

Clock::duration FromSeconds(double seconds);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_CALL_H_
