#pragma once

#include "analyzer/optimizer/workspace.h"

namespace hqlc {

/// What the call gives for no rows: 0 for count, an empty array for collect_list, mostly NULL.
ExprPtr resultOfNoRows(const AggregateCall& call);
/// In ascending order, each once.
std::vector<uint64_t> distinctGroupingSets(const Aggregate& aggregate);
/// The bit of a grouping id that is set if this key is left out.
uint64_t groupingBit(const Aggregate& aggregate, size_t key);
ExprPtr groupingIdOf(uint64_t set);
/// The column of the key or call that computes this, which is added if there is none.
ColumnId addKey(Aggregate& aggregate, const ExprPtr& expr, ColumnTable& columns);
ColumnId addCall(Aggregate& aggregate, AggregateCall call, std::string name, ColumnTable& columns);

/// Whether the results for parts of a group can be combined into the result for all of it.
bool hasPartialResults(const AggregateCall& call);
/// Whether that costs no more than the call itself.
bool isSplittable(const AggregateCall& call);

/// One aggregation done in two steps, with a projection after them.
struct SplitAggregate {
  /// Makes the call in two steps. Its result keeps its column. If there is a `lateFilter`, the
  /// second step counts only the parts that pass it.
  void split(const AggregateCall& call, Workspace& workspace, const ExprPtr& lateFilter = nullptr);
  /// The second step and the projection, over a plan that yields the first step's columns.
  PlanPtr finish(PlanPtr input);

  Aggregate first;
  Aggregate second;
  std::vector<Assignment> results;
};

}  // namespace hqlc
