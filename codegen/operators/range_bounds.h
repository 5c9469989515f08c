#pragma once

#include "analyzer/plan/plan.h"

namespace hqlc {

/// Two conditions of a join that a RangeIndex can serve: a matching right row's `low` is at most
/// the left row's `ceiling`, and its `high` at least the left row's `floor`.
struct RangeBounds {
  ExprPtr low;
  ExprPtr ceiling;
  ExprPtr high;
  ExprPtr floor;
};

/// Only for a join without keys.
std::optional<RangeBounds> findRangeBounds(const PlanNode& joinNode);

}  // namespace hqlc
