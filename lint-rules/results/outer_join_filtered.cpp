#include "analyzer/optimizer/support/plan_tools.h"
#include "lint-rules/context.h"
#include "lint-rules/support/joins.h"
#include "lint-rules/support/nulls.h"

namespace hqlc::lint {
namespace {

/// Whoever writes IS NOT NULL means to lose those rows.
bool losesPaddedRows(const Expr& term, const PlanNode& side, const PlanIndex& plan) {
  if (term.kind == ExprKind::Not && term.arguments[0]->kind == ExprKind::IsNull) return false;
  return rejectsNulls(term, [&](const Expr& part) {
    return part.kind == ExprKind::Column && plan.provides(side, columnInFrom(part.column, plan));
  });
}

void checkOuterJoinFiltered(Context& lint) {
  for (const JoinBlock& block : joinBlocksOf(lint.nodes, lint.plan)) {
    for (const PlanNode* node : block.joins) {
      const JoinKind kind = node->as<Join>()->kind;
      for (size_t side = 0; side < 2; ++side) {
        if (!padsInput(kind, side)) continue;
        for (const ExprPtr& term : block.where) {
          if (!losesPaddedRows(*term, *node->inputs[side], lint.plan)) continue;
          Diagnostic& finding =
              lint.report(term->span, "this removes the rows that have no match in the outer join");
          finding.withNote(node->span, "joined here")
              .withHelp("move the condition to ON, or write an inner join");
          if (kind != JoinKind::Full) suggestMoveToOn(*term, *node, lint.written, finding);
        }
      }
    }
  }
}

}  // namespace

extern const Rule kOuterJoinFiltered{
    .name = "outer-join-filtered",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "A WHERE condition removes the unmatched rows that an outer join keeps.",
    .why =
        "The other side's columns are NULL in those rows, so the condition is never true for them "
        "and the join is in effect an inner one.",
    .bad =
        "SELECT c.name FROM customers c LEFT JOIN sales s ON s.customer = c.id\n"
        "WHERE s.day = '2025-03-01';",
    .good =
        "SELECT c.name FROM customers c LEFT JOIN sales s ON s.customer = c.id\n"
        "AND s.day = '2025-03-01';",
    .fix = "Unsafe fix: moves the condition to ON.",
    .check = checkOuterJoinFiltered,
};

}  // namespace hqlc::lint
