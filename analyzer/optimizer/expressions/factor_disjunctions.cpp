#include "analyzer/optimizer/expressions/simplify.h"

namespace hqlc {

// `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`, so that `a` can be pushed down or joined on.
ExprPtr factorDisjunction(const ExprPtr& expr, Workspace&) {
  if (expr->kind != ExprKind::Or) return expr;
  ExprList common = conjunctsOf(expr->arguments[0]);
  for (size_t i = 1; i < expr->arguments.size() && !common.empty(); ++i) {
    const ExprSet terms(conjunctsOf(expr->arguments[i]));
    extractIf(common, [&](const ExprPtr& term) { return !terms.contains(*term); });
  }
  if (common.empty()) return expr;
  const ExprSet factors(common);
  ExprList rests;
  for (const ExprPtr& alternative : expr->arguments) {
    ExprList terms = conjunctsOf(alternative);
    extractIf(terms, [&](const ExprPtr& term) { return factors.contains(*term); });
    if (terms.empty()) return makeAnd(std::move(common), expr->span);
    rests.push_back(makeAnd(std::move(terms)));
  }
  common.push_back(makeOr(std::move(rests)));
  return makeAnd(std::move(common), expr->span);
}

}  // namespace hqlc
