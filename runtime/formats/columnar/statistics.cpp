#include "runtime/formats/columnar/statistics.h"

#include <algorithm>

namespace hqlc {
namespace {

/// False also where either is unknown, or the two cannot be compared as they are.
bool isBelow(const Value& a, const Value& b) {
  if (a.isNull() || b.isNull() || a.type() != b.type()) return false;
  return compareValues(a.type(), a.datum(), b.datum()) < 0;
}

}  // namespace

bool mayMatch(const ColumnRange& range, const ColumnBounds& bounds) {
  return bounds.mayHaveValues && !isBelow(range.maximum, bounds.minimum) &&
         !isBelow(bounds.maximum, range.minimum);
}

void widen(ColumnBounds& total, const ColumnBounds& part) {
  total.mayHaveNulls |= part.mayHaveNulls;
  if (!part.mayHaveValues) return;
  const bool isFirst = !std::exchange(total.mayHaveValues, true);
  if (isFirst || part.minimum.isNull() || isBelow(part.minimum, total.minimum))
    total.minimum = part.minimum;
  if (isFirst || part.maximum.isNull() || isBelow(total.maximum, part.maximum))
    total.maximum = part.maximum;
}

ColumnSummary summaryOf(const ColumnBounds& bounds, std::optional<double> distinctValues) {
  const auto end = [](const Value& value) {
    return value.type().physical() == Physical::Bytes ? Value() : value;
  };
  return {bounds.mayHaveNulls, end(bounds.minimum), end(bounds.maximum), distinctValues};
}

void append(RowRanges& ranges, RowRange rows) {
  if (rows.begin >= rows.end) return;
  if (!ranges.empty() && ranges.back().end == rows.begin) {
    ranges.back().end = rows.end;
  } else {
    ranges.push_back(rows);
  }
}

RowRanges intersect(const RowRanges& left, const RowRanges& right) {
  RowRanges both;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    append(both, {std::max(a->begin, b->begin), std::min(a->end, b->end)});
    ++(a->end < b->end ? a : b);
  }
  return both;
}

}  // namespace hqlc
