#pragma once

#include "analyzer/lineage/graph.h"
#include "analyzer/lineage/plan_index.h"

namespace hqlc::lineage {

using Sources = std::map<Endpoint, Derivation>;

/// A temporary table is known only to its script, so its name is followed by the script's.
std::string datasetName(const Table& table);
/// The table or view that the node reads; empty if it is any other operator.
std::string datasetReadBy(const PlanNode& node);

/// Finds the columns of tables and views that a plan's values are made from. It looks through
/// subqueries and CTEs, and stops at views, which are datasets of their own.
class ColumnSources {
 public:
  ColumnSources(const PlanIndex& plan, const BoundStatement& statement)
      : plan_(plan), statement_(statement) {}

  const Sources& of(ColumnId column);
  /// Adds the sources of the expression, none closer than `least`.
  void add(const Expr& expr, Derivation least, Sources& into);

 private:
  void add(ColumnId column, Derivation least, Sources& into);
  void add(const std::vector<ExprPtr>& exprs, Derivation least, Sources& into);
  Sources find(ColumnId column);

  const PlanIndex& plan_;
  const BoundStatement& statement_;
  std::map<ColumnId, Sources> found_;
};

}  // namespace hqlc::lineage
