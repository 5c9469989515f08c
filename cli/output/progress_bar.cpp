#include "cli/output/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <thread>
#include <utility>

#include "cli/terminal.h"
#include "runtime/progress.h"

namespace hqlc::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kQuietTime(500);
constexpr std::chrono::milliseconds kFrameTime(100);
constexpr size_t kBarWidth = 30;

std::string barText(const Progress& progress, double seconds) {
  if (progress.step == 0) return fmt::format("Working  {:.1f} s", seconds);
  return fmt::format("Step {} [{:<{}}] {:3.0f}%  {:.1f} s", progress.step,
                     std::string(static_cast<size_t>(progress.fraction * kBarWidth), '='),
                     kBarWidth, 100 * progress.fraction, seconds);
}

}  // namespace

class ProgressBar::Painter {
 public:
  ~Painter() {
    {
      const std::lock_guard lock(mutex_);
      isStopped_ = true;
      erase();
    }
    stopped_.notify_one();
    thread_.join();
  }

  void hideDuring(const std::function<void()>& print) {
    const std::lock_guard lock(mutex_);
    erase();
    print();
    lastPrint_ = Clock::now();
  }

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!stopped_.wait_for(lock, kFrameTime, [&] { return isStopped_; })) {
      const Clock::time_point now = Clock::now();
      const bool isInForeground = tcgetpgrp(STDERR_FILENO) == getpgrp();
      if (now - lastPrint_ < kQuietTime || !isInForeground) continue;
      const std::string text =
          barText(currentProgress(), std::chrono::duration<double>(now - start_).count());
      // A line that wrapped could not be erased.
      const size_t room = terminalWidth(STDERR_FILENO).value_or(text.size() + 1) - 1;
      writeError('\r' + text.substr(0, room) + "\033[K");
      isShown_ = true;
    }
  }

  void erase() {
    if (std::exchange(isShown_, false)) writeError("\r\033[K");
  }

  std::mutex mutex_;
  std::condition_variable stopped_;
  bool isStopped_ = false;
  bool isShown_ = false;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point lastPrint_ = start_;
  std::thread thread_{[this] { run(); }};
};

ProgressBar::ProgressBar() = default;
ProgressBar::~ProgressBar() = default;

void ProgressBar::start() {
  if (!movesCursor(STDERR_FILENO)) return;
  resetProgress();
  painter_ = std::make_unique<Painter>();
}

void ProgressBar::stop() { painter_.reset(); }

void ProgressBar::hideDuring(const std::function<void()>& print) {
  painter_ ? painter_->hideDuring(print) : print();
}

}  // namespace hqlc::cli
