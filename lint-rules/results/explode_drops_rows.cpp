#include <algorithm>

#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// Whether some WHERE shows that the author wants only the rows that have elements.
bool isFilteredAnyway(const PlanNode& view, const PlanIndex& plan) {
  const Expr& input = asWritten(*view.as<Generate>()->arguments[0]);
  const auto tells = [&](const Expr& part) {
    if (part.kind == ExprKind::Column)
      return plan.makerOf(plan.originOf(part.column)).node == &view;
    return functionOf(part) == "size" && !part.arguments.empty() &&
           saysTheSame(*part.arguments[0], input, plan);
  };
  return std::any_of(plan.nodes().begin(), plan.nodes().end(), [&](const PlanNode* node) {
    return node->as<Filter>() && anyExpr(*node->as<Filter>()->predicate, tells);
  });
}

void checkExplodeDropsRows(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    const auto* generate = node->as<Generate>();
    if (generate == nullptr || !generate->isLateralView || generate->outer ||
        generate->arguments.size() != 1 ||
        !isAnyOf(functionOf(generate->function), {"explode", "posexplode", "inline"}))
      continue;
    const Expr& input = lint.plan.throughAliases(asWritten(*generate->arguments[0]));
    if (input.type.is(TypeKind::Opaque) || isAnyOf(functionOf(input), {"array", "map"}) ||
        isConstant(input) || isFilteredAnyway(*node, lint.plan))
      continue;
    for (const ast::LateralView* view : lint.written.lateralViews) {
      if (view->span != node->span) continue;
      lint.report(view->span, "rows with nothing to explode are dropped here")
          .withFix(Safety::Unsafe, "to keep them, write LATERAL VIEW OUTER",
                   {insertAfter(view->keywords, " OUTER")});
    }
  }
}

}  // namespace

extern const Rule kExplodeDropsRows{
    .name = "explode-drops-rows",
    .severity = Severity::Note,
    .summary = "LATERAL VIEW without OUTER drops the rows whose array or map is empty or NULL.",
    .why = "Those rows vanish from counts and sums without a trace.",
    .bad = "SELECT name, email FROM customers LATERAL VIEW explode(emails) e AS email;",
    .good = "SELECT name, email FROM customers LATERAL VIEW OUTER explode(emails) e AS email;",
    .fix = "Unsafe fix: adds OUTER.",
    .check = checkExplodeDropsRows,
};

}  // namespace hqlc::lint
