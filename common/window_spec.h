#pragma once

#include <cstdint>

namespace hqlc {

struct SortOrder {
  bool descending = false;
  bool nullsFirst = true;

  bool operator==(const SortOrder&) const = default;
};

enum class WindowKind : uint8_t {
  Aggregate,
  RowNumber,
  Rank,
  DenseRank,
  PercentRank,
  CumeDist,
  Ntile,       ///< (buckets INT)
  Lag,         ///< (value [, offset INT [, default]])
  Lead,        ///< (value [, offset INT [, default]])
  FirstValue,  ///< (value [, skip NULLs BOOLEAN])
  LastValue,   ///< (value [, skip NULLs BOOLEAN])
};

struct WindowFrame {
  static constexpr int64_t kUnboundedPreceding = INT64_MIN;
  static constexpr int64_t kUnboundedFollowing = INT64_MAX;

  /// RANGE if true, else ROWS.
  bool byRange = false;
  /// Negative for PRECEDING, 0 for CURRENT ROW, positive for FOLLOWING.
  int64_t start = kUnboundedPreceding;
  int64_t end = kUnboundedFollowing;

  bool operator==(const WindowFrame&) const = default;
};

}  // namespace hqlc
