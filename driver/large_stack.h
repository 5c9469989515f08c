#pragma once

#include <pthread.h>

#include <functional>

namespace hqlc {

/// A thread with a 256 MB stack. Parser, binder and optimizer recurse, so whatever runs statements
/// needs this much.
class LargeStackThread {
 public:
  /// `work` must not throw.
  explicit LargeStackThread(std::function<void()> work);
  /// Waits for the work to end.
  ~LargeStackThread();
  LargeStackThread(const LargeStackThread&) = delete;
  LargeStackThread& operator=(const LargeStackThread&) = delete;

 private:
  std::function<void()> work_;
  pthread_t thread_{};
};

/// Runs `work` on such a thread, waits for it, and rethrows what it threw.
void runOnLargeStack(const std::function<void()>& work);

}  // namespace hqlc
