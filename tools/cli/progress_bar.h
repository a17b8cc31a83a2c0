// Shows a person that long work is under way.

#ifndef WEIR_TOOLS_CLI_PROGRESS_BAR_H_
#define WEIR_TOOLS_CLI_PROGRESS_BAR_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace weir::cli {

// One line on standard error, which appears once the work has taken half a second and is erased
// when the object dies. Unless standard error is a terminal, it writes nothing and starts no
// thread. Print nothing else while one lives.
//
//   ProgressBar bar("Calibrating");
//   for (int64_t i = 0; i < count; ++i) bar.Update(i, count);
class ProgressBar {
 public:
  explicit ProgressBar(std::string activity);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // Until this is called, the line shows only the time that has passed. Safe from any thread.
  void Update(int64_t done, int64_t total);

 private:
  void DrawUntilFinished();

  const std::string activity_;
  std::mutex mutex_;
  std::condition_variable finishing_;
  bool finished_ = false;
  int64_t done_ = 0;
  int64_t total_ = 0;
  std::thread painter_;
};

// Calls `work`, and shows a bar meanwhile.
template <typename Work>
auto WithProgress(std::string activity, const Work& work) {
  const ProgressBar bar(std::move(activity));
  return work();
}

// "Calibrating [#####---------------] 25%  3 s", without the bar if `total` is 0.
std::string ProgressLine(const std::string& activity, int64_t done, int64_t total,
                         std::chrono::seconds elapsed);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_PROGRESS_BAR_H_
