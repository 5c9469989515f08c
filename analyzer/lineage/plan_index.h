#pragma once

#include <unordered_map>

#include "analyzer/bound_statement.h"

namespace hqlc {

/// The queries of a statement as they were written, before any cast to a target's types.
std::vector<const BoundQuery*> writtenQueriesOf(const BoundStatement& statement);

/// A column of a table, as one scan reads it.
struct TracedColumn {
  const Table* table = nullptr;
  const Column* column = nullptr;
  bool isPartitionKey = false;
};

/// Finds the way around the bound plans of one statement, through subqueries, CTEs and views.
/// The plans must outlive it.
class PlanIndex {
 public:
  /// The `position`th of the columns that `node` makes.
  struct Maker {
    const PlanNode* node = nullptr;
    size_t position = 0;
  };

  PlanIndex(const std::vector<const BoundQuery*>& queries, const ColumnTable& columns);

  /// Each once, and before its inputs.
  const std::vector<const PlanNode*>& nodes() const { return nodes_; }
  /// The node that reads this one, or holds it as a subquery. Null for a query or a shared plan.
  const PlanNode* parentOf(const PlanNode& node) const { return places_.at(&node).parent; }
  /// The SharedRef nodes that read this node; none unless it is the top of a shared plan.
  const std::vector<const PlanNode*>& readersOf(const PlanNode& node) const {
    return places_.at(&node).readers;
  }
  /// Whether it comes from a view's text, and not from the statement's own.
  bool isInView(const PlanNode& node) const { return places_.at(&node).inView; }
  /// Whether the node, or an input at any depth, makes the column.
  bool provides(const PlanNode& node, ColumnId column) const;

  Maker makerOf(ColumnId column) const { return makers_[static_cast<size_t>(column)]; }
  /// What a select item or a grouping key computes; null for any other column.
  const Expr* definitionOf(ColumnId column) const;
  /// The column that this one only renames or passes on, if any.
  std::optional<ColumnId> copiedFrom(ColumnId column) const;
  /// The first in a chain of such copies.
  ColumnId originOf(ColumnId column) const;
  /// The table's column that it is a copy of, through aliases, `*`, subqueries, CTEs and views.
  std::optional<TracedColumn> trace(ColumnId column) const;
  /// For a column that an expression defines, at any depth, that expression; else `expr` itself.
  const Expr& throughAliases(const Expr& expr) const;

 private:
  struct Place {
    const PlanNode* parent = nullptr;
    bool inView = false;
    /// The node and its inputs at any depth are nodes_[begin, end).
    size_t begin = 0;
    size_t end = 0;
    std::vector<const PlanNode*> readers;
  };
  struct Root {
    const PlanNode* node;
    const PlanNode* parent;
    bool inView;
  };

  void add(const PlanNode& node, const PlanNode* parent, bool inView, std::vector<Root>& roots);

  std::vector<const PlanNode*> nodes_;
  std::unordered_map<const PlanNode*, Place> places_;
  std::vector<Maker> makers_;
};

}  // namespace hqlc
