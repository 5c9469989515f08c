#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"

// `CAST(x AS BIGINT) < 5L` becomes `x < 5`, which a scan can test against statistics. That is
// sound if the cast keeps every value apart and in order, and the literal is the cast of some x.
namespace hqlc {
namespace {

constexpr int kDigitsOfDouble = 15;

/// The digits before the point of an integer or decimal type.
int wholeDigits(const Type& type) {
  switch (type.kind()) {
    case TypeKind::TinyInt: return 3;
    case TypeKind::SmallInt: return 5;
    case TypeKind::Int: return 10;
    case TypeKind::BigInt: return 19;
    default: return type.precision() - type.scale();
  }
}

bool keepsValuesAndOrder(const Type& from, const Type& to) {
  if (from.isText()) return to.is(TypeKind::String);
  if (from.is(TypeKind::Date)) return to.is(TypeKind::Timestamp);
  if (from.is(TypeKind::Float)) return to.is(TypeKind::Double);
  if (!from.isInteger() && !from.is(TypeKind::Decimal)) return false;
  if (to.isInteger()) return from.isInteger() && from.kind() <= to.kind();
  if (to.is(TypeKind::Double)) return wholeDigits(from) + from.scale() <= kDigitsOfDouble;
  return to.is(TypeKind::Decimal) && wholeDigits(from) <= wholeDigits(to) &&
         from.scale() <= to.scale();
}

ExprPtr narrowed(const ExprPtr& literal, const Type& type, Workspace& workspace) {
  const std::optional<Value> narrow = tryEvaluate(makeCast(literal, type), workspace);
  if (!narrow) return nullptr;
  const ExprPtr result = makeLiteral(*narrow, literal->span);
  return tryEvaluate(makeCast(result, literal->type), workspace) == literal->value ? result
                                                                                   : nullptr;
}

}  // namespace

ExprPtr unwrapCasts(const ExprPtr& expr, Workspace& workspace) {
  if (expr->kind != ExprKind::Compare && expr->kind != ExprKind::InList) return expr;
  const Expr& cast = *expr->arguments[0];
  if (cast.kind != ExprKind::Cast) return expr;
  const ExprPtr& input = cast.arguments[0];
  if (!keepsValuesAndOrder(input->type, cast.type)) return expr;
  if (!std::all_of(expr->arguments.begin() + 1, expr->arguments.end(), isLiteral)) return expr;
  ExprList arguments{input};
  for (size_t i = 1; i < expr->arguments.size(); ++i) {
    arguments.push_back(narrowed(expr->arguments[i], input->type, workspace));
    if (!arguments.back()) return expr;
  }
  return withArguments(*expr, std::move(arguments));
}

}  // namespace hqlc
