#pragma once

#include "runtime/exec/key_set.h"

namespace hqlc {

/// Serves a join with no keys whose build rows are ranges, as in `x BETWEEN low AND high`. It
/// chains the rows in order of their low ends, so that a probe walks only the stretch that can
/// match. Rows with a NULL end match nothing and are left out.
class RangeIndex {
 public:
  /// Generated code relies on this layout.
  struct Search {
    Datum floor;
    Datum ceiling;
    /// Set to the row that follows the stretch, or null.
    const char* end;
  };

  RangeIndex(const RowLayout& layout, size_t low, size_t high,
             const std::vector<KeySet::Page>& pages);

  /// The first row of a stretch that holds every range that meets the floor and ceiling, or null.
  static const char* find(const RangeIndex* index, Search* search);

 private:
  struct Entry {
    Datum low;
    /// The greatest high end of this row and those before it.
    Datum reach;
    char* row;
  };

  const Type& lowType_;
  const Type& highType_;
  Block block_;
  std::span<Entry> entries_;
};

}  // namespace hqlc
