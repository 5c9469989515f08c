#pragma once

#include "analyzer/optimizer/workspace.h"

// Each rewrite is optional and has a file of its own, which says why it is sound.
namespace hqlc {

using Rewrite = void(Workspace& workspace);

Rewrite aggregateBeforeExpanding;
Rewrite aggregateBeforeGenerating;
Rewrite aggregateBeforeJoining;
Rewrite computeCommonExpressionsOnce;
Rewrite deriveFiltersFromDisjunctions;
Rewrite dropRedundantDistincts;
Rewrite dropUnusedSorts;
Rewrite filterSharedPlans;
Rewrite findAntiJoins;
Rewrite inlineLargeSharedPlans;
Rewrite inlineSharedPlans;
Rewrite keepTopRows;
Rewrite mergeScalarAggregates;
Rewrite mergeUnionInputs;
Rewrite mergeWindows;
Rewrite orderJoins;
Rewrite orderScanFilters;
Rewrite parseJsonOnce;
Rewrite projectAfterLimits;
Rewrite propagateEmptyInputs;
Rewrite pruneColumns;
Rewrite pushDownFilters;
Rewrite removeCopies;
Rewrite scanStructFields;
Rewrite shareRepeatedPlans;
Rewrite simplifyExpressions;
Rewrite splitOrJoins;
Rewrite strengthenOuterJoins;
Rewrite transferFilters;

/// Filters a plan by deterministic terms, each as far down as it goes.
void pushDown(PlanPtr& node, ExprList terms, Workspace& workspace);

}  // namespace hqlc
