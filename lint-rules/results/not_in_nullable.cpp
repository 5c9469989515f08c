#include <algorithm>

#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/joins.h"
#include "lint-rules/support/nulls.h"

namespace hqlc::lint {
namespace {

/// Adds `output IS NOT NULL` to the subquery that the test holds, if that is a plain one.
void suggestDroppingNulls(const Expr& test, const Context& lint, Diagnostic& finding) {
  const auto select =
      std::find_if(lint.written.selects.begin(), lint.written.selects.end(),
                   [&](const ast::Select* each) { return test.span.contains(each->span); });
  if (select == lint.written.selects.end() || !(*select)->from) return;
  const ast::Expr& output = *(*select)->items.items[0].expr;
  if (!output.as<ast::ColumnRef>() || test.subquery->plan->as<SetOperation>() || (*select)->groupBy)
    return;
  finding.withFix(Safety::Unsafe, finding.help,
                  addToWhere(**select, fmt::format("{} IS NOT NULL", output.span.text())));
}

void checkNegatedIn(const Expr& test, Context& lint) {
  if (test.kind == ExprKind::InList) {
    for (size_t i = 1; i < test.arguments.size(); ++i) {
      if (!isNullConstant(*test.arguments[i])) continue;
      lint.report(test.arguments[i]->span, "with NULL in the list, NOT IN is never true")
          .withHelp("remove it: NOT IN already drops the rows that are NULL");
    }
  } else if (test.kind == ExprKind::InSubquery) {
    const ExprPtr output = lint.bound.columns.reference(test.subquery->outputs[0]);
    if (nullsOf(*output, *test.subquery->plan, lint.plan) != Nulls::Possible) return;
    suggestDroppingNulls(
        test, lint,
        lint.report(test.span, "one NULL from this subquery makes NOT IN true for no row")
            .withHelp("keep NULLs out of the subquery, or use NOT EXISTS"));
  }
}

void findNegatedIns(const Expr& expr, bool isNegated, Context& lint) {
  if (isNegated) checkNegatedIn(expr, lint);
  const bool passesOn = isNegated && (expr.kind == ExprKind::And || expr.kind == ExprKind::Or);
  for (const ExprPtr& argument : expr.arguments)
    findNegatedIns(*argument, expr.kind == ExprKind::Not ? !isNegated : passesOn, lint);
}

void checkNotInNullable(Context& lint) {
  for (const Expr* expr : lint.roots) findNegatedIns(*expr, false, lint);
}

}  // namespace

extern const Rule kNotInNullable{
    .name = "not-in-nullable",
    .severity = Severity::Warning,
    .summary = "NOT IN tests against values that may include NULL.",
    .why = "With one NULL among them NOT IN is never true, so the result is empty.",
    .bad = "SELECT name FROM customers c WHERE c.name NOT IN (SELECT visitor FROM clicks);",
    .good =
        "SELECT name FROM customers c\n"
        "WHERE NOT EXISTS (SELECT 1 FROM clicks k WHERE k.visitor = c.name);",
    .fix = "Unsafe fix: adds IS NOT NULL to the subquery.",
    .check = checkNotInNullable,
};

}  // namespace hqlc::lint
