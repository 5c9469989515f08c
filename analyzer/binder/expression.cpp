#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/expressions.h"
#include "common/overloaded.h"
#include "common/strings.h"
#include "frontend/parser.h"
#include "functions/coercion.h"

namespace hqlc::binder {

ExprPtr bindExpr(const ast::Expr& expr, const Place& place) {
  Binder& binder = place.binder;
  const Span span = expr.span;
  return std::visit(
      Overloaded{
          [&](const ast::Literal& node) { return bindLiteral(binder, node, span); },
          [&](const ast::Opaque&) { return makeOpaque(span); },
          [&](const ast::ColumnRef& node) { return bindColumnRef(node, span, place); },
          [&](const ast::Star&) {
            return binder.invalid(kInvalidQuery, span, "'*' cannot stand inside this expression");
          },
          [&](const ast::FieldAccess& node) {
            return bindField(binder, bindExpr(*node.base, place), node.field, span);
          },
          [&](const ast::Operation& node) { return bindOperation(node, span, place); },
          [&](const ast::Call& node) { return bindCall(node, span, place); },
          [&](const ast::Cast& node) {
            return explicitCast(binder, bindExpr(*node.operand, place), node.type, span);
          },
          [&](const ast::Case& node) { return bindCase(node, span, place); },
          [&](const ast::Interval& node) { return bindInterval(node, span, place); },
          [&](const ast::Subquery& node) { return bindSubquery(node, span, place); },
      },
      expr.node);
}

Exprs bindExprs(const ast::ExprList& exprs, const Place& place) {
  Exprs bound;
  bound.reserve(exprs.size());
  for (const ast::ExprPtr& expr : exprs) bound.push_back(bindExpr(*expr, place));
  return bound;
}

ExprPtr bindCondition(const ast::Expr& expr, const Place& place) {
  return toCondition(place.binder, bindExpr(expr, place));
}

ExprPtr toCondition(Binder& binder, const ExprPtr& condition) {
  // Unlike the operands of AND and OR, a whole condition is cast.
  if (isCastable(condition->type, TypeKind::Boolean)) return convert(condition, TypeKind::Boolean);
  return requireBoolean(binder, condition, "a condition");
}

ExprPtr bindAlone(Binder& binder, const ast::Expr& expr) {
  QueryBlock block;
  return bindExpr(expr, {binder, block});
}

ExprPtr bindStoredExpr(std::string_view text, Span span, const Place& place) {
  const Override<TextEdits*> unexpanded(place.binder.expansion, nullptr);
  const ast::ExprPtr expr = parseStoredExpression(text, span, place.binder.context.diagnostics);
  return expr ? bindExpr(*expr, place) : makeOpaque(span);
}

ExprPtr bindField(Binder& binder, ExprPtr base, const ast::Name& field, Span span) {
  const Type& type = base->type;
  // A field of an array of structs is the array of that field.
  const Type& record = type.is(TypeKind::Array) ? type.element() : type;
  if (isOpaque(record) || field.opaque) return makeOpaque(span, {base});
  if (!record.is(TypeKind::Struct)) {
    return binder.invalid(kNotAStruct, field.span, "a value of type {} has no field '{}'", type,
                          field.text);
  }
  std::vector<std::string> names;
  for (const Field& candidate : record.fields()) {
    if (equalsIgnoreCase(candidate.name, field.lower)) {
      return makeCall(fieldAccessor(type, names.size()), {base}, span);
    }
    names.push_back(candidate.name);
  }
  suggestNearest(
      binder.error(kUnknownField, field.span, "{} has no field '{}'", record, field.text), field,
      names);
  return makeOpaque(span);
}

ExprPtr explicitCast(Binder& binder, ExprPtr operand, const Type& type, Span span) {
  if (isOpaque(type)) return makeOpaque(span, {operand});
  // Only lint cares that a cast which changes nothing was written.
  if (operand->type == type && !binder.context.tolerant) {
    if (operand->kind == ExprKind::Column) binder.expandAsPart(span, operand->span);
    return operand;
  }
  if (!isOpaque(operand->type) && !isCastable(operand->type, type)) {
    return binder.invalid(kWrongArguments, span, "{} cannot be cast to {}", operand->type, type);
  }
  // Integers count milliseconds, and decimals seconds.
  if ((operand->type.isInteger() || operand->type.is(TypeKind::Boolean)) &&
      type.is(TypeKind::Timestamp) &&
      binder.context.session.settings.flag("hive.int.timestamp.conversion.in.seconds")) {
    operand = makeCast(operand, asDecimal(TypeKind::BigInt));
  }
  return makeExpr({.kind = ExprKind::Cast, .type = type, .span = span, .arguments = {operand}});
}

ExprPtr repeatable(Binder& binder, ExprPtr expr) {
  constexpr size_t kMostParts = 200'000;
  size_t parts = 0;
  if (!anyExpr(*expr, [&](const Expr&) { return ++parts > kMostParts; })) return expr;
  return binder.invalid(
      kInvalidQuery, expr->span,
      "written out, this expression has more than {} parts; compute some in a subquery",
      kMostParts);
}

bool anyOpaque(const Exprs& exprs) {
  return std::any_of(exprs.begin(), exprs.end(),
                     [](const ExprPtr& expr) { return isOpaque(expr->type); });
}

bool hasOpaquePart(const Expr& expr) {
  return anyExpr(expr, [](const Expr& each) { return each.kind == ExprKind::Opaque; });
}

ExprPtr makeOpaque(Span span, Exprs parts) {
  return makeExpr({.span = span, .arguments = std::move(parts)});
}

ExprPtr makeNull(const Type& type, Span span) { return makeLiteral(Value(type), span); }

ExprPtr convert(ExprPtr expr, const Type& type) {
  return isOpaque(expr->type) || isOpaque(type) ? expr : makeCast(std::move(expr), type);
}

ExprPtr makeIf(ExprPtr condition, ExprPtr then, ExprPtr otherwise) {
  return makeExpr({.kind = ExprKind::Case,
                   .type = otherwise->type,
                   .span = then->span,
                   .arguments = {std::move(condition), then, otherwise}});
}

ExprPtr makeCoalesce(Exprs values) {
  if (values.size() == 1) return values[0];
  Expr expr{.kind = ExprKind::Coalesce, .type = values.back()->type, .span = values[0]->span};
  expr.arguments = std::move(values);
  return makeExpr(std::move(expr));
}

std::optional<Value> evaluate(Binder& binder, const ExprPtr& expr) {
  if (expr->kind == ExprKind::Literal) return expr->value;
  if (!isConstant(*expr)) return std::nullopt;
  try {
    return binder.context.constants.evaluate(expr);
  } catch (const Error& thrown) {
    binder.report(thrown, expr->span);
    return std::nullopt;
  }
}

std::optional<Value> constantOf(Binder& binder, const ast::Expr& expr) {
  const ExprPtr bound = bindAlone(binder, expr);
  if (isOpaque(bound->type) || hasOpaquePart(*bound)) return std::nullopt;
  if (isConstant(*bound)) return evaluate(binder, bound);
  binder.error(kInvalidQuery, expr.span, "this must be a constant");
  return std::nullopt;
}

}  // namespace hqlc::binder
