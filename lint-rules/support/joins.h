#pragma once

#include "analyzer/lineage/plan_index.h"
#include "lint-rules/support/syntax_index.h"

namespace hqlc::lint {

/// A FROM clause that joins, with the conditions that its query puts on it.
struct JoinBlock {
  /// In written order.
  std::vector<const PlanNode*> joins;
  /// The tables, subqueries and lateral views that are joined.
  std::vector<const PlanNode*> sources;
  /// The conjuncts of WHERE; for a multi-insert, those of all its branches.
  std::vector<ExprPtr> where;
};

std::vector<JoinBlock> joinBlocksOf(const std::vector<const PlanNode*>& nodes,
                                    const PlanIndex& plan);

/// The FROM clause's own column for one that a branch of a multi-insert uses; else the same.
ColumnId columnInFrom(ColumnId column, const PlanIndex& plan);

/// How a Join node was written; null for one that the binder made up.
const ast::JoinStep* joinStepOf(const PlanNode& join, const SyntaxIndex& written);
/// The edits that add a conjunct to the WHERE of a select that has a FROM.
std::vector<Edit> addToWhere(const ast::Select& select, std::string_view condition);
/// These add a fix that moves a conjunct between a join's ON and its query's WHERE, if they can.
void suggestMoveToOn(const Expr& term, const PlanNode& join, const SyntaxIndex& written,
                     Diagnostic& finding);
void suggestMoveToWhere(const Expr& term, const PlanNode& join, const SyntaxIndex& written,
                        Diagnostic& finding);

}  // namespace hqlc::lint
