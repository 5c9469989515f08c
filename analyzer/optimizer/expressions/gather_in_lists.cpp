#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"

namespace hqlc {
namespace {

/// The term as `x IN (literals)` or `x = literal`; under an AND, as the negation of one.
const Expr* asMembership(const ExprPtr& term, bool negated) {
  const Expr* test = term.get();
  if (negated && term->kind == ExprKind::Not) {
    test = term->arguments[0].get();
    negated = false;
  }
  const bool fits = test->kind == ExprKind::Compare
                        ? test->compare == (negated ? CompareOp::NotEqual : CompareOp::Equal)
                        : test->kind == ExprKind::InList && !negated;
  if (!fits || isLiteral(test->arguments[0])) return nullptr;
  // A list may be searched by bits, and 0.0 equals -0.0.
  const Type& type = test->arguments[0]->type;
  if (type.isFloating() || type.isNested()) return nullptr;
  return std::all_of(test->arguments.begin() + 1, test->arguments.end(), isLiteral) ? test
                                                                                    : nullptr;
}

}  // namespace

// `x = 1 OR x = 2` becomes `x IN (1, 2)`, and `x <> 1 AND x <> 2` becomes `x NOT IN (1, 2)`.
// A list is one look-up however long it is.
ExprPtr gatherInLists(const ExprPtr& expr, Workspace&) {
  if (expr->kind != ExprKind::Or && expr->kind != ExprKind::And) return expr;
  const bool negated = expr->kind == ExprKind::And;
  struct List {
    size_t position;
    ExprList arguments;
    bool merged = false;
  };
  ExprSet subjects;
  std::vector<List> lists;
  ExprList terms;
  for (const ExprPtr& term : expr->arguments) {
    if (const Expr* test = asMembership(term, negated)) {
      const size_t index = subjects.add(test->arguments[0]);
      if (index < lists.size()) {
        append(lists[index].arguments, {test->arguments.begin() + 1, test->arguments.end()});
        lists[index].merged = true;
        continue;
      }
      lists.push_back({terms.size(), test->arguments});
    }
    terms.push_back(term);
  }
  if (terms.size() == expr->arguments.size()) return expr;
  for (const List& list : lists) {
    if (!list.merged) continue;
    const ExprPtr test = makeExpr({.kind = ExprKind::InList,
                                   .type = TypeKind::Boolean,
                                   .arguments = ExprSet(list.arguments).list()});
    terms[list.position] = negated ? makeNot(test) : test;
  }
  return negated ? makeAnd(std::move(terms), expr->span) : makeOr(std::move(terms), expr->span);
}

}  // namespace hqlc
