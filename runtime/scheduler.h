#pragma once

#include <atomic>
#include <functional>

// The worker threads of the process, which all statements share.
namespace hqlc {

/// Defaults to the CPU affinity. Call it before the first statement.
void setWorkerCount(size_t count);
size_t workerCount();

/// Runs `task(worker, index)` for each index below `count`, handing indexes out in order to at most
/// `workers` threads, the caller included. After a task throws no more start, and the first
/// exception is rethrown here. May be nested, and called by several threads at once.
void parallelFor(size_t count, const std::function<void(size_t worker, size_t index)>& task,
                 size_t workers = workerCount());

/// Makes `checkCancelled` on this thread, and in the tasks that it starts, watch the flag.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>* flag);
  ~CancellationScope();
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

 private:
  const std::atomic<bool>* outer_;
};

/// Throws Error if the statement was cancelled. Long loops call it every few milliseconds.
void checkCancelled();

}  // namespace hqlc
