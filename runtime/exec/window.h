#pragma once

#include "common/kernel.h"
#include "runtime/exec/relays.h"
#include "runtime/exec/sorter.h"

namespace hqlc {

struct WindowFunctionSpec {
  WindowKind kind = WindowKind::Aggregate;
  Type result;
  /// Columns of the sorter's payload.
  std::vector<size_t> arguments;
  bool distinct = false;
  WindowFrame frame;
  /// Called once for each worker.
  std::function<std::shared_ptr<const AggregateKernel>()> makeAggregate;
};

struct WindowSpec {
  /// How many of the sorter's payload columns are passed on. The functions' results follow them.
  size_t passedColumns = 0;
  std::vector<WindowFunctionSpec> functions;
  /// For RANGE frames with an offset: the payload column of the only ORDER BY key, and its order.
  std::optional<size_t> rangeColumn;
  SortOrder rangeOrder;
};

/// Whether an end of the frame is some number of rows or values away from the current row.
inline bool hasOffset(const WindowFrame& frame) {
  return (frame.start != 0 && frame.start != WindowFrame::kUnboundedPreceding) ||
         (frame.end != 0 && frame.end != WindowFrame::kUnboundedFollowing);
}

/// Evaluates window functions over a finished sorter. Ranks and running aggregates stream; any
/// other function holds one partition at a time, on disk if memory is tight.
std::unique_ptr<BatchSource> windowedRows(const Sorter& sorter, WindowSpec spec);

/// The same over rows that were split by the hash of their PARTITION BY keys. Each part is sorted
/// on its own, in the cache, and then freed.
std::unique_ptr<BatchSource> windowedParts(RowCollector& parts, SortSpec sort, WindowSpec spec,
                                           SpillSpace& spill);

/// The same for a pipeline in which no partition spans two morsels, as after another window. The
/// layout is that of its batches.
std::unique_ptr<Relay> makeMorselWindow(RowLayout layout, SortSpec sort, WindowSpec spec,
                                        SpillSpace& spill);

}  // namespace hqlc
