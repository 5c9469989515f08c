#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

void checkNullComparison(Context& lint) {
  for (const Expr* expr : lint.exprs) {
    if (expr->kind != ExprKind::Compare || expr->compare == CompareOp::NullSafeEqual) continue;
    const bool isOnRight = isNullConstant(*expr->arguments[1]);
    if ((!isOnRight && !isNullConstant(*expr->arguments[0])) ||
        toLower(expr->span.text()).starts_with("nullif"))
      continue;
    const Span other = asWritten(*expr->arguments[isOnRight ? 0 : 1]).span;
    const bool isCase = !expr->span.contains(other);
    Diagnostic& finding =
        lint.report(expr->span, "{}",
                    isCase ? "WHEN NULL never matches" : "a comparison with NULL is never true");
    const std::string test = fmt::format("{} IS {}NULL", other.text(),
                                         expr->compare == CompareOp::NotEqual ? "NOT " : "");
    finding.withHelp(fmt::format("write {}{}", isCase ? "CASE WHEN " : "", test));
    if (isCase || expr->compare > CompareOp::NotEqual) continue;
    finding.withFix(Safety::Unsafe, finding.help,
                    {{expr->span, expr->span.text().starts_with('(') ? "(" + test + ")" : test}});
  }
}

}  // namespace

extern const Rule kNullComparison{
    .name = "null-comparison",
    .severity = Severity::Error,
    .duringRun = true,
    .summary = "A value is compared with NULL.",
    .why =
        "The result is NULL, never true, whatever the value; `CASE x WHEN NULL` never matches "
        "either.",
    .bad = "SELECT name FROM customers WHERE city = NULL;",
    .good = "SELECT name FROM customers WHERE city IS NULL;",
    .fix = "Unsafe fix: writes IS NULL or IS NOT NULL.",
    .check = checkNullComparison,
};

}  // namespace hqlc::lint
