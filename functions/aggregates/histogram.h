#pragma once

#include "functions/aggregates/aggregate.h"
#include "functions/scalar/java_random.h"

namespace hqlc::functions {

/// Ben-Haim and Tom-Tov's streaming histogram, which merges its two closest bins to make room.
///
/// That costs a pass over all bins for each value. So it is followed exactly, as in Hive, only up
/// to a budget of work; after that, values are gathered and merged many at a time.
class Histogram {
 public:
  struct Bin {
    double center;
    double height;
  };

  void add(double value, uint32_t mostBins, Arena& arena);
  /// In ascending order.
  const ArenaVector<Bin>& bins(uint32_t mostBins);

 private:
  void mergeClosestPair();
  void mergeGathered(uint32_t mostBins);

  static constexpr int64_t kExactWork = 100'000'000;

  ArenaVector<Bin> bins_;
  int64_t work_ = 0;
  /// Breaks ties, with Hive's seed.
  JavaRandom random_{31183};
};

}  // namespace hqlc::functions
