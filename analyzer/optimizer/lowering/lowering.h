#pragma once

#include "analyzer/optimizer/workspace.h"

// The steps without which a plan cannot run, in the order in which they come.
namespace hqlc {

/// Replaces subquery expressions with joins, whose right input may still use the left's columns.
void joinSubqueries(Workspace& workspace);
/// Gives several count(DISTINCT) calls the meaning that Hive's own rewrite of them has.
void countTuplesWithNulls(Workspace& workspace);
/// Replaces INTERSECT, EXCEPT and UNION DISTINCT with joins and aggregates.
void lowerSetOperations(Workspace& workspace);
/// Replaces grouping sets with an Expand beneath a plain aggregate.
void lowerGroupingSets(Workspace& workspace);
/// Frees the right input of every join from the left's columns.
void decorrelate(Workspace& workspace);
/// Replaces DISTINCT calls with two aggregates, one above the other.
void lowerDistinctCalls(Workspace& workspace);
/// Turns the equalities between a join's inputs into its keys.
void extractJoinKeys(Workspace& workspace);

/// The key that a condition amounts to, if it equates an expression of each input.
std::optional<JoinKey> asJoinKey(const ExprPtr& condition, const ColumnSet& left,
                                 const ColumnSet& right);
/// Numbers the rows of each partition from 1, in a new column.
ExprPtr addRowNumber(PlanPtr& plan, ExprList partitionBy, std::vector<SortKey> orderBy,
                     Workspace& workspace);

}  // namespace hqlc
