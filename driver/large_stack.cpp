#include "driver/large_stack.h"

#include <pthread.h>

#include <cstring>
#include <exception>

#include "common/diagnostic.h"

namespace hqlc {
namespace {

constexpr size_t kStackBytes = size_t{256} << 20;

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* runJob(void* argument) {
  auto& job = *static_cast<Job*>(argument);
  try {
    job.work();
  } catch (...) {
    job.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void runOnLargeStack(const std::function<void()>& work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  Job job{work};
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, runJob, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail("cannot start a thread: {}", std::strerror(error));
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace hqlc
