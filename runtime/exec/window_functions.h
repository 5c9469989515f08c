#pragma once

#include "runtime/exec/window.h"

namespace hqlc {

/// The current row and its partition. Positions count from the partition's first row.
struct WindowPosition {
  const Sorter* sorter = nullptr;
  /// The rows that are in memory, the first of which is at position `firstHeld`.
  const char* const* held = nullptr;
  int64_t firstHeld = 0;
  int64_t current = 0;
  /// The rows that tie with the current one, and how many such sets came before.
  int64_t peersBegin = 0;
  int64_t peersEnd = 0;
  int64_t peerSetsBefore = 0;
  /// This and `peersEnd` are right only when the whole partition is held.
  int64_t size = 0;

  Datum value(int64_t position, size_t column) const {
    return sorter->layout().get(held[position - firstHeld], sorter->payloadColumn(column));
  }
};

/// One function on one thread. It is asked for each row of a partition in turn.
class WindowFunction {
 public:
  virtual ~WindowFunction() = default;
  /// The result may point into the rows or the arena.
  virtual Datum evaluate(const WindowPosition& at, Arena& arena) = 0;
};

/// Whether the function looks at no row but the current one.
bool streams(const WindowFunctionSpec& function);

std::unique_ptr<WindowFunction> makeWindowFunction(const WindowFunctionSpec& function,
                                                   const WindowSpec& window);

}  // namespace hqlc
