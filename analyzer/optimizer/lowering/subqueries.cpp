#include <unordered_set>

#include "analyzer/optimizer/lowering/lowering.h"
#include "common/diagnostic.h"

namespace hqlc {
namespace {

bool hasSubquery(const ExprPtr& expr) {
  return anyExpr(*expr, [](const Expr& part) { return part.subquery != nullptr; });
}

class SubqueryJoiner {
 public:
  explicit SubqueryJoiner(ColumnTable& columns) : columns_(columns) {}

  void rewrite(PlanPtr& root) {
    forEachNode(root, [&](PlanPtr& node) { rewriteNode(node); });
  }

 private:
  /// The subqueries that were joined beneath one operator, and what stands for each.
  using Joined = std::vector<std::pair<ExprPtr, ExprPtr>>;

  void rewriteNode(PlanPtr& node) {
    if (auto* ref = node->as<SharedRef>(); ref && visited_.insert(ref->source.get()).second) {
      rewrite(ref->source->plan);
    }
    bool found = false;
    forEachExpr(*node, [&](ExprPtr& expr) { found = found || hasSubquery(expr); });
    if (!found) return;
    if (const auto* filter = node->as<Filter>()) {
      node = filtered(node->inputs[0], conjunctsOf(filter->predicate));
    } else if (node->as<Join>()) {
      rewriteJoin(node);
    } else if (node->inputs.empty()) {
      reject(10249, "a subquery is not supported in VALUES");
    } else {
      Joined joined;
      forEachExpr(*node, [&](ExprPtr& expr) { expr = replace(expr, node->inputs[0], joined); });
    }
  }

  void rewriteJoin(PlanPtr& node) {
    Join& join = *node->as<Join>();
    join.conditions = conjunctsOf(makeAnd(join.conditions));
    if (join.kind == JoinKind::Inner) {
      node = filtered(node, extractIf(join.conditions, hasSubquery));
      return;
    }
    for (ExprPtr& condition : join.conditions) {
      condition = rewriteExpr(condition, [&](const ExprPtr& part) {
        return part->subquery ? joinToOneSide(*part, *node) : part;
      });
    }
  }

  ExprPtr joinToOneSide(const Expr& expr, PlanNode& join) {
    Subquery subquery = instantiate(*expr.subquery);
    ColumnSet used = freeColumns(*subquery.plan);
    used.add(columnsOf(expr.arguments));
    const bool usesRight = used.overlaps(outputSet(*join.inputs[1]));
    if (usesRight && used.overlaps(outputSet(*join.inputs[0]))) {
      reject(10249, "a subquery in the ON clause of an outer or semi join may use only one side");
    }
    return joinForValue(expr, std::move(subquery), join.inputs[usesRight ? 1 : 0]);
  }

  /// The plain terms go first, so that subqueries see only the rows that pass them.
  PlanPtr filtered(PlanPtr input, ExprList terms) {
    const ExprList withSubqueries = extractIf(terms, hasSubquery);
    input = withFilter(std::move(input), std::move(terms));
    Joined joined;
    for (const ExprPtr& term : withSubqueries) {
      if (joinAsFilter(term, input, joined)) continue;
      const ExprPtr test = replace(term, input, joined);
      input = withFilter(input, {test});
    }
    return input;
  }

  /// A filter cannot tell NULL from false, so it needs no mark, except for NOT IN.
  bool joinAsFilter(const ExprPtr& term, PlanPtr& input, Joined& joined) {
    const bool negated = term->kind == ExprKind::Not;
    Expr test = negated ? *term->arguments[0] : *term;
    if (test.kind != ExprKind::Exists && (negated || test.kind != ExprKind::InSubquery)) {
      return false;
    }
    for (ExprPtr& argument : test.arguments) argument = replace(argument, input, joined);
    const Subquery subquery = instantiate(*test.subquery);
    const ExprList conditions = equalities(test, subquery, input);
    input = makeJoin(negated ? JoinKind::Anti : JoinKind::Semi, input, subquery.plan, conditions);
    return true;
  }

  ExprPtr replace(const ExprPtr& expr, PlanPtr& input, Joined& joined) {
    return rewriteExpr(expr, [&](const ExprPtr& part) {
      if (!part->subquery) return part;
      for (const auto& [earlier, value] : joined) {
        if (sameExpr(*earlier, *part)) return value;
      }
      const ExprPtr value = joinForValue(*part, instantiate(*part->subquery), input);
      return joined.emplace_back(part, value).second;
    });
  }

  ExprPtr joinForValue(const Expr& expr, Subquery subquery, PlanPtr& input) {
    if (expr.kind == ExprKind::ScalarSubquery) {
      input = joinScalar(input, std::move(subquery.plan));
      return columns_.reference(subquery.outputs[0], expr.span);
    }
    Join join{.kind = JoinKind::Mark, .mark = columns_.add("found", TypeKind::Boolean)};
    if (expr.kind == ExprKind::InSubquery) {
      join.markPredicate = makeAnd(equalities(expr, subquery, input));
    }
    const ExprPtr mark = columns_.reference(join.mark, expr.span);
    input = makePlan(std::move(join), {input, subquery.plan}, expr.span);
    return mark;
  }

  /// An aggregate without keys has exactly one row, so an inner join serves. If it is correlated,
  /// the projections above it move above the join, where they also see the result of no rows.
  static PlanPtr joinScalar(PlanPtr input, PlanPtr plan) {
    if (!isScalarAggregate(*belowProjects(plan))) return makeJoin(JoinKind::Single, input, plan);
    if (!plan->as<Project>() || freeColumns(*plan).empty()) {
      return makeJoin(JoinKind::Inner, input, plan);
    }
    return makePlan(plan->op, {joinScalar(input, plan->inputs[0])}, plan->span);
  }

  /// A value that varies is computed once for each row, not once for each comparison.
  ExprList equalities(const Expr& test, const Subquery& subquery, PlanPtr& input) {
    ExprList terms;
    std::vector<Assignment> values;
    for (size_t i = 0; i < test.arguments.size(); ++i) {
      ExprPtr value = test.arguments[i];
      if (!isDeterministic(*value) || columnsOf(*value).empty()) {
        value = columns_.reference(assignColumn(value, values, columns_));
      }
      terms.push_back(
          makeCompare(CompareOp::Equal, value, columns_.reference(subquery.outputs[i])));
    }
    input = withProject(input, std::move(values));
    return terms;
  }

  /// One subquery may stand in several places, and each needs a plan of its own.
  Subquery instantiate(const Subquery& subquery) {
    if (!plans_.contains(subquery.plan)) {
      PlanPtr plan = subquery.plan;
      rewrite(plan);
      plans_[subquery.plan] = plan;
      return {plan, subquery.outputs};
    }
    Renaming renaming;
    Subquery copy{clonePlan(*plans_[subquery.plan], columns_, renaming)};
    for (const ColumnId id : subquery.outputs) copy.outputs.push_back(rename(id, renaming));
    return copy;
  }

  ColumnTable& columns_;
  std::unordered_set<const SharedPlan*> visited_;
  std::unordered_map<PlanPtr, PlanPtr> plans_;
};

}  // namespace

void joinSubqueries(Workspace& workspace) {
  SubqueryJoiner joiner(workspace.columns);
  for (Query& query : workspace.queries) joiner.rewrite(query.plan);
}

}  // namespace hqlc
