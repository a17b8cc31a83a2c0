// Holds the whole process to a time and a size, even in code that never looks at a deadline.

#ifndef WEIR_TOOLS_CLI_LIMITS_H_
#define WEIR_TOOLS_CLI_LIMITS_H_

#include <sys/resource.h>

#include <csignal>
#include <exception>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "tools/cli/arguments.h"

namespace weir::cli {

inline constexpr Flag kTimeout = {"--timeout", "SECONDS",
                                  "stop if loading, a run or a conversion takes longer"};

// Every command takes these.
FlagGroup LimitFlags();

// While one exists, passing a limit, or one that `ulimit` set, ends in a message and status 1
// rather than in a signal. Where there is no safe way back, that is by ending the process.
class Limits {
 public:
  // Starts the clock. Throws a Misuse.
  explicit Limits(const Arguments& arguments);
  Limits(const Limits&) = delete;
  Limits& operator=(const Limits&) = delete;
  ~Limits();

 private:
  rlimit data_limit_{};
  rlimit resident_limit_{};
  std::new_handler new_handler_ = nullptr;
  std::terminate_handler terminate_handler_ = nullptr;
  std::vector<std::pair<int, struct sigaction>> signal_actions_;
  bool has_timeout_ = false;
};

// Ends the process soon after `seconds` from now, or with none, never. Needs a Limits that was
// given --timeout.
void RestartClock(std::optional<double> seconds);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_LIMITS_H_
