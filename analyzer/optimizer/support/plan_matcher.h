#pragma once

#include "analyzer/optimizer/support/plan_tools.h"

namespace hqlc {

/// Finds whether one plan (the host) yields the same rows as another (the guest). On the way it
/// gives the host the columns that only the guest has, which does no harm if they do not match.
class PlanMatcher {
 public:
  enum class ScanFilters : uint8_t { MustAgree, MayDiffer };

  PlanMatcher(ColumnTable& columns, ScanFilters scanFilters)
      : columns_(columns), scanFilters_(scanFilters) {}

  bool match(PlanPtr& host, const PlanNode& guest);

  /// The host's column for each of the guest's.
  Renaming renaming;
  /// For each scan of the host in order, the filters that the guest has in its place.
  std::vector<ExprList> guestFilters;

 private:
  void addAssignments(PlanPtr& host, const Project& guest);
  bool agree(const ExprList& host, ExprList guest) const;
  bool matchOwn(Scan& host, const Scan& guest);
  bool matchOwn(Filter& host, const Filter& guest);
  bool matchOwn(Join& host, const Join& guest);
  bool matchOwn(Aggregate& host, const Aggregate& guest);
  bool matchOwn(SetOperation& host, const SetOperation& guest);
  bool matchOwn(SharedRef& host, const SharedRef& guest);

  ColumnTable& columns_;
  ScanFilters scanFilters_;
};

}  // namespace hqlc
