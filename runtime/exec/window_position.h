#pragma once

#include "runtime/exec/window_functions.h"

namespace hqlc {

/// The current row and its partition. Positions count from the partition's first row.
struct WindowPosition {
  WindowColumns columns;
  const WindowStretch* stretch = nullptr;
  /// The partition's first row as an index of the stretch; negative if an earlier one held it.
  int64_t firstIndex = 0;
  int64_t current = 0;
  /// The rows that tie with the current one, and how many such sets came before.
  int64_t peersBegin = 0;
  int64_t peersEnd = 0;
  int64_t peerSetsBefore = 0;
  /// This and `peersEnd` are right only with `looksAhead`.
  int64_t size = 0;

  /// Steps to the next row, which has this index.
  [[gnu::always_inline]] void advance(size_t index, bool looksAhead) {
    const Change change = stretch->changes[index];
    current = change == Change::Partition ? 0 : current + 1;
    firstIndex = static_cast<int64_t>(index) - current;
    if (change == Change::None) return;
    peersBegin = current;
    peerSetsBefore = change == Change::Partition ? 0 : peerSetsBefore + 1;
    if (!looksAhead) return;
    const bool isAlone =
        index + 1 < stretch->changes.size() && stretch->changes[index + 1] != Change::None;
    peersEnd = current + (isAlone ? 1 : stretch->rowsUntil(index, Change::Peers));
    if (change == Change::Partition) size = stretch->rowsUntil(index, Change::Partition);
  }

  const Type& typeOf(size_t column) const { return columns.layout->type(columns.first + column); }

  /// The bytes of a paged row last only until a few other rows have been looked at.
  [[gnu::always_inline]] Datum value(int64_t position, size_t column) const {
    const int64_t index = firstIndex + position;
    const char* row = static_cast<size_t>(index) < stretch->rows.size()
                          ? stretch->rows[index]
                          : stretch->paged->row(stretch->pagedBefore + index);
    return columns.layout->get(row, columns.first + column);
  }
};

}  // namespace hqlc
