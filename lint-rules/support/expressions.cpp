#include "lint-rules/support/expressions.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::lint {

const Expr& asWritten(const Expr& expr) {
  return expr.kind == ExprKind::Cast && expr.implicit ? asWritten(*expr.arguments[0]) : expr;
}

std::string_view functionOf(const FunctionPtr& function) {
  return function && function->definition != nullptr ? function->definition->name : "";
}

std::string_view functionOf(const Expr& expr) {
  return expr.kind == ExprKind::Call ? functionOf(expr.function) : "";
}

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool isNullConstant(const Expr& expr) {
  if (expr.kind == ExprKind::Cast) return isNullConstant(*expr.arguments[0]);
  return expr.kind == ExprKind::Literal && expr.value.isNull();
}

bool isUnsetValue(const Expr& expr) {
  return expr.kind == ExprKind::Opaque && expr.arguments.empty() &&
         expr.span.text().find_first_of("'\"${") == 0;
}

bool isEquality(const Expr& expr) {
  return expr.kind == ExprKind::Compare &&
         (expr.compare == CompareOp::Equal || expr.compare == CompareOp::NullSafeEqual);
}

std::vector<ColumnId> columnsIn(const Expr& expr) {
  std::vector<ColumnId> columns;
  forEachColumn(expr, [&](ColumnId column) { columns.push_back(column); });
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

bool saysTheSame(const Expr& first, const Expr& second, const PlanIndex& plan) {
  const Expr& a = plan.throughAliases(first);
  const Expr& b = plan.throughAliases(second);
  if (a.kind != b.kind || a.compare != b.compare || a.subquery != b.subquery) return false;
  if (a.kind == ExprKind::Column) return plan.originOf(a.column) == plan.originOf(b.column);
  if (a.kind == ExprKind::Literal) return a.value == b.value;
  if (a.kind == ExprKind::Opaque) return a.span.text() == b.span.text();
  const auto same = [&](const ExprPtr& x, const ExprPtr& y) { return saysTheSame(*x, *y, plan); };
  const auto& others = b.arguments;
  if (a.type != b.type || functionOf(a) != functionOf(b) || a.arguments.size() != others.size())
    return false;
  return std::equal(a.arguments.begin(), a.arguments.end(), others.begin(), same) ||
         (isEquality(a) &&
          std::equal(a.arguments.begin(), a.arguments.end(), others.rbegin(), same));
}

std::optional<long double> numberOf(const Value& value) {
  if (!value.type().isNumeric() && !value.type().isText()) return std::nullopt;
  const std::string text(trim(toText(value)));
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

bool fitsInteger(long double number, const Type& type) {
  const int bits = 8 << (static_cast<int>(type.kind()) - static_cast<int>(TypeKind::TinyInt));
  const long double limit = std::ldexp(1.0L, bits - 1);
  return std::trunc(number) >= -limit && number < limit;
}

}  // namespace hqlc::lint
