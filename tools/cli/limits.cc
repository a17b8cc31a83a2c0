#include "tools/cli/limits.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>
#include <tuple>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "runtime/core/text.h"
#include "runtime/core/thread_pool.h"
#include "tools/cli/model_flags.h"

namespace weir::cli {
namespace {

constexpr Flag kMaxMemory = {"--max-memory", "SIZE",
                             "stop rather than allocate more, such as 500M or 2G"};

// A run that can stop by itself gets the time to, and so to say which node it was at.
constexpr double kGraceSeconds = 0.25;

// Safe in a signal handler. An output file that is not yet whole has no name, and so just goes.
[[noreturn]] void Exit(std::string_view message) {
  for (const std::string_view part :
       {std::string_view("weir: "), message, std::string_view("\n")}) {
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(EXIT_FAILURE);
}

[[noreturn]] void ExitForMemory() {
  Exit("out of memory: this needs more than --max-memory, ulimit or the machine allows");
}

// If a modest block can still be had, one large request failed, and its error can name the node.
// Otherwise any allocation may be the one, also within MLIR, which no exception may cross.
void OnFailedAllocation() {
  constexpr size_t kModestBytes = 16 << 20;
  void* block =
      mmap(nullptr, kModestBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) ExitForMemory();
  munmap(block, kModestBytes);
  throw std::bad_alloc();
}

// A failed allocation may meet a function that cannot throw.
[[noreturn]] void OnTerminate() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    ExitForMemory();
  } catch (const std::exception& error) {
    std::ignore = write(STDERR_FILENO, error.what(), std::string_view(error.what()).size());
  }
  std::abort();
}

struct Reaction {
  int signal;
  void (*handler)(int);
};

constexpr Reaction kReactions[] = {
    {SIGXCPU, [](int) { Exit("it used more CPU time than ulimit allows"); }},
    // The write then fails, with an error that names the file.
    {SIGXFSZ, [](int) {}},
    {SIGBUS, [](int) { Exit("a file was cut short, or became unreadable, while it was in use"); }},
};
constexpr Reaction kAlarm = {SIGALRM, [](int) { Exit("it passed the deadline of --timeout"); }};

std::pair<int, struct sigaction> Install(const Reaction& reaction) {
  struct sigaction action{};
  action.sa_handler = reaction.handler;
  struct sigaction previous{};
  sigaction(reaction.signal, &action, &previous);
  return {reaction.signal, previous};
}

// "1.5G", "512MiB" and "2 gb" alike; the units are powers of 1,024.
rlim_t ParseSize(const std::string& text) {
  constexpr std::string_view kUnits = "KMGT";
  constexpr int kBitsPerUnit = 10;
  constexpr double kLargestBytes = 1e18;
  double number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::string upper = llvm::StringRef(end).trim().upper();
  llvm::StringRef unit = upper;
  if (const size_t at = unit.empty() ? kUnits.npos : kUnits.find(unit[0]); at != kUnits.npos) {
    number = std::ldexp(number, kBitsPerUnit * static_cast<int>(at + 1));
    unit = unit.drop_front();
    unit.consume_front("I");
  }
  if ((unit.empty() || unit == "B") && number >= 1 && number <= kLargestBytes) {
    return static_cast<rlim_t>(number);
  }
  throw Misuse(StrCat("expected a size such as 500M or 2G after --max-memory, not '", text, "'"));
}

// The system counts these too: the program's own data, and threads' stacks, which are barely used.
rlim_t Overhead(int threads) {
  rlim_t pages = 0;
  std::ifstream sizes("/proc/self/statm");
  constexpr int kDataField = 6;
  for (int field = 0; field < kDataField; ++field) sizes >> pages;

  pthread_attr_t defaults;
  size_t stack_bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  // A compilation has threads of its own.
  return pages * sysconf(_SC_PAGESIZE) + rlim_t{2} * threads * stack_bytes;
}

void Lower(decltype(RLIMIT_DATA) resource, rlimit limit, rlim_t bytes) {
  limit.rlim_cur = std::min(limit.rlim_cur, bytes);
  setrlimit(resource, &limit);
}

}  // namespace

FlagGroup LimitFlags() {
  static constexpr Flag kFlags[] = {kTimeout, kMaxMemory};
  return {"Limits", kFlags};
}

Limits::Limits(const Arguments& arguments) : has_timeout_(arguments.Has(kTimeout)) {
  const std::optional<double> timeout = arguments.Seconds(kTimeout);
  getrlimit(RLIMIT_DATA, &data_limit_);
  getrlimit(RLIMIT_RSS, &resident_limit_);
  if (arguments.Has(kMaxMemory)) {
    const rlim_t bytes = ParseSize(arguments.Text(kMaxMemory));
    const int threads = SessionOptionsOf(arguments).threads;
    // Weir holds each tensor to the first, and the system holds their sum to the second.
    Lower(RLIMIT_RSS, resident_limit_, bytes);
    Lower(RLIMIT_DATA, data_limit_, bytes + Overhead(threads > 0 ? threads : AvailableCores()));
  }

  new_handler_ = std::set_new_handler(OnFailedAllocation);
  terminate_handler_ = std::set_terminate(OnTerminate);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { ExitForMemory(); });
  for (const Reaction& reaction : kReactions) signal_actions_.push_back(Install(reaction));
  if (has_timeout_) {
    signal_actions_.push_back(Install(kAlarm));
    RestartClock(timeout);
  }
}

Limits::~Limits() {
  if (has_timeout_) RestartClock(std::nullopt);
  for (const auto& [signal, action] : signal_actions_) sigaction(signal, &action, nullptr);
  llvm::remove_bad_alloc_error_handler();
  std::set_terminate(terminate_handler_);
  std::set_new_handler(new_handler_);
  setrlimit(RLIMIT_DATA, &data_limit_);
  setrlimit(RLIMIT_RSS, &resident_limit_);
}

void RestartClock(std::optional<double> seconds) {
  constexpr double kMicroseconds = 1e6;
  double whole = 0;
  const double fraction = std::modf(seconds ? *seconds + kGraceSeconds : 0, &whole);
  itimerval timer{};
  timer.it_value = {static_cast<time_t>(whole), static_cast<suseconds_t>(fraction * kMicroseconds)};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace weir::cli
