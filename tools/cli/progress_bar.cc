#include "tools/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "runtime/core/text.h"

namespace weir::cli {
namespace {

constexpr std::chrono::milliseconds kQuietStart{500};
constexpr std::chrono::milliseconds kRedrawInterval{200};
constexpr int kBarWidth = 20;
constexpr char kEraseLine[] = "\r\x1b[K";

bool CanRedrawStandardError() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

ProgressBar::ProgressBar(std::string activity) : activity_(std::move(activity)) {
  if (CanRedrawStandardError()) painter_ = std::thread(&ProgressBar::DrawUntilFinished, this);
}

ProgressBar::~ProgressBar() {
  if (!painter_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  painter_.join();
}

void ProgressBar::Update(int64_t done, int64_t total) {
  const std::scoped_lock lock(mutex_);
  done_ = done;
  total_ = total;
}

void ProgressBar::DrawUntilFinished() {
  const auto start = std::chrono::steady_clock::now();
  const auto is_finished = [this] { return finished_; };
  std::unique_lock lock(mutex_);
  if (finishing_.wait_for(lock, kQuietStart, is_finished)) return;

  do {
    const auto elapsed =
        std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    std::fprintf(stderr, "%s%s", kEraseLine,
                 ProgressLine(activity_, done_, total_, elapsed).c_str());
  } while (!finishing_.wait_for(lock, kRedrawInterval, is_finished));
  std::fputs(kEraseLine, stderr);
}

std::string ProgressLine(const std::string& activity, int64_t done, int64_t total,
                         std::chrono::seconds elapsed) {
  if (total <= 0) return StrCat(activity, "...  ", elapsed.count(), " s");
  const double share = std::clamp(static_cast<double>(done) / static_cast<double>(total), 0.0, 1.0);
  const auto filled = static_cast<size_t>(share * kBarWidth);
  return StrCat(activity, " [", std::string(filled, '#'), std::string(kBarWidth - filled, '-'),
                "] ", static_cast<int>(share * 100), "%  ", elapsed.count(), " s");
}

}  // namespace weir::cli
