#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

bool isIntegerBetween(const ast::Expr& expr, int low, int high) {
  const auto* literal = expr.as<ast::Literal>();
  if (literal == nullptr || literal->kind != ast::LiteralKind::Integer || expr.parenthesized)
    return false;
  const int64_t value = toInteger(literal->text).value_or(0);
  return value >= low && value <= high;
}

void checkUnquotedDate(Context& lint) {
  for (const ast::Expr* expr : lint.written.exprs) {
    const auto* outer = expr->as<ast::Operation>();
    if (outer == nullptr ||
        (outer->op != ast::Operator::Subtract && outer->op != ast::Operator::Divide))
      continue;
    const auto* inner = outer->operands[0]->as<ast::Operation>();
    if (inner == nullptr || inner->op != outer->op || outer->operands[0]->parenthesized) continue;
    const ast::Expr& year = *inner->operands[0];
    const ast::Expr& day = *outer->operands[1];
    if (!isIntegerBetween(year, 1900, 2999) || !isIntegerBetween(*inner->operands[1], 1, 12) ||
        !isIntegerBetween(day, 1, 31))
      continue;
    const Span date = year.span.to(day.span);
    lint.report(date, "this is a {}, not a date",
                outer->op == ast::Operator::Divide ? "division" : "subtraction")
        .withFix(Safety::Unsafe, "put it in quotes",
                 {insertBefore(date, "'"), insertAfter(date, "'")});
  }
}

}  // namespace

extern const Rule kUnquotedDate{
    .name = "unquoted-date",
    .severity = Severity::Error,
    .duringRun = true,
    .summary = "A date is written without quotes.",
    .why =
        "It is arithmetic: 2025-03-01 is the number 2021. A variable that holds a date needs "
        "quotes too.",
    .bad = "SELECT id FROM sales WHERE day = 2025-03-01;",
    .good = "SELECT id FROM sales WHERE day = '2025-03-01';",
    .fix = "Unsafe fix: adds the quotes.",
    .check = checkUnquotedDate,
};

}  // namespace hqlc::lint
