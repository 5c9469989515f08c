#include "analyzer/optimizer/lowering/lowering.h"

namespace hqlc {
namespace {

void extractKeys(PlanNode& node) {
  Join& join = *node.as<Join>();
  const ColumnSet left = outputSet(*node.inputs[0]);
  const ColumnSet right = outputSet(*node.inputs[1]);
  if (join.markPredicate && join.conditions.empty()) {
    const auto key = asJoinKey(join.markPredicate, left, right);
    if (!key || key->nullSafe) return;
    join.keys = {*key};
    join.nullAware = true;
    join.markPredicate = nullptr;
    return;
  }
  for (const ExprPtr& condition : conjunctsOf(makeAnd(std::exchange(join.conditions, {})))) {
    if (const auto key = asJoinKey(condition, left, right)) {
      join.keys.push_back(*key);
    } else if (!isBooleanLiteral(condition, true)) {
      join.conditions.push_back(condition);
    }
  }
}

}  // namespace

std::optional<JoinKey> asJoinKey(const ExprPtr& condition, const ColumnSet& left,
                                 const ColumnSet& right) {
  const bool nullSafe = isComparison(condition, CompareOp::NullSafeEqual);
  if (!nullSafe && !isComparison(condition, CompareOp::Equal)) return std::nullopt;
  const auto belongsTo = [](const ExprPtr& expr, const ColumnSet& side) {
    return usesAny(*expr, side) && usesOnly(*expr, side);
  };
  const ExprPtr& a = condition->arguments[0];
  const ExprPtr& b = condition->arguments[1];
  if (belongsTo(a, left) && belongsTo(b, right)) return JoinKey{a, b, nullSafe};
  if (belongsTo(b, left) && belongsTo(a, right)) return JoinKey{b, a, nullSafe};
  return std::nullopt;
}

void extractJoinKeys(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    if (node->as<Join>()) extractKeys(*node);
  });
}

}  // namespace hqlc
