#include "runtime/exec/range_index.h"

#include <algorithm>

#include "common/values/value.h"

namespace hqlc {

RangeIndex::RangeIndex(const RowLayout& layout, size_t low, size_t high,
                       const std::vector<KeySet::Page>& pages)
    : lowType_(layout.type(low)), highType_(layout.type(high)) {
  size_t count = 0;
  for (const KeySet::Page& page : pages) count += page.count;
  block_ = Block(count * sizeof(Entry));
  count = 0;
  for (const KeySet::Page& page : pages) {
    for (char* row = page.rows; row < page.rows + page.count * layout.width();
         row += layout.width()) {
      const Entry entry{layout.get(row, low), layout.get(row, high), row};
      if (!entry.low.isNull && !entry.reach.isNull) block_.as<Entry>()[count++] = entry;
    }
  }
  entries_ = {block_.as<Entry>(), count};
  std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
    return compareValues(lowType_, a.low, b.low) < 0;
  });
  for (size_t index = 0; index < count; ++index) {
    Entry& entry = entries_[index];
    if (index > 0 && compareValues(highType_, entry.reach, entries_[index - 1].reach) < 0)
      entry.reach = entries_[index - 1].reach;
    *reinterpret_cast<char**>(entry.row) = index + 1 < count ? entries_[index + 1].row : nullptr;
  }
}

const char* RangeIndex::find(const RangeIndex* index, Search* search) {
  if (search->floor.isNull || search->ceiling.isNull) return nullptr;
  const std::span<Entry> entries = index->entries_;
  const auto first = std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) {
    return compareValues(index->highType_, entry.reach, search->floor) < 0;
  });
  const auto startsInTime = [&](const Entry& entry) {
    return compareValues(index->lowType_, entry.low, search->ceiling) <= 0;
  };
  // The stretch is usually short, so its end is sought in widening steps.
  ptrdiff_t step = 1;
  while (step < entries.end() - first && startsInTime(first[step - 1])) step *= 2;
  const auto end = std::partition_point(
      first + step / 2, first + std::min(step, entries.end() - first), startsInTime);
  search->end = end == entries.end() ? nullptr : end->row;
  return first == end ? nullptr : first->row;
}

}  // namespace hqlc
