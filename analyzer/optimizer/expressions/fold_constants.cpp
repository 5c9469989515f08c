#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"
#include "common/diagnostic.h"

namespace hqlc {

std::optional<Value> tryEvaluate(const ExprPtr& constant, Workspace& workspace) {
  try {
    return workspace.constants.evaluate(constant);
  } catch (const Error&) {
    return std::nullopt;  // It fails the statement only if a row reaches it.
  }
}

ExprPtr foldConstants(const ExprPtr& expr, Workspace& workspace) {
  const auto first = expr->arguments.begin();
  if (std::any_of(first, first + nullPropagatingArguments(*expr), isNullLiteral)) {
    return isDeterministic(*expr) ? makeNull(expr->type) : expr;
  }
  if (!std::all_of(first, expr->arguments.end(), isLiteral) || !isConstant(*expr)) return expr;
  const std::optional<Value> value = tryEvaluate(expr, workspace);
  return value ? makeLiteral(Value(expr->type, value->datum()), expr->span) : expr;
}

}  // namespace hqlc
