#include <array>

#include "frontend/ast/statement.h"

namespace hqlc::ast {

// Defined here so that the code that destroys a tree is compiled once.
Expr::Expr(Span span, Node node) : span(span), node(std::move(node)) {}
Expr::~Expr() = default;
Source::Source(Span span, Node node) : span(span), node(std::move(node)) {}
Source::~Source() = default;
Query::Query(Span span, Body body) : span(span), body(std::move(body)) {}
Query::~Query() = default;
Statement::Statement(Span span, Node node) : span(span), node(std::move(node)) {}
Statement::~Statement() = default;

std::string_view spelling(Operator op) {
  static constexpr auto kSpellings = std::to_array<std::string_view>(
      {"OR", "AND", "NOT",     "-",  "+",        "~",       "IS NULL", "IS TRUE", "IS FALSE",
       "=",  "<>",  "<=>",     "<",  "<=",       ">",       ">=",      "LIKE",    "RLIKE",
       "+",  "-",   "*",       "/",  "%",        "DIV",     "&",       "|",       "^",
       "||", "[]",  "BETWEEN", "IN", "LIKE ANY", "LIKE ALL"});
  static_assert(kSpellings.size() == static_cast<size_t>(Operator::LikeAll) + 1);
  return kSpellings[static_cast<size_t>(op)];
}

void forEachChild(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  const auto visitIfAny = [&](const ExprPtr& child) {
    if (child) visit(*child);
  };
  if (const auto* operation = expr.as<Operation>()) {
    for (const ExprPtr& operand : operation->operands) visit(*operand);
  } else if (const auto* call = expr.as<Call>()) {
    for (const ExprPtr& argument : call->arguments) visit(*argument);
    if (!call->over) return;
    for (const ExprPtr& key : call->over->partitionBy) visit(*key);
    for (const SortKey& key : call->over->orderBy) visit(*key.expr);
  } else if (const auto* choice = expr.as<Case>()) {
    visitIfAny(choice->operand);
    for (const Case::Branch& branch : choice->branches) {
      visit(*branch.when);
      visit(*branch.then);
    }
    visitIfAny(choice->otherwise);
  } else if (const auto* access = expr.as<FieldAccess>()) {
    visit(*access->base);
  } else if (const auto* cast = expr.as<Cast>()) {
    visit(*cast->operand);
  } else if (const auto* interval = expr.as<Interval>()) {
    visit(*interval->value);
  } else if (const auto* subquery = expr.as<Subquery>()) {
    visitIfAny(subquery->operand);
  }
}

}  // namespace hqlc::ast
