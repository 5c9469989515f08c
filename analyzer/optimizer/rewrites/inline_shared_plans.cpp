#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// A reader with its own copy of a shared plan can filter it and order its joins, and nothing is
// stored; but the work is repeated, and a plan that varies would give each reader other rows.
namespace hqlc {
namespace {

/// Plans that read the one before twice would otherwise double at each step.
constexpr size_t kMostNodesToCopy = 24;

bool mayBeCopied(const PlanNode& plan) {
  size_t nodes = 0;
  return !anyNode(plan, [&](const PlanNode&) { return ++nodes > kMostNodesToCopy; }) &&
         isRepeatable(plan);
}

bool isCheaperThanStoring(const PlanNode& plan) {
  return !anyNode(plan, [](const PlanNode& node) {
    return node.as<Join>() || node.as<Aggregate>() || node.as<Window>();
  });
}

void inlineWhere(Workspace& workspace, const std::function<bool(PlanNode&)>& isWorthCopying) {
  const std::vector<SharedUse> shared = workspace.sharedPlans();
  // Those that are read go first, so no copy is made of a reference that is yet to be replaced.
  for (size_t i = shared.size(); i-- > 0;) {
    const auto& [source, readers] = shared[i];
    const bool copies = readers.size() > 1;
    if (copies && !(mayBeCopied(*source->plan) && isWorthCopying(*source->plan))) continue;
    for (PlanPtr* reader : readers) {
      SharedRef ref = std::move(*(*reader)->as<SharedRef>());
      Renaming renaming;
      PlanPtr plan = copies ? clonePlan(*source->plan, workspace.columns, renaming) : source->plan;
      for (ColumnId& id : ref.sourceColumns) id = rename(id, renaming);
      *reader = withCopies(std::move(plan), ref.columns, ref.sourceColumns, workspace.columns);
    }
  }
}

}  // namespace

void inlineSharedPlans(Workspace& workspace) { inlineWhere(workspace, isCheaperThanStoring); }

// A join that yields far more rows than it reads costs more to store than to repeat.
void inlineLargeSharedPlans(Workspace& workspace) {
  constexpr double kLargestGrowth = 2;
  Cardinality cardinality(workspace);
  inlineWhere(workspace, [&](PlanNode& plan) {
    return containsOperator<Join>(plan) && !containsOperator<Aggregate>(plan) &&
           !containsOperator<Window>(plan) &&
           cardinality.rows(plan) > kLargestGrowth * cardinality.rowsRead(plan);
  });
}

}  // namespace hqlc
