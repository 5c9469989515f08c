#include <algorithm>

#include "analyzer/optimizer/support/plan_tools.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/joins.h"

namespace hqlc::lint {
namespace {

/// The column, if the condition only compares one partition column with constants.
std::optional<ColumnId> testedPartitionKey(const Expr& term, const PlanIndex& plan) {
  const std::vector<ColumnId> columns = columnsIn(term);
  if (columns.size() != 1) return std::nullopt;
  const std::optional<TracedColumn> traced = plan.trace(columns[0]);
  if (!traced || !traced->isPartitionKey) return std::nullopt;
  const bool hasOtherPart = anyExpr(term, [](const Expr& part) {
    return part.subquery || part.kind == ExprKind::IsNull ||
           (part.kind == ExprKind::Opaque && !isUnsetValue(part));
  });
  return hasOtherPart ? std::nullopt : std::optional(columns[0]);
}

bool isRepeatedInWhere(const Expr& term, const PlanIndex& plan) {
  return std::any_of(plan.nodes().begin(), plan.nodes().end(), [&](const PlanNode* node) {
    const std::vector<ExprPtr> terms =
        conjunctsOf(node->as<Filter>() ? node->as<Filter>()->predicate : nullptr);
    return std::any_of(terms.begin(), terms.end(),
                       [&](const ExprPtr& each) { return saysTheSame(*each, term, plan); });
  });
}

void checkOuterJoinPreservedFilter(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    const auto* join = node->as<Join>();
    for (size_t side = 0; join != nullptr && side < 2; ++side) {
      if (!padsInput(join->kind, 1 - side)) continue;
      for (const ExprPtr& term : join->conditions) {
        const std::optional<ColumnId> key = testedPartitionKey(*term, lint.plan);
        if (!key || !lint.plan.provides(*node->inputs[side], *key) ||
            isRepeatedInWhere(*term, lint.plan))
          continue;
        Diagnostic& finding =
            lint.report(term->span, "this removes no rows and skips no partitions of '{}'",
                        lint.plan.trace(*key)->table->name);
        finding.withHelp(join->kind == JoinKind::Full ? "filter the table in a subquery"
                                                      : "move the condition to WHERE");
        if (join->kind != JoinKind::Full) suggestMoveToWhere(*term, *node, lint.written, finding);
      }
    }
  }
}

}  // namespace

extern const Rule kOuterJoinPreservedFilter{
    .name = "outer-join-preserved-filter",
    .severity = Severity::Warning,
    .summary = "The ON of an outer join tests a partition column of the side that it keeps.",
    .why =
        "Every row of that side is kept whatever ON says, so all its partitions are read and "
        "returned.",
    .bad =
        "SELECT s.id FROM sales s LEFT JOIN customers c ON s.customer = c.id\n"
        "AND s.day = '2025-03-01';",
    .good =
        "SELECT s.id FROM sales s LEFT JOIN customers c ON s.customer = c.id\n"
        "WHERE s.day = '2025-03-01';",
    .fix = "Unsafe fix: moves the condition to WHERE.",
    .check = checkOuterJoinPreservedFilter,
};

}  // namespace hqlc::lint
