#include "driver/large_stack.h"

#include <exception>

#include "runtime/large_thread.h"

namespace hqlc {
namespace {

void* runWork(void* work) {
  (*static_cast<std::function<void()>*>(work))();
  return nullptr;
}

}  // namespace

LargeStackThread::LargeStackThread(std::function<void()> work) : work_(std::move(work)) {
  thread_ = startLargeThread(runWork, &work_);
}

LargeStackThread::~LargeStackThread() { pthread_join(thread_, nullptr); }

void runOnLargeStack(const std::function<void()>& work) {
  std::exception_ptr failure;
  {
    const LargeStackThread thread([&] {
      try {
        work();
      } catch (...) {
        failure = std::current_exception();
      }
    });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hqlc
