#pragma once

#include <pthread.h>

namespace hqlc {

/// Starts a thread with a 256 MB stack, which costs only what is used of it. Parser, binder,
/// optimizer and code generator all recurse. Throws Error if the system refuses.
pthread_t startLargeThread(void* (*run)(void*), void* argument);

}  // namespace hqlc
