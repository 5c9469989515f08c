#pragma once

#include <cstdint>
#include <ctime>

namespace hqlc {

class Stopwatch {
 public:
  int64_t nanoseconds() const { return now() - start_; }
  double seconds() const { return static_cast<double>(nanoseconds()) * 1e-9; }

 private:
  static int64_t now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  }

  int64_t start_ = now();
};

}  // namespace hqlc
