#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

void checkLossyPair(const Expr& first, const Expr& second, Span span, Context& lint) {
  const bool isFirstBig = asWritten(first).type.is(TypeKind::BigInt);
  const Expr& bigint = asWritten(isFirstBig ? first : second);
  const Expr& other = asWritten(isFirstBig ? second : first);
  if (!bigint.type.is(TypeKind::BigInt) ||
      (!other.type.isText() && !other.type.is(TypeKind::Double)))
    return;
  if (isConstant(lint.plan.throughAliases(bigint)) || isConstant(lint.plan.throughAliases(other)))
    return;
  Diagnostic& finding = lint.report(
      span, "bigint and {} are compared as doubles, so long numbers that differ may be equal",
      other.type);
  finding.withHelp("cast one side to the type of the other");
  const Span cast = other.type.isText() ? bigint.span : other.span;
  if (!span.contains(cast) || span == cast) return;
  finding.withFix(Safety::Unsafe, finding.help,
                  {insertBefore(cast, "CAST("),
                   insertAfter(cast, other.type.isText() ? " AS STRING)" : " AS BIGINT)")});
}

void checkLossyComparison(Context& lint) {
  for (const Expr* expr : lint.exprs) {
    if (isEquality(*expr) || expr->kind == ExprKind::InList) {
      for (size_t i = 1; i < expr->arguments.size(); ++i)
        checkLossyPair(*expr->arguments[0], *expr->arguments[i], expr->span, lint);
    } else if (expr->kind == ExprKind::InSubquery) {
      const ExprPtr output = lint.bound.columns.reference(expr->subquery->outputs[0], expr->span);
      const Expr* converted = lint.plan.definitionOf(output->column);
      checkLossyPair(*expr->arguments[0], converted && converted->implicit ? *converted : *output,
                     expr->span, lint);
    }
  }
}

}  // namespace

extern const Rule kLossyComparison{
    .name = "lossy-comparison",
    .severity = Severity::Warning,
    .summary = "A BIGINT is tested for equality with a string or a DOUBLE.",
    .why = "Both become doubles, which keep about 16 digits, so long ids that differ are equal.",
    .bad = "SELECT c.name FROM customers c JOIN clicks k ON k.visitor = c.id;",
    .good = "SELECT c.name FROM customers c JOIN clicks k ON k.visitor = CAST(c.id AS STRING);",
    .fix = "Unsafe fix: casts one side.",
    .check = checkLossyComparison,
};

}  // namespace hqlc::lint
