#include "driver/large_stack.h"

#include <cstring>
#include <exception>

#include "common/diagnostic.h"

namespace hqlc {
namespace {

constexpr size_t kStackBytes = size_t{256} << 20;

void* runWork(void* work) {
  (*static_cast<std::function<void()>*>(work))();
  return nullptr;
}

}  // namespace

LargeStackThread::LargeStackThread(std::function<void()> work) : work_(std::move(work)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&thread_, &attributes, runWork, &work_);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail("cannot start a thread: {}", std::strerror(error));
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
