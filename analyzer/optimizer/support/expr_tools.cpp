#include "analyzer/optimizer/support/expr_tools.h"

#include <algorithm>

namespace hqlc {
namespace {

constexpr double kKernelCallCost = 12;

bool fitsBudget(const Expr& expr, size_t& budget) {
  if (budget == 0) return false;
  --budget;
  return std::all_of(expr.arguments.begin(), expr.arguments.end(),
                     [&](const ExprPtr& argument) { return fitsBudget(*argument, budget); });
}

double ownCost(const Expr& expr) {
  const bool takesBytes =
      !expr.arguments.empty() && expr.arguments[0]->type.physical() == Physical::Bytes;
  switch (expr.kind) {
    case ExprKind::Literal:
    case ExprKind::Column: return 0;
    case ExprKind::Call: return expr.function->intrinsic == Intrinsic::None ? kKernelCallCost : 1;
    case ExprKind::Cast:
      return takesBytes || expr.type.physical() == Physical::Bytes ? kKernelCallCost : 1;
    case ExprKind::Compare: return takesBytes ? 2 : 1;
    case ExprKind::InList: return takesBytes ? 4 : 2;
    default: return 0.5;
  }
}

}  // namespace

ExprSet::ExprSet(const ExprList& exprs) {
  for (const ExprPtr& expr : exprs) add(expr);
}

size_t ExprSet::add(const ExprPtr& expr) {
  if (const auto position = find(*expr)) return *position;
  // Two calls of rand() are two computations.
  if (isDeterministic(*expr)) positionsByHash_.emplace(hashExpr(*expr), exprs_.size());
  exprs_.push_back(expr);
  return exprs_.size() - 1;
}

std::optional<size_t> ExprSet::find(const Expr& expr) const {
  const auto [first, last] = positionsByHash_.equal_range(hashExpr(expr));
  for (auto each = first; each != last; ++each) {
    if (sameExpr(*exprs_[each->second], expr)) return each->second;
  }
  return std::nullopt;
}

bool isBooleanLiteral(const ExprPtr& expr, bool truth) {
  return isLiteral(expr) && expr->value == Value::ofBoolean(truth);
}

bool equatesColumns(const ExprPtr& expr) {
  return isComparison(expr, CompareOp::Equal) && isColumn(expr->arguments[0]) &&
         isColumn(expr->arguments[1]);
}

bool testsColumnAgainstLiterals(const ExprPtr& expr) {
  return (expr->kind == ExprKind::Compare || expr->kind == ExprKind::InList) &&
         isColumn(expr->arguments[0]) &&
         std::all_of(expr->arguments.begin() + 1, expr->arguments.end(), isLiteral);
}

ExprPtr makeNull(const Type& type) { return makeLiteral(Value(type)); }

ExprPtr makeIsNotNull(ExprPtr input) { return makeNot(makeIsNull(std::move(input))); }

ExprPtr makeCoalesce(ExprPtr first, ExprPtr second) {
  if (isNullLiteral(second)) return first;
  return makeExpr(
      {.kind = ExprKind::Coalesce, .type = first->type, .arguments = {first, std::move(second)}});
}

ExprPtr withArguments(const Expr& expr, ExprList arguments) {
  Expr changed = expr;
  changed.arguments = std::move(arguments);
  return makeExpr(std::move(changed));
}

CompareOp mirrored(CompareOp op) {
  switch (op) {
    case CompareOp::Less: return CompareOp::Greater;
    case CompareOp::LessEqual: return CompareOp::GreaterEqual;
    case CompareOp::Greater: return CompareOp::Less;
    case CompareOp::GreaterEqual: return CompareOp::LessEqual;
    default: return op;
  }
}

void append(ExprList& to, const ExprList& more) { to.insert(to.end(), more.begin(), more.end()); }

ExprList extractIf(ExprList& exprs, const std::function<bool(const ExprPtr&)>& test) {
  ExprList taken;
  ExprList kept;
  for (ExprPtr& expr : exprs) (test(expr) ? taken : kept).push_back(std::move(expr));
  exprs = std::move(kept);
  return taken;
}

ColumnSet columnsOf(const Expr& expr) {
  std::vector<ColumnId> ids;
  forEachColumn(expr, [&](ColumnId id) { ids.push_back(id); });
  return ColumnSet(std::move(ids));
}

ColumnSet columnsOf(const ExprList& exprs) {
  std::vector<ColumnId> ids;
  for (const ExprPtr& expr : exprs) forEachColumn(*expr, [&](ColumnId id) { ids.push_back(id); });
  return ColumnSet(std::move(ids));
}

bool usesOnly(const Expr& expr, const ColumnSet& columns) {
  return !anyExpr(expr, [&](const Expr& part) {
    return part.kind == ExprKind::Column && !columns.contains(part.column);
  });
}

bool usesAny(const Expr& expr, const ColumnSet& columns) {
  return anyExpr(expr, [&](const Expr& part) {
    return part.kind == ExprKind::Column && columns.contains(part.column);
  });
}

ExprPtr substitute(const ExprPtr& expr, const Substitution& substitution) {
  return rewriteExpr(expr, [&](const ExprPtr& part) {
    const auto found = isColumn(part) ? substitution.find(part->column) : substitution.end();
    return found == substitution.end() ? part : found->second;
  });
}

ColumnId rename(ColumnId id, const Renaming& renaming) {
  const auto found = renaming.find(id);
  return found == renaming.end() ? id : found->second;
}

ExprPtr rename(const ExprPtr& expr, const Renaming& renaming) {
  return rewriteExpr(expr, [&](const ExprPtr& part) {
    if (!isColumn(part)) return part;
    const ColumnId id = rename(part->column, renaming);
    return id == part->column ? part : makeColumn(id, part->type, part->span);
  });
}

bool isLargerThan(const Expr& expr, size_t nodes) { return !fitsBudget(expr, nodes); }

double costOf(const Expr& expr) {
  double cost = ownCost(expr);
  for (const ExprPtr& argument : expr.arguments) cost += costOf(*argument);
  return cost;
}

size_t nullPropagatingArguments(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Cast:
    case ExprKind::Not:
    case ExprKind::InList: return 1;
    case ExprKind::Compare: return expr.compare == CompareOp::NullSafeEqual ? 0 : 2;
    case ExprKind::Call: return expr.function->propagatesNull ? expr.arguments.size() : 0;
    default: return 0;
  }
}

ColumnSet nullPropagatingColumns(const Expr& expr) {
  if (expr.kind == ExprKind::Column) return ColumnSet({expr.column});
  ColumnSet columns;
  for (size_t i = 0; i < nullPropagatingArguments(expr); ++i) {
    columns.add(nullPropagatingColumns(*expr.arguments[i]));
  }
  return columns;
}

ColumnSet nullRejectedColumns(const Expr& predicate) {
  const ExprList& terms = predicate.arguments;
  if (predicate.kind == ExprKind::And) return nullRejectedColumns(terms);
  if (predicate.kind == ExprKind::Or) {
    ColumnSet common = nullRejectedColumns(*terms[0]);
    for (size_t i = 1; i < terms.size() && !common.empty(); ++i) {
      common = common.intersection(nullRejectedColumns(*terms[i]));
    }
    return common;
  }
  if (predicate.kind == ExprKind::Not && terms[0]->kind == ExprKind::IsNull) {
    return nullPropagatingColumns(*terms[0]->arguments[0]);
  }
  return nullPropagatingColumns(predicate);
}

ColumnSet nullRejectedColumns(const ExprList& conjuncts) {
  ColumnSet columns;
  for (const ExprPtr& term : conjuncts) columns.add(nullRejectedColumns(*term));
  return columns;
}

}  // namespace hqlc
