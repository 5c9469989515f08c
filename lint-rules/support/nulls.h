#pragma once

#include "analyzer/lineage/plan_index.h"

namespace hqlc::lint {

/// In order of doubt.
enum class Nulls : uint8_t { Never, Unknown, Possible };

/// Whether the expression can be NULL on the rows that `node` yields.
Nulls nullsOf(const Expr& expr, const PlanNode& node, const PlanIndex& plan);

/// Whether the predicate cannot be true when the parts that `isNull` picks are NULL.
bool rejectsNulls(const Expr& predicate, const std::function<bool(const Expr&)>& isNull);

}  // namespace hqlc::lint
