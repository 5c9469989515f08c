#include "runtime/progress.h"

#include <atomic>

namespace hqlc {
namespace {

std::atomic<size_t> step = 0;
std::atomic<double> fraction = 0;

}  // namespace

void resetProgress() { step = 0; }

void noteMorselStarted(size_t morsel, size_t morsels) {
  if (morsel == 0) ++step;
  fraction.store(static_cast<double>(morsel) / static_cast<double>(morsels),
                 std::memory_order_relaxed);
}

Progress currentProgress() { return {step, fraction}; }

}  // namespace hqlc
