#include <fmt/format.h>

#include "analyzer/binder/planner_limits.h"
#include "analyzer/binder/queries.h"
#include "functions/coercion.h"

namespace hqlc::binder {
namespace {

using Kind = ast::Subquery::Kind;

/// What keeps a subquery from standing at the place; empty if nothing does.
std::string_view obstacleAt(const Place& place) {
  if (place.inAggregate || place.window != nullptr) return "inside an aggregate or window function";
  switch (place.clause) {
    case Clause::Where:
    case Clause::Having:
    case Clause::Qualify: return "";
    case Clause::Select:
      return place.block.select != nullptr && place.block.select->distinct &&
                     !place.binder.isHive4()
                 ? "in SELECT DISTINCT"
                 : "";
    case Clause::On: return "in a join condition";
    case Clause::GroupBy: return "in GROUP BY";
    case Clause::OrderBy: return "in a sort key";
    case Clause::Other: break;
  }
  return "here";
}

/// Hive 3 rewrites subqueries into joins, and refuses those that it cannot rewrite.
void checkRewritable(Binder& binder, Kind kind, const SubqueryUse& use, Span span) {
  if (!use.correlated) return;
  if (use.hasWindow) {
    binder.error(kUnsupportedSubquery, span, "a correlated subquery cannot use window functions");
  } else if (kind == Kind::Exists && use.aggregatesWithoutKeys && !binder.isHive4()) {
    binder.error(kInvalidSubquery, span,
                 "a correlated EXISTS cannot aggregate without GROUP BY: it would always be true");
  }
}

ExprPtr subqueryExpr(ExprKind kind, Type type, Exprs arguments, Subquery subquery, Span span) {
  return makeExpr({.kind = kind,
                   .type = std::move(type),
                   .span = span,
                   .arguments = std::move(arguments),
                   .subquery = std::make_shared<const Subquery>(std::move(subquery))});
}

ExprPtr inSubquery(Binder& binder, const ExprPtr& operand, Subquery subquery, Span span) {
  if (anyExpr(*operand, [](const Expr& each) { return each.subquery != nullptr; })) {
    // Hive has a number only for the predicates, which it finds in an earlier pass.
    return binder.invalid(
        operand->kind == ExprKind::ScalarSubquery ? kInvalidQuery : kUnsupportedSubquery,
        operand->span, "the left side of IN (SELECT ...) cannot hold a subquery");
  }
  const ExprPtr output = binder.columns.reference(subquery.outputs[0], span);
  const std::optional<Type> type = comparisonType(operand->type, output->type);
  if (!type) {
    return binder.invalid(kWrongArguments, span, "IN cannot compare {} with {}", operand->type,
                          output->type);
  }
  if (const ExprPtr converted = convert(output, *type); converted != output) {
    // Hive looks for NULLs before it converts, so text that is no number merely matches nothing.
    if (output->type.isText() && !type->isText()) {
      subquery.plan =
          makeFilter(subquery.plan, makeOr({makeIsNull(output), makeNot(makeIsNull(converted))}));
    }
    subquery.outputs = project(binder, subquery.plan, {converted});
  }
  return subqueryExpr(ExprKind::InSubquery, TypeKind::Boolean, {convert(operand, *type)},
                      std::move(subquery), span);
}

}  // namespace

ExprPtr bindSubquery(const ast::Subquery& subquery, Span span, const Place& place) {
  Binder& binder = place.binder;
  if (const std::string_view obstacle = obstacleAt(place); !obstacle.empty()) {
    return binder.invalid(kInvalidQuery, span, "a subquery cannot stand {}", obstacle);
  }
  const ExprPtr operand = subquery.operand ? bindExpr(*subquery.operand, place) : nullptr;
  SubqueryUse use;
  Place outer = place;
  outer.subquery = &use;
  if (subquery.query->with)
    binder.requireHive4(subquery.query->with.span, "WITH in a subquery expression");
  const Override<bool> inside(binder.inSubquery, true);
  Rows rows = bindRows(binder, *subquery.query, &outer);
  noteSubquery(subquery, use.correlated, span, place);
  checkRewritable(binder, subquery.kind, use, span);

  Subquery bound{rows.plan};
  if (subquery.kind == Kind::Exists) {
    return subqueryExpr(ExprKind::Exists, TypeKind::Boolean, {}, std::move(bound), span);
  }
  if (rows.items.size() > 1) {
    return binder.invalid(kInvalidQuery, rows.items[1].output.span,
                          "this subquery must have one column, not {}", rows.items.size());
  }
  bound.outputs = rows.items.empty() ? project(binder, bound.plan, {makeOpaque(span)})
                                     : std::vector{rows.items[0].id};
  if (subquery.kind == Kind::Scalar) {
    const Type type = binder.columns[bound.outputs[0]].type;
    return subqueryExpr(ExprKind::ScalarSubquery, type, {}, std::move(bound), span);
  }
  ExprPtr test = inSubquery(binder, operand, std::move(bound), span);
  return subquery.negated ? makeNot(std::move(test), span) : test;
}

}  // namespace hqlc::binder
