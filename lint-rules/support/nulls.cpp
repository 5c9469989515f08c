#include "lint-rules/support/nulls.h"

#include <algorithm>
#include <map>

#include "analyzer/optimizer/support/plan_tools.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

using NullTest = std::function<bool(const Expr&)>;

/// Functions that are NULL exactly when an argument is, whatever the arguments' types.
bool isTotalFunction(std::string_view name) {
  return isAnyOf(name, {"+", "-", "*", "negative", "abs", "concat", "lower", "upper", "trim",
                        "length", "substr", "like", "rlike", "rand", "uuid"});
}

bool becomesNull(const Expr& expr, const NullTest& isNull) {
  if (isNull(expr)) return true;
  size_t count = expr.kind == ExprKind::InSubquery ? 1 : nullPropagatingArguments(expr);
  // A call on opaque arguments was never resolved, so only its name tells.
  if (expr.kind == ExprKind::Call && expr.type.is(TypeKind::Opaque))
    count = isTotalFunction(functionOf(expr)) ? expr.arguments.size() : 0;
  return std::any_of(expr.arguments.begin(), expr.arguments.begin() + static_cast<ptrdiff_t>(count),
                     [&](const ExprPtr& argument) { return becomesNull(*argument, isNull); });
}

bool cannotBe(bool truth, const Expr& predicate, const NullTest& isNull) {
  const std::vector<ExprPtr>& terms = predicate.arguments;
  const auto cannot = [&](const ExprPtr& term) { return cannotBe(truth, *term, isNull); };
  switch (predicate.kind) {
    case ExprKind::And:
    case ExprKind::Or:
      return (predicate.kind == ExprKind::And) == truth
                 ? std::any_of(terms.begin(), terms.end(), cannot)
                 : std::all_of(terms.begin(), terms.end(), cannot);
    case ExprKind::Not: return cannotBe(!truth, *terms[0], isNull);
    case ExprKind::IsNull: return !truth && becomesNull(*terms[0], isNull);
    default: return becomesNull(predicate, isNull);
  }
}

bool hasNotNullConstraint(const Table& table, const std::string& column) {
  return std::any_of(
      table.constraints.begin(), table.constraints.end(), [&](const Constraint& each) {
        return each.kind == Constraint::Kind::NotNull && each.columns.front() == column;
      });
}

class NullFinder {
 public:
  explicit NullFinder(const PlanIndex& plan) : plan_(plan) {}

  Nulls of(const Expr& expr, const PlanNode& node) {
    if (expr.kind == ExprKind::Column) return ofColumn(expr.column, node);
    if (expr.kind == ExprKind::Literal) return expr.value.isNull() ? Nulls::Possible : Nulls::Never;
    const NullTest isExpr = [&](const Expr& part) { return sameExpr(part, expr); };
    for (const PlanNode* at = &node; at->inputs.size() == 1; at = at->inputs[0].get()) {
      if (at->as<Filter>() && rejectsNulls(*at->as<Filter>()->predicate, isExpr))
        return Nulls::Never;
    }
    return ofOperation(expr, node);
  }

 private:
  Nulls ofOperation(const Expr& expr, const PlanNode& node) {
    if (expr.kind == ExprKind::Opaque) return Nulls::Unknown;
    if (expr.kind == ExprKind::IsNull || expr.kind == ExprKind::Exists) return Nulls::Never;
    Nulls best = Nulls::Possible;
    Nulls worst = Nulls::Never;
    for (size_t i = 0; i < expr.arguments.size(); ++i) {
      const bool isCondition =
          expr.kind == ExprKind::Case && i % 2 == 0 && i + 1 < expr.arguments.size();
      if (isCondition) continue;
      const Nulls nulls = of(*expr.arguments[i], node);
      best = std::min(best, nulls);
      worst = std::max(worst, nulls);
    }
    if (expr.kind == ExprKind::Coalesce) return best;
    if (worst == Nulls::Unknown || isConstant(expr)) return worst;
    const bool mayMakeNull = expr.subquery ||
                             (expr.kind == ExprKind::Call && !isTotalFunction(functionOf(expr))) ||
                             (expr.kind == ExprKind::Cast && !expr.implicit &&
                              !expr.type.isText() && expr.arguments[0]->type.isText());
    return mayMakeNull ? Nulls::Possible : worst;
  }

  Nulls ofColumn(ColumnId column, const PlanNode& node) {
    if (!plan_.provides(node, column)) return Nulls::Unknown;
    const auto [entry, isNew] = known_.try_emplace({&node, column});
    if (isNew) {
      entry->second = plan_.makerOf(column).node == &node ? ofMade(column) : ofPassed(column, node);
    }
    return entry->second;
  }

  Nulls ofPassed(ColumnId column, const PlanNode& node) {
    const auto rejects = [&](const ExprPtr& predicate) {
      return rejectsNulls(*predicate, [&](const Expr& part) {
        return part.kind == ExprKind::Column && part.column == column;
      });
    };
    if (node.as<Filter>() && rejects(node.as<Filter>()->predicate)) return Nulls::Never;
    const size_t side = plan_.provides(*node.inputs[0], column) ? 0 : 1;
    const Nulls below = ofColumn(column, *node.inputs[side]);
    const auto* join = node.as<Join>();
    if (join == nullptr) return below;
    if (padsInput(join->kind, side)) return below == Nulls::Unknown ? below : Nulls::Possible;
    const bool isMatched = ignoresUnmatched(join->kind, side) &&
                           std::any_of(join->conditions.begin(), join->conditions.end(), rejects);
    return isMatched ? Nulls::Never : below;
  }

  Nulls ofMade(ColumnId column) {
    const auto [node, position] = plan_.makerOf(column);
    if (const auto* aggregate = node->as<Aggregate>())
      return ofAggregate(*aggregate, column, *node);
    if (const Expr* definition = plan_.definitionOf(column))
      return of(*definition, *node->inputs[0]);
    if (const auto* shared = node->as<SharedRef>())
      return ofColumn(shared->sourceColumns[position], *shared->source->plan);
    if (node->as<SetOperation>()) return ofSetOperation(*node, position);
    if (const auto* window = node->as<Window>()) {
      const WindowCall& call = window->calls[position];
      const bool isCount =
          call.arguments.empty() || isAnyOf(functionOf(call.function), {"count", "ntile"});
      return isCount ? Nulls::Never : ofResult(call.function);
    }
    if (const auto* generate = node->as<Generate>()) {
      const bool isPosition = functionOf(generate->function) == "posexplode" && position == 0;
      return isPosition && !generate->outer ? Nulls::Never : ofResult(generate->function);
    }
    if (const auto* values = node->as<Values>()) {
      Nulls worst = Nulls::Never;
      for (const auto& row : values->rows) worst = std::max(worst, of(*row[position], *node));
      return worst;
    }
    if (node->as<Transform>()) return Nulls::Possible;
    const std::optional<TracedColumn> traced = plan_.trace(column);
    if (!traced || traced->column->type.is(TypeKind::Opaque)) return Nulls::Unknown;
    return traced->isPartitionKey || hasNotNullConstraint(*traced->table, traced->column->name)
               ? Nulls::Never
               : Nulls::Possible;
  }

  static Nulls ofResult(const FunctionPtr& function) {
    return function->result.is(TypeKind::Opaque) ? Nulls::Unknown : Nulls::Possible;
  }

  Nulls ofAggregate(const Aggregate& aggregate, ColumnId column, const PlanNode& node) {
    const size_t position = plan_.makerOf(column).position;
    const size_t keys = aggregate.keys.size();
    if (position < keys) {
      const auto leavesOut = [&](uint64_t set) {
        return keys - position <= 64 && (set >> (keys - 1 - position) & 1) != 0;
      };
      const std::vector<uint64_t>& sets = aggregate.groupingSets;
      if (std::any_of(sets.begin(), sets.end(), leavesOut)) return Nulls::Possible;
      return of(*aggregate.keys[position].expr, *node.inputs[0]);
    }
    for (const AggregateCall& call : aggregate.calls) {
      const std::string_view name = functionOf(call.function);
      if (call.id != column || name == "count") continue;
      // Every group has a row, but an aggregate without keys may have none.
      const bool follows =
          keys > 0 && call.arguments.size() == 1 && isAnyOf(name, {"min", "max", "sum", "avg"});
      return follows ? of(*call.arguments[0], *node.inputs[0]) : ofResult(call.function);
    }
    return Nulls::Never;
  }

  Nulls ofSetOperation(const PlanNode& node, size_t position) {
    const auto& operation = *node.as<SetOperation>();
    Nulls nulls = ofColumn(operation.inputColumns[0][position], *node.inputs[0]);
    for (size_t i = 1; i < node.inputs.size() && operation.kind != SetKind::Except; ++i) {
      const Nulls other = ofColumn(operation.inputColumns[i][position], *node.inputs[i]);
      nulls = operation.kind == SetKind::Union ? std::max(nulls, other) : std::min(nulls, other);
    }
    return nulls;
  }

  const PlanIndex& plan_;
  std::map<std::pair<const PlanNode*, ColumnId>, Nulls> known_;
};

}  // namespace

Nulls nullsOf(const Expr& expr, const PlanNode& node, const PlanIndex& plan) {
  return NullFinder(plan).of(expr, node);
}

bool rejectsNulls(const Expr& predicate, const NullTest& isNull) {
  return cannotBe(true, predicate, isNull);
}

}  // namespace hqlc::lint
