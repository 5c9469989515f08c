#include "analyzer/optimizer/support/column_set.h"

#include <algorithm>
#include <iterator>

namespace hqlc {

ColumnSet::ColumnSet(std::vector<ColumnId> ids) : ids_(std::move(ids)) {
  std::sort(ids_.begin(), ids_.end());
  ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
}

bool ColumnSet::contains(ColumnId id) const { return std::binary_search(begin(), end(), id); }

bool ColumnSet::containsAll(const ColumnSet& other) const {
  return std::all_of(other.begin(), other.end(), [&](ColumnId id) { return contains(id); });
}

bool ColumnSet::overlaps(const ColumnSet& other) const {
  return std::any_of(other.begin(), other.end(), [&](ColumnId id) { return contains(id); });
}

void ColumnSet::add(const ColumnSet& other) {
  if (containsAll(other)) return;
  std::vector<ColumnId> merged;
  std::set_union(begin(), end(), other.begin(), other.end(), std::back_inserter(merged));
  ids_ = std::move(merged);
}

ColumnSet ColumnSet::intersection(const ColumnSet& other) const {
  ColumnSet common;
  for (const ColumnId id : ids_) {
    if (other.contains(id)) common.ids_.push_back(id);
  }
  return common;
}

}  // namespace hqlc
