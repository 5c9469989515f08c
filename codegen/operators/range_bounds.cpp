#include "codegen/operators/range_bounds.h"

#include <tuple>

#include "codegen/operators/demand.h"

namespace hqlc {

std::optional<RangeBounds> findRangeBounds(const PlanNode& joinNode) {
  const Join& join = *joinNode.as<Join>();
  if (!join.keys.empty() || join.conditions.size() < 2) return std::nullopt;
  const std::vector<ColumnId> rightOutputs = outputsOf(*joinNode.inputs[1]);
  const ColumnSet right(rightOutputs.begin(), rightOutputs.end());
  const auto isOn = [&](const ExprPtr& expr, bool wantsRight) {
    const auto isElsewhere = [&](const Expr& each) {
      return each.kind == ExprKind::Column && right.contains(each.column) != wantsRight;
    };
    return isDeterministic(*expr) && !isConstant(*expr) && !anyExpr(*expr, isElsewhere);
  };
  RangeBounds bounds;
  for (const ExprPtr& condition : join.conditions) {
    using enum CompareOp;
    const CompareOp op = condition->compare;
    if (condition->kind != ExprKind::Compare || op == Equal || op == NotEqual ||
        op == NullSafeEqual)
      continue;
    const bool isAscending = op == Less || op == LessEqual;
    const ExprPtr& smaller = condition->arguments[isAscending ? 0 : 1];
    const ExprPtr& larger = condition->arguments[isAscending ? 1 : 0];
    if (isOn(smaller, true) && isOn(larger, false))
      std::tie(bounds.low, bounds.ceiling) = std::tie(smaller, larger);
    if (isOn(larger, true) && isOn(smaller, false))
      std::tie(bounds.high, bounds.floor) = std::tie(larger, smaller);
  }
  return bounds.low && bounds.high ? std::optional(bounds) : std::nullopt;
}

}  // namespace hqlc
