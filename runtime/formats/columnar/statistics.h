#pragma once

#include <vector>

#include "runtime/formats/file_format.h"

// Deciding from a file's statistics which rows need not be read.
namespace hqlc {

/// What statistics promise of some rows of a column. A NULL end is unknown.
struct ColumnBounds {
  bool mayHaveNulls = true;
  bool mayHaveValues = true;
  Value minimum;
  Value maximum;
};

bool mayMatch(const ColumnRange& range, const ColumnBounds& bounds);
/// Makes `total` cover the rows of `part` too.
void widen(ColumnBounds& total, const ColumnBounds& part);
/// Leaves out the ends of strings, which writers may shorten.
ColumnSummary summaryOf(const ColumnBounds& bounds, std::optional<double> distinctValues);

struct RowRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};
/// Ascending and apart.
using RowRanges = std::vector<RowRange>;

/// The rows must follow those already there.
void append(RowRanges& ranges, RowRange rows);
RowRanges intersect(const RowRanges& left, const RowRanges& right);

}  // namespace hqlc
