#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

enum class EpochUnit : uint8_t { Unknown, Seconds, Milliseconds };

EpochUnit epochUnitOf(const Expr& given, const Context& lint) {
  using enum EpochUnit;
  const Expr& expr = lint.plan.throughAliases(asWritten(given));
  if (expr.kind == ExprKind::Column) {
    const std::optional<TracedColumn> traced = lint.plan.trace(expr.column);
    const bool saysSo = traced && (traced->column->name.ends_with("_ms") ||
                                   traced->column->name.ends_with("_millis"));
    return saysSo ? Milliseconds : Unknown;
  }
  if (expr.kind == ExprKind::Cast)
    return expr.type.isInteger() ? epochUnitOf(*expr.arguments[0], lint) : Unknown;
  const std::string_view name = functionOf(expr);
  if (isAnyOf(name, {"unix_timestamp", "to_unix_timestamp"})) return Seconds;
  if (const std::optional<Value> value = lint.constant(expr)) {
    const long double number = numberOf(*value).value_or(0);
    return number >= 1e11L                               ? Milliseconds
           : number >= 1e8L && value->type().isInteger() ? Seconds
                                                         : Unknown;
  }
  for (size_t i = 0; i < 2 && isAnyOf(name, {"*", "+", "-"}); ++i) {
    const std::optional<Value> value = lint.constant(*expr.arguments[1 - i]);
    if (!value || !value->type().isInteger()) continue;
    const EpochUnit unit = epochUnitOf(*expr.arguments[i], lint);
    return name != "*"                                   ? unit
           : unit == Seconds && value->integer() == 1000 ? Milliseconds
                                                         : Unknown;
  }
  return Unknown;
}

void checkEpochArgument(const Expr& argument, EpochUnit wrong, Context& lint) {
  if (epochUnitOf(argument, lint) != wrong) return;
  const bool isSeconds = wrong == EpochUnit::Seconds;
  const bool isOperation = isAnyOf(functionOf(asWritten(argument)), {"+", "-"});
  lint.report(argument.span, "this is in {}, but is read as {}",
              isSeconds ? "seconds" : "milliseconds", isSeconds ? "milliseconds" : "seconds")
      .withFix(Safety::Unsafe, isSeconds ? "multiply it by 1000" : "divide it by 1000",
               {insertBefore(argument.span, isOperation ? "(" : ""),
                insertAfter(argument.span, fmt::format("{}{}", isOperation ? ")" : "",
                                                       isSeconds ? " * 1000L" : " DIV 1000"))});
}

void checkEpochUnit(Context& lint) {
  for (const Expr* expr : lint.exprs) {
    if (expr->arguments.empty()) continue;
    const std::string_view name = functionOf(*expr);
    const bool castsAsMilliseconds =
        expr->kind == ExprKind::Cast && !expr->implicit && expr->type.is(TypeKind::Timestamp) &&
        !lint.settings.flag("hive.int.timestamp.conversion.in.seconds");
    if (name == "from_unixtime")
      checkEpochArgument(*expr->arguments[0], EpochUnit::Milliseconds, lint);
    if (castsAsMilliseconds || name.ends_with("_utc_timestamp"))
      checkEpochArgument(*expr->arguments[0], EpochUnit::Seconds, lint);
  }
}

}  // namespace

extern const Rule kEpochUnit{
    .name = "epoch-unit",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "Milliseconds are given where seconds are read, or the reverse.",
    .why =
        "`from_unixtime` reads seconds. `from_utc_timestamp`, `to_utc_timestamp` and a cast to "
        "TIMESTAMP read a whole number as milliseconds. The result is far in the future, or in "
        "January 1970.",
    .bad = "SELECT from_unixtime(at_ms) FROM clicks;",
    .good = "SELECT from_unixtime(at_ms DIV 1000) FROM clicks;",
    .fix = "Unsafe fix: scales the value by 1000.",
    .check = checkEpochUnit,
};

}  // namespace hqlc::lint
