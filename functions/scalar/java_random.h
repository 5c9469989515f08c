#pragma once

#include <cstdint>

namespace hqlc::functions {

/// The sequence that java.util.Random specifies, so that a seed gives Hive's numbers.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(static_cast<uint64_t>(seed) ^ kMultiplier) {}

  double nextDouble() {
    const uint64_t high = nextBits(26);
    return static_cast<double>(high << 27 | nextBits(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;

  uint64_t nextBits(int count) {
    state_ = (state_ * kMultiplier + 11) & ((uint64_t{1} << 48) - 1);
    return state_ >> (48 - count);
  }

  uint64_t state_;
};

}  // namespace hqlc::functions
