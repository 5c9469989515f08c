#include "analyzer/optimizer/expressions/simplify.h"

#include <algorithm>

namespace hqlc {
namespace {

struct NamedRewrite {
  std::string_view name;
  ExprRewrite* apply;
};

constexpr NamedRewrite kRewrites[] = {
    {"simplify-logic", simplifyLogic},  {"fold-constants", foldConstants},
    {"unwrap-casts", unwrapCasts},      {"factor-disjunctions", factorDisjunction},
    {"gather-in-lists", gatherInLists},
};

ExprPtr simplifyRoot(const ExprPtr& expr, Workspace& workspace) {
  if (isColumn(expr) || isLiteral(expr)) return expr;
  for (const NamedRewrite& rewrite : kRewrites) {
    if (!workspace.isEnabled(rewrite.name)) continue;
    const ExprPtr changed = rewrite.apply(expr, workspace);
    if (changed != expr) return simplify(makeCast(changed, expr->type), workspace);
  }
  return expr;
}

/// NaN is left to the comparison.
bool equatesColumnWithItself(const ExprPtr& term) {
  return equatesColumns(term) && term->arguments[0]->column == term->arguments[1]->column &&
         !term->arguments[0]->type.isFloating() && !term->arguments[0]->type.isNested();
}

}  // namespace

std::vector<std::string_view> exprRewriteNames() {
  std::vector<std::string_view> names;
  for (const NamedRewrite& rewrite : kRewrites) names.push_back(rewrite.name);
  return names;
}

ExprPtr simplify(const ExprPtr& expr, Workspace& workspace) {
  return rewriteExpr(expr, [&](const ExprPtr& part) { return simplifyRoot(part, workspace); });
}

ExprList simplifyConjuncts(const ExprList& terms, Workspace& workspace) {
  ExprList simple;
  for (const ExprPtr& term : conjunctsOf(simplify(makeAnd(terms), workspace))) {
    if (isBooleanLiteral(term, true)) continue;
    if (isLiteral(term)) return {makeLiteral(Value::ofBoolean(false))};
    simple.push_back(equatesColumnWithItself(term) ? makeIsNotNull(term->arguments[0]) : term);
  }
  return simple;
}

ExprPtr impliedBy(const Expr& disjunction, const ColumnSet& columns) {
  ExprList alternatives;
  for (const ExprPtr& alternative : disjunction.arguments) {
    ExprList terms;
    for (const ExprPtr& term : conjunctsOf(alternative)) {
      if (usesOnly(*term, columns) && isDeterministic(*term)) {
        terms.push_back(term);
      } else if (term->kind == ExprKind::Or) {
        append(terms, conjunctsOf(impliedBy(*term, columns)));
      }
    }
    if (terms.empty()) return nullptr;
    alternatives.push_back(makeAnd(std::move(terms)));
  }
  return makeOr(std::move(alternatives));
}

}  // namespace hqlc
