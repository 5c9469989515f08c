#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// If every reader of a shared plan filters it, the plan need only yield rows that pass one of
// their filters. The readers keep their own.
namespace hqlc {
namespace {

using ReaderFilters = std::unordered_map<const SharedPlan*, ExprList>;

/// A reader without a filter counts as one that is always true.
void collectFilters(const PlanNode& node, const ExprList& above, ReaderFilters& filters) {
  if (const auto* ref = node.as<SharedRef>()) {
    Renaming renaming;
    for (size_t i = 0; i < ref->columns.size(); ++i)
      renaming[ref->columns[i]] = ref->sourceColumns[i];
    ExprList terms = above;
    extractIf(terms, [](const ExprPtr& term) { return !isDeterministic(*term); });
    filters[ref->source.get()].push_back(rename(makeAnd(terms), renaming));
  }
  const ExprList own = conjunctsOf(node.as<Filter>() ? node.as<Filter>()->predicate : nullptr);
  for (const PlanPtr& input : node.inputs) collectFilters(*input, own, filters);
}

/// What the OR says of each single column can be pushed further than the whole of it.
ExprList termsOf(const ExprList& alternatives, Workspace& workspace) {
  ExprList terms;
  for (const ExprPtr& term : simplifyConjuncts({makeOr(alternatives)}, workspace)) {
    const ColumnSet columns = columnsOf(*term);
    if (term->kind != ExprKind::Or || columns.size() == 1) {
      terms.push_back(term);
      continue;
    }
    for (const ColumnId id : columns) append(terms, conjunctsOf(impliedBy(*term, ColumnSet({id}))));
  }
  return simplifyConjuncts(terms, workspace);
}

}  // namespace

void filterSharedPlans(Workspace& workspace) {
  const std::vector<SharedUse> shared = workspace.sharedPlans();
  if (shared.empty()) return;
  ReaderFilters filters;
  for (const Query& query : workspace.queries) collectFilters(*query.plan, {}, filters);
  for (const SharedUse& use : shared) {
    pushDown(use.source->plan, termsOf(filters[use.source.get()], workspace), workspace);
    collectFilters(*use.source->plan, {}, filters);
  }
}

}  // namespace hqlc
