#include <cmath>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

std::optional<long double> exactValueOf(const Expr& expr, Context& lint);

void reportWrapped(const Expr& expr, long double exact, Context& lint) {
  Diagnostic& finding =
      lint.report(expr.span, "{:.0f} does not fit {}", exact, toUpper(expr.type.toString()));
  if (expr.kind == ExprKind::Cast || expr.type.is(TypeKind::BigInt))
    return void(finding.withHelp("use a wider type"));
  finding.withHelp("make the first number a BIGINT, with the suffix L");
  const Expr* first = &expr;
  while (!first->arguments.empty()) first = first->arguments[0].get();
  if (toInteger(first->span.text()))
    finding.withFix(Safety::Unsafe, finding.help, {insertAfter(first->span, "L")});
}

/// What an operation on integer constants would give if it did not wrap.
std::optional<long double> unwrappedResult(const Expr& expr, Context& lint) {
  std::vector<long double> operands;
  for (const ExprPtr& argument : expr.arguments) {
    if (const auto value = exactValueOf(*argument, lint)) operands.push_back(*value);
  }
  if (!expr.type.isInteger()) return std::nullopt;
  if (expr.kind == ExprKind::Cast && !operands.empty()) return operands[0];
  if (expr.kind == ExprKind::Cast && !expr.implicit && !expr.arguments[0]->type.isInteger()) {
    const std::optional<Value> value = lint.constant(*expr.arguments[0]);
    return value ? numberOf(*value) : std::nullopt;
  }
  if (operands.empty() || operands.size() != expr.arguments.size()) return std::nullopt;
  const std::string_view name = functionOf(expr);
  if (name == "+") return operands[0] + operands[1];
  if (name == "-") return operands[0] - operands[1];
  if (name == "*") return operands[0] * operands[1];
  if (name == "negative") return -operands[0];
  const std::optional<Value> value =
      expr.kind == ExprKind::Call ? lint.constant(expr) : std::nullopt;
  return value ? numberOf(*value) : std::nullopt;
}

/// The value of an integer constant. Reports the innermost operations that wrap, which have none.
std::optional<long double> exactValueOf(const Expr& expr, Context& lint) {
  if (expr.kind == ExprKind::Literal)
    return expr.type.isInteger() && !expr.value.isNull()
               ? std::optional<long double>(static_cast<int64_t>(expr.value.integer()))
               : std::nullopt;
  const std::optional<long double> exact = unwrappedResult(expr, lint);
  if (!exact) return std::nullopt;
  if (fitsInteger(*exact, expr.type)) return std::trunc(*exact);
  if (!expr.implicit) reportWrapped(expr, *exact, lint);
  return std::nullopt;
}

void checkIntegerOverflow(Context& lint) {
  for (const Expr* expr : lint.roots) exactValueOf(*expr, lint);
}

}  // namespace

extern const Rule kIntegerOverflow{
    .name = "integer-overflow",
    .severity = Severity::Error,
    .duringRun = true,
    .summary = "Constant integer arithmetic, or a cast of a constant, does not fit its type.",
    .why =
        "Whole numbers up to 2147483647 are INT, and INT arithmetic wraps around without a word. "
        "The milliseconds in 30 days come out negative.",
    .bad = "SELECT url FROM clicks WHERE at_ms > 365 * 86400 * 1000;",
    .good = "SELECT url FROM clicks WHERE at_ms > 365L * 86400 * 1000;",
    .fix = "Unsafe fix: adds the suffix L.",
    .check = checkIntegerOverflow,
};

}  // namespace hqlc::lint
