#include <algorithm>

#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

bool isPredicate(const Expr& expr) {
  using enum ExprKind;
  // `count(x > 1 OR NULL)` is an idiom for counting the true ones.
  if (expr.kind == And || expr.kind == Or)
    return std::none_of(expr.arguments.begin(), expr.arguments.end(),
                        [](const ExprPtr& term) { return isNullConstant(*term); });
  return expr.kind == Compare || expr.kind == Not || expr.kind == IsNull || expr.kind == InList ||
         isAnyOf(functionOf(expr), {"like", "rlike"});
}

/// The values that a CASE can give, through the CASEs in it. The last is the ELSE.
void addOutcomes(const Expr& expr, std::vector<const Expr*>& outcomes) {
  const Expr& value = asWritten(expr);
  if (value.kind != ExprKind::Case) return outcomes.push_back(&value);
  for (size_t i = 1; i < value.arguments.size(); i += 2) addOutcomes(*value.arguments[i], outcomes);
  addOutcomes(*value.arguments.back(), outcomes);
}

void checkCountCall(const auto& call, Context& lint) {
  if (functionOf(call.function) != "count" || call.arguments.size() != 1) return;
  const Expr& argument = asWritten(*call.arguments[0]);
  if (isPredicate(argument) && !call.distinct) {
    lint.report(argument.span, "count counts the rows where this is false too")
        .withFix(Safety::Unsafe, "count only the true ones",
                 {insertBefore(argument.span, "if("), insertAfter(argument.span, ", 1, NULL)")});
  }
  if (argument.kind != ExprKind::Case) return;
  std::vector<const Expr*> outcomes;
  addOutcomes(argument, outcomes);
  const Expr& otherwise = *outcomes.back();
  if (!lint.constant(otherwise) ||
      std::any_of(outcomes.begin(), outcomes.end(),
                  [](const Expr* each) { return isNullConstant(*each); }))
    return;
  if (call.distinct && std::all_of(outcomes.begin(), outcomes.end(),
                                   [](const Expr* each) { return isConstant(*each); }))
    return;
  lint.report(otherwise.span, "count counts this value too, since it is not NULL")
      .withFix(Safety::Unsafe, "write NULL", {{otherwise.span, "NULL"}});
}

void checkCountNeverNull(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    if (const auto* aggregate = node->as<Aggregate>()) {
      for (const AggregateCall& call : aggregate->calls) checkCountCall(call, lint);
    } else if (const auto* window = node->as<Window>()) {
      for (const WindowCall& call : window->calls) checkCountCall(call, lint);
    }
  }
}

}  // namespace

extern const Rule kCountNeverNull{
    .name = "count-never-null",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "`count` is given a condition, or an IF or CASE that is never NULL.",
    .why = "`count` skips only NULL. It counts FALSE and 0 too, so this counts every row.",
    .bad = "SELECT count(if(city = 'Lyon', 1, 0)) FROM customers;",
    .good = "SELECT count(if(city = 'Lyon', 1, NULL)) FROM customers;",
    .fix = "Unsafe fix: makes the other rows NULL.",
    .check = checkCountNeverNull,
};

}  // namespace hqlc::lint
