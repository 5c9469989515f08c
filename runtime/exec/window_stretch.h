#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "runtime/rows/paged_rows.h"

namespace hqlc {

/// How a sorted row differs from the one before it.
enum class Change : uint8_t { None, Peers, Partition };

/// The sorted rows that a window has in memory. Unless all its functions stream, they are whole
/// partitions, or one page of partitions that are too large to hold.
struct WindowStretch {
  std::span<const char* const> rows;
  std::span<const Change> changes;
  /// All the rows of which these are a page, and how many precede it.
  PagedRows* paged = nullptr;
  int64_t pagedBefore = 0;
  /// How many rows after the page come before a change at least so great.
  std::function<int64_t(Change)> pagedRowsUntil;

  int64_t rowsUntil(size_t index, Change change) const {
    const auto here = changes.begin() + static_cast<int64_t>(index);
    const auto found =
        std::find_if(here + 1, changes.end(), [&](Change each) { return each >= change; });
    return found - here + (paged != nullptr && found == changes.end() ? pagedRowsUntil(change) : 0);
  }
};

}  // namespace hqlc
