#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"

// Identities that hold in three-valued logic.
namespace hqlc {
namespace {

ExprPtr makeTruth(bool truth) { return makeLiteral(Value::ofBoolean(truth)); }

ExprPtr simplifyChain(const ExprPtr& expr) {
  const bool decisive = expr->kind == ExprKind::Or;
  ExprSet terms;
  for (const ExprPtr& term : expr->arguments) {
    if (isBooleanLiteral(term, decisive)) return term;
    if (term->kind == expr->kind) {
      for (const ExprPtr& inner : term->arguments) terms.add(inner);
    } else if (!isBooleanLiteral(term, !decisive)) {
      terms.add(term);
    }
  }
  if (terms.list() == expr->arguments) return expr;
  return decisive ? makeOr(terms.list(), expr->span) : makeAnd(terms.list(), expr->span);
}

/// NaN is neither less than a number nor at least that number.
std::optional<CompareOp> opposite(const Expr& comparison) {
  using enum CompareOp;
  const Type& type = comparison.arguments[0]->type;
  if (type.isFloating() || type.isNested()) return std::nullopt;
  switch (comparison.compare) {
    case Equal: return NotEqual;
    case NotEqual: return Equal;
    case Less: return GreaterEqual;
    case LessEqual: return Greater;
    case Greater: return LessEqual;
    case GreaterEqual: return Less;
    default: return std::nullopt;
  }
}

ExprPtr simplifyNot(const ExprPtr& expr) {
  const ExprPtr& input = expr->arguments[0];
  if (isLiteral(input))
    return isNullLiteral(input) ? input : makeTruth(input->value.integer() == 0);
  if (input->kind == ExprKind::Not) return input->arguments[0];
  if (input->kind == ExprKind::And || input->kind == ExprKind::Or) {
    ExprList terms;
    for (const ExprPtr& term : input->arguments) terms.push_back(makeNot(term));
    return input->kind == ExprKind::And ? makeOr(std::move(terms)) : makeAnd(std::move(terms));
  }
  const auto op = input->kind == ExprKind::Compare ? opposite(*input) : std::nullopt;
  return op ? makeCompare(*op, input->arguments[0], input->arguments[1], expr->span) : expr;
}

/// Literals go on the right, where the other rewrites and the scans look for them.
ExprPtr simplifyComparison(const ExprPtr& expr) {
  const ExprPtr& left = expr->arguments[0];
  const ExprPtr& right = expr->arguments[1];
  if (isLiteral(left) && !isLiteral(right)) {
    return makeCompare(mirrored(expr->compare), right, left, expr->span);
  }
  if (expr->compare == CompareOp::NullSafeEqual && isNullLiteral(right)) return makeIsNull(left);
  return expr->compare == CompareOp::Equal && isBooleanLiteral(right, true) ? left : expr;
}

ExprPtr simplifyCase(const ExprPtr& expr) {
  const ExprList& parts = expr->arguments;
  ExprList kept;
  size_t next = 0;
  for (; next + 1 < parts.size() && !isBooleanLiteral(parts[next], true); next += 2) {
    if (!isLiteral(parts[next])) append(kept, {parts[next], parts[next + 1]});
  }
  kept.push_back(parts[std::min(next + 1, parts.size() - 1)]);
  if (kept.size() == 1) return kept[0];
  return kept.size() == parts.size() ? expr : withArguments(*expr, std::move(kept));
}

ExprPtr simplifyCoalesce(const ExprPtr& expr) {
  ExprList kept;
  for (const ExprPtr& argument : expr->arguments) {
    if (isNullLiteral(argument)) continue;
    kept.push_back(argument);
    if (isLiteral(argument)) break;
  }
  if (kept.size() <= 1) return kept.empty() ? makeNull(expr->type) : kept[0];
  return kept.size() == expr->arguments.size() ? expr : withArguments(*expr, std::move(kept));
}

}  // namespace

ExprPtr simplifyLogic(const ExprPtr& expr, Workspace&) {
  const ExprList& arguments = expr->arguments;
  switch (expr->kind) {
    case ExprKind::And:
    case ExprKind::Or: return simplifyChain(expr);
    case ExprKind::Not: return simplifyNot(expr);
    case ExprKind::IsNull:
      return isLiteral(arguments[0]) ? makeTruth(isNullLiteral(arguments[0])) : expr;
    case ExprKind::Compare: return simplifyComparison(expr);
    case ExprKind::InList:
      return arguments.size() == 2 ? makeCompare(CompareOp::Equal, arguments[0], arguments[1])
                                   : expr;
    case ExprKind::Case: return simplifyCase(expr);
    case ExprKind::Coalesce: return simplifyCoalesce(expr);
    default: return expr;
  }
}

}  // namespace hqlc
