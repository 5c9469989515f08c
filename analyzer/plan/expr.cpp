#include "analyzer/plan/expr.h"

#include <algorithm>

namespace hqlc {
namespace {

ExprPtr makePredicate(ExprKind kind, std::vector<ExprPtr> arguments, Span span) {
  return makeExpr(
      {.kind = kind, .type = TypeKind::Boolean, .span = span, .arguments = std::move(arguments)});
}

ExprPtr makeChain(ExprKind kind, std::vector<ExprPtr> terms, Span span) {
  if (terms.empty()) return makeLiteral(Value::ofBoolean(kind == ExprKind::And), span);
  return terms.size() == 1 ? terms[0] : makePredicate(kind, std::move(terms), span);
}

void appendConjuncts(const ExprPtr& predicate, std::vector<ExprPtr>& terms) {
  if (predicate->kind != ExprKind::And) return terms.push_back(predicate);
  for (const ExprPtr& term : predicate->arguments) appendConjuncts(term, terms);
}

bool varies(const Expr& expr) { return expr.function && !expr.function->deterministic; }

}  // namespace

ExprPtr makeExpr(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }

ExprPtr makeLiteral(Value value, Span span) {
  return makeExpr(
      {.kind = ExprKind::Literal, .type = value.type(), .span = span, .value = std::move(value)});
}

ExprPtr makeColumn(ColumnId column, Type type, Span span) {
  return makeExpr(
      {.kind = ExprKind::Column, .type = std::move(type), .span = span, .column = column});
}

ExprPtr makeCast(ExprPtr input, const Type& type) {
  if (input->type == type) return input;
  return makeExpr({.kind = ExprKind::Cast,
                   .type = type,
                   .span = input->span,
                   .arguments = {input},
                   .implicit = true});
}

ExprPtr makeCompare(CompareOp op, ExprPtr left, ExprPtr right, Span span) {
  return makeExpr({.kind = ExprKind::Compare,
                   .type = TypeKind::Boolean,
                   .span = span,
                   .arguments = {std::move(left), std::move(right)},
                   .compare = op});
}

ExprPtr makeNot(ExprPtr input, Span span) {
  return makePredicate(ExprKind::Not, {std::move(input)}, span);
}

ExprPtr makeIsNull(ExprPtr input, Span span) {
  return makePredicate(ExprKind::IsNull, {std::move(input)}, span);
}

ExprPtr makeAnd(std::vector<ExprPtr> terms, Span span) {
  return makeChain(ExprKind::And, std::move(terms), span);
}

ExprPtr makeOr(std::vector<ExprPtr> terms, Span span) {
  return makeChain(ExprKind::Or, std::move(terms), span);
}

ExprPtr makeCall(FunctionPtr function, std::vector<ExprPtr> arguments, Span span) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = makeCast(arguments[i], function->parameters[i]);
  }
  return makeExpr({.kind = ExprKind::Call,
                   .type = function->result,
                   .span = span,
                   .arguments = std::move(arguments),
                   .function = std::move(function)});
}

std::vector<ExprPtr> conjunctsOf(const ExprPtr& predicate) {
  std::vector<ExprPtr> terms;
  if (predicate) appendConjuncts(predicate, terms);
  return terms;
}

bool anyExpr(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  return test(expr) ||
         std::any_of(expr.arguments.begin(), expr.arguments.end(),
                     [&](const ExprPtr& argument) { return anyExpr(*argument, test); });
}

void forEachColumn(const Expr& expr, const std::function<void(ColumnId)>& visit) {
  if (expr.kind == ExprKind::Column) visit(expr.column);
  for (const ExprPtr& argument : expr.arguments) forEachColumn(*argument, visit);
}

ExprPtr rewriteExpr(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& rewrite) {
  std::shared_ptr<Expr> changed;
  for (size_t i = 0; i < expr->arguments.size(); ++i) {
    ExprPtr argument = rewriteExpr(expr->arguments[i], rewrite);
    if (argument == expr->arguments[i]) continue;
    if (!changed) changed = std::make_shared<Expr>(*expr);
    changed->arguments[i] = std::move(argument);
  }
  return rewrite(changed ? changed : expr);
}

bool isDeterministic(const Expr& expr) { return !anyExpr(expr, varies); }

bool isConstant(const Expr& expr) {
  return !anyExpr(expr, [](const Expr& each) {
    return each.kind == ExprKind::Column || each.kind == ExprKind::Opaque || each.subquery ||
           varies(each);
  });
}

bool sameExpr(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.type != b.type || a.column != b.column || a.compare != b.compare ||
      a.subquery != b.subquery || a.value != b.value) {
    return false;
  }
  if (a.kind == ExprKind::Opaque && a.span.text() != b.span.text()) return false;
  if (a.function && (a.function->definition != b.function->definition ||
                     a.function->variant != b.function->variant)) {
    return false;
  }
  return sameExprs(a.arguments, b.arguments);
}

bool sameExprs(const std::vector<ExprPtr>& a, const std::vector<ExprPtr>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const ExprPtr& x, const ExprPtr& y) {
    return x && y ? sameExpr(*x, *y) : x == y;
  });
}

size_t hashExpr(const Expr& expr) {
  size_t hash = static_cast<size_t>(expr.kind) + 31 * static_cast<size_t>(expr.column);
  if (!expr.value.isNull()) {
    hash += expr.type.physical() == Physical::Bytes
                ? std::hash<std::string_view>()(expr.value.bytes())
                : expr.value.datum().as<size_t>();
  }
  for (const ExprPtr& argument : expr.arguments) hash = hash * 1000003 + hashExpr(*argument);
  return hash;
}

}  // namespace hqlc
