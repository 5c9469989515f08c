#pragma once

#include <cstddef>

// How far the latest pipeline of this process is. It is for a progress bar, and means little if
// several statements run at once.
namespace hqlc {

struct Progress {
  /// How many pipelines have started since `resetProgress`.
  size_t step = 0;
  double fraction = 0;
};

void resetProgress();
void noteMorselStarted(size_t morsel, size_t morsels);
Progress currentProgress();

}  // namespace hqlc
