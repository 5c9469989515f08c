#include "runtime/large_thread.h"

#include <cstring>

#include "common/diagnostic.h"

namespace hqlc {

pthread_t startLargeThread(void* (*run)(void*), void* argument) {
  constexpr size_t kStackBytes = size_t{256} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail("cannot start a thread: {}", std::strerror(error));
  return thread;
}

}  // namespace hqlc
