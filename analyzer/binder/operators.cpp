#include <fmt/format.h>

#include "analyzer/binder/expressions.h"
#include "functions/coercion.h"

namespace hqlc::binder {
namespace {

using Op = ast::Operator;

/// The built-in that an operator without a kind of its own stands for.
std::string_view functionOf(Op op) {
  switch (op) {
    case Op::Negate: return "negative";
    case Op::Identity: return "positive";
    case Op::Like: return "like";
    case Op::RLike: return "rlike";
    case Op::IntegerDivide: return "div";
    case Op::Concat: return "concat";
    case Op::LikeAny: return "likeany";
    case Op::LikeAll: return "likeall";
    default: return ast::spelling(op);
  }
}

ExprPtr bindLogic(Binder& binder, Op op, Exprs operands, Span span) {
  for (ExprPtr& operand : operands) operand = requireBoolean(binder, operand, ast::spelling(op));
  switch (op) {
    case Op::And: return makeAnd(std::move(operands), span);
    case Op::Or: return makeOr(std::move(operands), span);
    case Op::Not: return makeNot(operands[0], span);
    default:
      return makeCompare(CompareOp::NullSafeEqual, operands[0],
                         makeLiteral(Value::ofBoolean(op == Op::IsTrue), span), span);
  }
}

ExprPtr bindBetween(Binder& binder, const Exprs& operands, Span span) {
  const ExprPtr value = repeatable(binder, operands[0]);
  ExprPtr low = typedCompare(binder, CompareOp::GreaterEqual, value, operands[1], span);
  if (low->kind == ExprKind::Opaque) return low;
  ExprPtr high = typedCompare(binder, CompareOp::LessEqual, value, operands[2], span);
  return makeAnd({std::move(low), std::move(high)}, span);
}

/// Converts the values to their common type, which is opaque if they have none.
Type unify(Binder& binder, const std::vector<ExprPtr*>& values) {
  Type type = TypeKind::Null;
  for (const ExprPtr* value : values) {
    const std::optional<Type> common = commonType(type, (*value)->type);
    if (!common) {
      binder.error(kArgumentType, (*value)->span, "this is {}, but the values before it are {}",
                   (*value)->type, type);
      return TypeKind::Opaque;
    }
    type = *common;
  }
  for (ExprPtr* value : values) *value = convert(*value, type);
  return type;
}

}  // namespace

ExprPtr applyOperator(Op op, Exprs operands, Span span, const Place& place) {
  Binder& binder = place.binder;
  if (const std::optional<CompareOp> compare = compareOpOf(op)) {
    return bindCompare(*compare, operands[0], operands[1], span, place);
  }
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Not: return bindLogic(binder, op, std::move(operands), span);
    case Op::IsTrue:
    case Op::IsFalse: return bindLogic(binder, op, {toCondition(binder, operands[0])}, span);
    case Op::IsNull: return makeIsNull(operands[0], span);
    case Op::Between: return bindBetween(binder, operands, span);
    case Op::In: return typedInList(binder, std::move(operands), span);
    default: return callBuiltIn(binder, functionOf(op), std::move(operands), span);
  }
}

ExprPtr bindOperation(const ast::Operation& operation, Span span, const Place& place) {
  ExprPtr result = applyOperator(operation.op, bindExprs(operation.operands, place), span, place);
  return operation.negated ? makeNot(std::move(result), span) : result;
}

ExprPtr bindCase(const ast::Case& choice, Span span, const Place& place) {
  Binder& binder = place.binder;
  const ExprPtr operand =
      choice.operand ? repeatable(binder, bindExpr(*choice.operand, place)) : nullptr;
  Exprs branches;
  for (const ast::Case::Branch& branch : choice.branches) {
    ExprPtr when = bindExpr(*branch.when, place);
    if (operand && !comparisonType(operand->type, when->type)) {
      when = binder.invalid(kArgumentType, when->span, "this is {}, but the value after CASE is {}",
                            when->type, operand->type);
    } else if (operand) {
      when = typedCompare(binder, CompareOp::Equal, operand, when, branch.when->span);
    }
    branches.push_back(requireBoolean(binder, when, "WHEN"));
    branches.push_back(bindExpr(*branch.then, place));
  }
  branches.push_back(choice.otherwise ? bindExpr(*choice.otherwise, place) : makeLiteral(Value()));
  return typedCase(binder, std::move(branches), span);
}

ExprPtr typedCase(Binder& binder, Exprs branches, Span span) {
  std::vector<ExprPtr*> results;
  for (size_t i = 1; i < branches.size(); i += 2) results.push_back(&branches[i]);
  results.push_back(&branches.back());
  const Type type = unify(binder, results);
  return makeExpr(
      {.kind = ExprKind::Case, .type = type, .span = span, .arguments = std::move(branches)});
}

ExprPtr typedCoalesce(Binder& binder, Exprs values, Span span) {
  std::vector<ExprPtr*> results;
  for (ExprPtr& value : values) results.push_back(&value);
  const Type type = unify(binder, results);
  return makeExpr(
      {.kind = ExprKind::Coalesce, .type = type, .span = span, .arguments = std::move(values)});
}

ExprPtr requireBoolean(Binder& binder, ExprPtr expr, std::string_view user) {
  const Type& type = expr->type;
  if (type.is(TypeKind::Boolean) || type.is(TypeKind::Null) || isOpaque(type)) {
    return convert(std::move(expr), TypeKind::Boolean);
  }
  return binder.invalid(kArgumentType, expr->span, "{} needs a boolean, but this is {}", user,
                        type);
}

}  // namespace hqlc::binder
