#include <algorithm>

#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// Yan and Larson's eager aggregation. If the calls read only one input of a join, then the rows of
// that input that agree on all else that is read from it match the same rows and fall in the same
// groups, so they can be aggregated first and joined as one.
namespace hqlc {
namespace {

// Roughly nanoseconds.
constexpr double kProbe = 6;
constexpr double kInsert = 30;
constexpr double kNewGroup = 80;
constexpr double kCompileAggregate = 700'000;
constexpr double kCompileCall = 150'000;

/// For each row that finds its group.
double groupingCost(const ExprList& keys, double groups) {
  constexpr double kCachedGroups = 50'000;
  double cost = 2 + 20 * groups / (groups + kCachedGroups);
  for (const ExprPtr& key : keys) cost += key->type.physical() == Physical::Bytes ? 12 : 2;
  return cost;
}

/// `sum(CASE WHEN c THEN x END)` is the sum of x in the rows that pass c.
void turnCaseIntoFilter(AggregateCall& call) {
  if (!isSplittable(call) || call.filter || call.arguments.size() != 1) return;
  const ExprPtr argument = call.arguments[0];
  const ExprPtr choice = argument->kind == ExprKind::Cast ? argument->arguments[0] : argument;
  const ExprList& parts = choice->arguments;
  if (choice->kind != ExprKind::Case || parts.size() != 3) return;
  if (!isColumn(parts[1]) || !isNullLiteral(parts[2])) return;
  call.filter = parts[0];
  call.arguments = {makeCast(parts[1], argument->type)};
}

/// A filter that reads the other input is tested after the join, like a key.
bool filtersLate(const AggregateCall& call, const ColumnSet& side) {
  return call.filter && !usesOnly(*call.filter, side);
}

bool canBeDoneEarly(const AggregateCall& call, const ColumnSet& side, bool padded) {
  if (!isSplittable(call) || !side.containsAll(columnsOf(call.arguments))) return false;
  // A padded row brings NULL for its part, so it must have counted for nothing.
  return !padded ||
         (!call.arguments.empty() && !nullPropagatingColumns(*call.arguments[0]).empty());
}

class EarlyAggregation {
 public:
  explicit EarlyAggregation(Workspace& workspace)
      : workspace_(workspace), cardinality_(workspace) {}

  void rewrite(PlanPtr& node) {
    if (node->as<Aggregate>() && belowProjects(node->inputs[0])->as<Join>()) {
      if (!tryInput(node, 0)) tryInput(node, 1);
    }
    for (PlanPtr& input : node->inputs) rewrite(input);
  }

 private:
  /// The aggregate as it would be directly on the join; null if that repeats too much.
  static PlanPtr withoutProjects(const PlanNode& node) {
    constexpr size_t kLargestExpr = 200;
    const PlanPtr copy = std::make_shared<PlanNode>(node);
    bool fits = true;
    while (const auto* project = copy->inputs[0]->as<Project>()) {
      const Substitution substitution = substitutionOf(project->assignments);
      forEachExpr(*copy, [&](ExprPtr& expr) {
        expr = substitute(expr, substitution);
        fits = fits && !isLargerThan(*expr, kLargestExpr);
      });
      if (!fits) return nullptr;
      copy->inputs[0] = PlanPtr(copy->inputs[0]->inputs[0]);
    }
    return copy;
  }

  bool tryInput(PlanPtr& node, size_t input) {
    const PlanPtr direct = withoutProjects(*node);
    if (!direct) return false;
    Aggregate& aggregate = *direct->as<Aggregate>();
    PlanNode& join = *direct->inputs[0];
    const JoinKind kind = join.as<Join>()->kind;
    if (kind != JoinKind::Inner && kind != JoinKind::Left && kind != JoinKind::Right) return false;
    if (mayVary(*direct) || mayVary(join)) return false;

    const ColumnSet side = outputSet(*join.inputs[input]);
    ColumnSet read = columnsOf(exprsOf(aggregate.keys));
    for (AggregateCall& call : aggregate.calls) {
      turnCaseIntoFilter(call);
      if (!canBeDoneEarly(call, side, padsInput(kind, input))) return false;
      if (filtersLate(call, side)) read.add(columnsOf(*call.filter));
    }
    if (side.containsAll(read)) return false;
    read.add(columnsReadBy(join));
    ExprList keys;
    for (const ColumnId id : read.intersection(side))
      keys.push_back(workspace_.columns.reference(id));
    if (keys.empty() || !pays(aggregate, join, input, keys)) return false;
    node = split(*direct, input, keys);
    return true;
  }

  /// hqlc.morsel.small asks for tiny inputs to be treated as large ones are.
  double compileCost(const Aggregate& op) const {
    if (workspace_.session.settings.flag("hqlc.morsel.small")) return 0;
    return kCompileAggregate + kCompileCall * static_cast<double>(op.calls.size());
  }

  bool pays(const Aggregate& op, PlanNode& join, size_t input, const ExprList& keys) {
    const double rows = cardinality_.rows(*join.inputs[input]);
    const double groups = cardinality_.groups(*join.inputs[input], keys);
    if (groups * 2 > rows) return false;
    const double joined = cardinality_.rows(join);
    // The keys of the right input filter the left one even through an aggregate.
    const bool isFiltered = input == 0 && ignoresUnmatched(join.as<Join>()->kind, 0);
    const double share = isFiltered ? std::min(1.0, joined / rows) : 1;
    // The final keys' own statistics would cost a sample of each.
    const double finalGroups = std::min(groups, cardinality_.rows(*join.inputs[1 - input]));
    double perJoinedRow = groupingCost(exprsOf(op.keys), finalGroups);
    for (const AggregateCall& call : op.calls)
      perJoinedRow += call.filter ? costOf(*call.filter) : 0;
    const double late = joined * perJoinedRow + rows * share * (input == 0 ? kProbe : kInsert);
    const double early = (rows * groupingCost(keys, groups * share) + groups * kNewGroup) * share;
    return compileCost(op) + early + late * groups / rows < late;
  }

  PlanPtr split(PlanNode& node, size_t input, const ExprList& keys) {
    Aggregate& aggregate = *node.as<Aggregate>();
    const PlanPtr join = node.inputs[0];
    SplitAggregate steps;
    Renaming renaming;
    for (const ExprPtr& key : keys) {
      renaming[key->column] = addKey(steps.first, key, workspace_.columns);
    }
    const ColumnSet side = outputSet(*join->inputs[input]);
    for (AggregateCall call : aggregate.calls) {
      const ExprPtr late = filtersLate(call, side) ? std::exchange(call.filter, nullptr) : nullptr;
      steps.split(call, workspace_, late ? rename(late, renaming) : nullptr);
    }
    renameReads(node, renaming);
    renameReads(*join, renaming);
    steps.second.keys = std::move(aggregate.keys);
    steps.second.groupsOfEmptyInput = std::move(aggregate.groupsOfEmptyInput);

    const double before = cardinality_.rows(*join->inputs[input]);
    join->inputs[input] = makePlan(std::move(steps.first), {join->inputs[input]});
    join->estimatedRows *= cardinality_.rows(*join->inputs[input]) / before;
    return steps.finish(join);
  }

  Workspace& workspace_;
  Cardinality cardinality_;
};

}  // namespace

void aggregateBeforeJoining(Workspace& workspace) {
  EarlyAggregation aggregation(workspace);
  workspace.forEachRoot([&](PlanPtr& root) { aggregation.rewrite(root); });
}

}  // namespace hqlc
