#pragma once

#include <vector>

#include "analyzer/plan/expr.h"

namespace hqlc {

/// Sorted ids rather than bits, so that its size does not grow with the statement's.
class ColumnSet {
 public:
  ColumnSet() = default;
  explicit ColumnSet(std::vector<ColumnId> ids);

  bool empty() const { return ids_.empty(); }
  size_t size() const { return ids_.size(); }
  auto begin() const { return ids_.begin(); }
  auto end() const { return ids_.end(); }
  const std::vector<ColumnId>& ids() const { return ids_; }

  bool contains(ColumnId id) const;
  bool containsAll(const ColumnSet& other) const;
  bool overlaps(const ColumnSet& other) const;
  void add(const ColumnSet& other);
  ColumnSet intersection(const ColumnSet& other) const;

 private:
  std::vector<ColumnId> ids_;
};

}  // namespace hqlc
