#pragma once

#include "analyzer/optimizer/support/expr_tools.h"
#include "analyzer/plan/plan.h"

namespace hqlc {

/// The input itself if there is nothing to add.
PlanPtr withFilter(PlanPtr input, ExprList conjuncts);
PlanPtr withProject(PlanPtr input, std::vector<Assignment> assignments);
PlanPtr withNulls(PlanPtr input, const std::vector<ColumnId>& ids, const ColumnTable& columns);
PlanPtr withCopies(PlanPtr input, const std::vector<ColumnId>& ids,
                   const std::vector<ColumnId>& sources, const ColumnTable& columns);
PlanPtr makeJoin(JoinKind kind, PlanPtr left, PlanPtr right, ExprList conditions = {});
PlanPtr makeEmpty(std::vector<ColumnId> columns);
bool isEmpty(const PlanNode& node);
/// The same join with its inputs exchanged, if there is a kind for it.
std::optional<JoinKind> mirrored(JoinKind kind);
/// For a join of such a kind, before it has keys.
void exchangeInputs(PlanNode& join);
/// Whether the join makes rows in which that input's columns are all NULL.
bool padsInput(JoinKind kind, size_t input);
/// Whether rows of that input that match nothing can be left out without changing the result.
bool ignoresUnmatched(JoinKind kind, size_t input);

/// A new column with the name and type of another.
ColumnId copyColumn(ColumnId id, ColumnTable& columns);
/// The column that holds the expression's value, which is assigned unless it is a column already.
ColumnId assignColumn(const ExprPtr& expr, std::vector<Assignment>& assignments,
                      ColumnTable& columns);
Substitution substitutionOf(const std::vector<Assignment>& assignments);
ExprList exprsOf(const std::vector<Assignment>& assignments);

/// Visits inputs before the node, which the visitor may replace. Does not enter shared plans.
void forEachNode(PlanPtr& root, const std::function<void(PlanPtr&)>& visit);
/// Does not enter shared plans.
bool anyNode(const PlanNode& root, const std::function<bool(const PlanNode&)>& test);
template <typename Op>
bool containsOperator(const PlanNode& root) {
  return anyNode(root, [](const PlanNode& node) { return node.as<Op>() != nullptr; });
}
/// The first node at or below this one that is not a projection.
PlanPtr& belowProjects(PlanPtr& node);

ColumnSet outputSet(const PlanNode& node);
ColumnSet partitionKeysOf(const Scan& scan);
/// The columns that the node's own expressions and column lists read.
ColumnSet columnsReadBy(const PlanNode& node);
/// The columns that the plan reads but does not make: those of the queries around it.
ColumnSet freeColumns(const PlanNode& root);
/// Renames what the node itself reads.
void renameReads(PlanNode& node, const Renaming& renaming);
/// Renames what the node itself makes.
void renameResults(PlanNode& node, const std::function<ColumnId(ColumnId)>& renamed);
/// Whether one of the node's own expressions is not deterministic.
bool mayVary(const PlanNode& node);
/// Whether running it twice gives the same rows. A shared plan's rows are kept, so they do.
bool isRepeatable(const PlanNode& root);
/// Whether no two rows agree on all these columns. With none: whether there is at most one row.
bool isUniqueOn(const PlanNode& node, const ColumnSet& columns);
bool isScalarAggregate(const PlanNode& node);

/// A copy that makes fresh columns, which are recorded in `renaming`. It must have no subqueries.
PlanPtr clonePlan(const PlanNode& root, ColumnTable& columns, Renaming& renaming);
/// Moves a plan into a shared plan, with fresh columns, and leaves a reference with the old ones.
const SharedRef& sharePlan(PlanPtr& plan, std::string name, ColumnTable& columns);

}  // namespace hqlc
