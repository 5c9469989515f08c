#include "analyzer/optimizer/optimizer.h"

#include <algorithm>

#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/lowering/lowering.h"
#include "analyzer/optimizer/rewrite_names.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

namespace hqlc {
namespace {

void readStatisticsIfJoining(Workspace& workspace) {
  workspace.forEachRoot([&](PlanPtr& root) {
    workspace.readsStatistics = workspace.readsStatistics || containsOperator<Join>(*root);
  });
}

/// How a large input is grouped depends on the number of groups. Elsewhere guesses will do.
void estimateRows(Workspace& workspace) {
  constexpr double kLargeInput = 50'000;
  Cardinality cardinality(workspace);
  workspace.forEachNode([&](PlanPtr& node) {
    workspace.readsStatistics =
        node->as<Aggregate>() && node->inputs[0]->estimatedRows > kLargeInput;
    cardinality.rows(*node);
  });
}

struct Step {
  /// For hqlc.optimizer.disable. A step without one always runs.
  std::string_view name;
  Rewrite* run;
};

constexpr Step kInline{"inline-shared-plans", inlineSharedPlans};
constexpr Step kPrune{"prune-columns", pruneColumns};
constexpr Step kRemoveCopies{"remove-copies", removeCopies};
constexpr Step kStrengthen{"strengthen-outer-joins", strengthenOuterJoins};
constexpr Step kPushDown{"push-down-filters", pushDownFilters};
constexpr Step kPropagateEmpty{"propagate-empty-inputs", propagateEmptyInputs};

constexpr Step kSteps[] = {
    // Down to joins and plain aggregates.
    {"", joinSubqueries},
    {"", simplifyExpressions},
    {"", countTuplesWithNulls},
    {"", lowerSetOperations},
    {"aggregate-before-expanding", aggregateBeforeExpanding},
    {"", lowerGroupingSets},
    kPrune,
    {"", decorrelate},
    {"", readStatisticsIfJoining},

    // Each filter as early as it can be.
    kInline,
    kRemoveCopies,
    {"drop-unused-sorts", dropUnusedSorts},
    kStrengthen,
    kPushDown,
    {"inline-large-shared-plans", inlineLargeSharedPlans},
    kStrengthen,
    {"find-anti-joins", findAntiJoins},
    kPushDown,
    {"transfer-filters", transferFilters},
    {"filter-shared-plans", filterSharedPlans},
    kPropagateEmpty,
    kPrune,
    kRemoveCopies,

    // Each piece of work once.
    {"merge-scalar-aggregates", mergeScalarAggregates},
    {"derive-filters", deriveFiltersFromDisjunctions},
    {"share-repeated-plans", shareRepeatedPlans},
    {"", lowerDistinctCalls},
    {"drop-redundant-distincts", dropRedundantDistincts},
    {"merge-windows", mergeWindows},
    {"merge-union-inputs", mergeUnionInputs},
    {"project-after-limits", projectAfterLimits},
    kInline,
    kPrune,
    kRemoveCopies,

    // How to run it.
    {"", forgetEstimates},
    {"order-joins", orderJoins},
    {"split-or-joins", splitOrJoins},
    {"aggregate-before-joining", aggregateBeforeJoining},
    {"aggregate-before-generating", aggregateBeforeGenerating},
    {"keep-top-rows", keepTopRows},
    {"scan-struct-fields", scanStructFields},
    {"order-scan-filters", orderScanFilters},
    {"parse-json-once", parseJsonOnce},
    {"common-expressions", computeCommonExpressionsOnce},
    {"", estimateRows},
    {"", extractJoinKeys},
};

}  // namespace

std::vector<std::string_view> rewriteNames() {
  std::vector<std::string_view> names = exprRewriteNames();
  for (const Step& step : kSteps) {
    const bool listed = std::find(names.begin(), names.end(), step.name) != names.end();
    if (!step.name.empty() && !listed) names.push_back(step.name);
  }
  return names;
}

void optimize(std::vector<Query>& queries, const OptimizerContext& context) {
  Workspace workspace(queries, context, rewriteNames());
  for (const Step& step : kSteps) {
    if (step.name.empty() || workspace.isEnabled(step.name)) step.run(workspace);
  }
}

}  // namespace hqlc
