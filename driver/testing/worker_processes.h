#pragma once

#include <functional>
#include <string>

namespace hqlc::testing {

struct TaskOutcome {
  /// What the task returned, or why it did not return.
  std::string text;
  double seconds = 0;
};

struct WorkerOptions {
  size_t processes = 1;
  /// A task that takes longer is ended.
  int64_t timeoutSeconds = 60;
};

/// Runs `task(index)` for each index below `count` in forked copies of this process, each taking
/// one task after another, and delivers the outcomes here in index order. A task that crashes or
/// hangs costs only its own result. Call it before this process has started any worker thread.
void runInProcesses(size_t count, WorkerOptions options,
                    const std::function<std::string(size_t index)>& task,
                    const std::function<void(size_t index, TaskOutcome)>& deliver);

}  // namespace hqlc::testing
