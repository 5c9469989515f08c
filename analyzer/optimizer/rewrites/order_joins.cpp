#include <bit>
#include <deque>

#include "analyzer/optimizer/cost/join_cost.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// Finds the cheapest bushy order of each tree of joins by dynamic programming over its connected
// sets of relations. With too many for that, the smallest joins are first made greedily.
namespace hqlc {
namespace {

constexpr size_t kMostSearched = 10;

class JoinSearch {
 public:
  JoinSearch(const JoinGraph& graph, const JoinCosts& costs) : costs_(costs) {
    for (size_t i = 0; i < graph.relations.size(); ++i)
      units_.push_back(&kept_.emplace_back(costs.leaf(i)));
  }

  /// Cross products are considered only where nothing else will do.
  const JoinTree& findBest() {
    while (units_.size() > kMostSearched) {
      if (!joinSmallest(false)) joinSmallest(true);
    }
    if (!searchAll(false)) searchAll(true);
    return best_.back();
  }

 private:
  std::optional<JoinTree> tryJoin(const JoinTree& a, const JoinTree& b, bool mayCross,
                                  std::optional<double> rows) const {
    if (!mayCross && !(a.neighbours & b.relations)) return std::nullopt;
    return costs_.join(a, b, rows);
  }

  bool joinSmallest(bool mayCross) {
    std::optional<JoinTree> smallest;
    for (size_t i = 0; i < units_.size(); ++i) {
      for (size_t j = i + 1; j < units_.size(); ++j) {
        const auto tree = tryJoin(*units_[i], *units_[j], mayCross, std::nullopt);
        if (tree && (!smallest || tree->rows < smallest->rows)) smallest = tree;
      }
    }
    if (!smallest) return false;
    std::erase_if(units_,
                  [&](const JoinTree* unit) { return unit->relations & smallest->relations; });
    units_.push_back(&kept_.emplace_back(*smallest));
    return true;
  }

  bool searchAll(bool mayCross) {
    best_.assign(size_t{1} << units_.size(), {});
    for (size_t i = 0; i < units_.size(); ++i) best_[size_t{1} << i] = *units_[i];
    for (size_t set = 1; set < best_.size(); ++set) {
      // Each split once: the first unit of the set is always in the first part.
      const size_t others = set & (set - 1);
      for (size_t second = others & -others; second != 0; second = (second - others) & others) {
        const JoinTree& a = best_[set ^ second];
        const JoinTree& b = best_[second];
        if (a.relations != 0 && b.relations != 0) consider(a, b, mayCross, best_[set]);
      }
    }
    return best_.back().relations != 0;
  }

  void consider(const JoinTree& a, const JoinTree& b, bool mayCross, JoinTree& best) const {
    const bool known = best.relations != 0;
    const auto tree = tryJoin(a, b, mayCross, known ? std::optional(best.rows) : std::nullopt);
    if (tree && (!known || tree->cost() < best.cost())) best = *tree;
  }

  const JoinCosts& costs_;
  std::deque<JoinTree> kept_;
  std::vector<const JoinTree*> units_;
  /// By set of units; without relations where a set cannot be joined.
  std::vector<JoinTree> best_;
};

/// The column of the largest table, whose scan gains most from the join's keys.
const ExprPtr& columnIn(const JoinGraph::EqualColumns& equal, RelationSet set) {
  const JoinGraph::EqualColumns::Member* best = nullptr;
  const auto gain = [](const ValueProfile& profile) {
    return profile.takesJoinKeys ? profile.originRows : 0;
  };
  for (const auto& member : equal.members) {
    if (!includes(set, relationBit(member.relation))) continue;
    if (!best || gain(member.profile) > gain(best->profile)) best = &member;
  }
  return best->column;
}

PlanPtr buildPlan(const JoinTree& tree, const JoinGraph& graph, const JoinCosts& costs) {
  if (!tree.probe) return graph.relations[std::countr_zero(tree.relations)].plan;
  const RelationSet left = tree.probe->relations;
  const RelationSet right = tree.build->relations;
  ExprList terms;
  for (const JoinGraph::EqualColumns& equal : graph.classes) {
    if (!(equal.relations & left) || !(equal.relations & right)) continue;
    terms.push_back(makeCompare(CompareOp::Equal, columnIn(equal, left), columnIn(equal, right)));
  }
  for (const JoinGraph::Predicate& predicate : graph.predicates) {
    if (belongsTo(predicate, left, right)) terms.push_back(predicate.expr);
  }
  Join join;
  if (const auto* attachment = costs.attachmentOf(*tree.build)) {
    join = attachment->join;
  } else if (const auto* exchanged = costs.attachmentOf(*tree.probe)) {
    join = exchanged->join;
    join.kind = *mirrored(join.kind);
  } else {
    join.conditions = std::exchange(terms, {});
  }
  PlanPtr plan = makePlan(std::move(join), {buildPlan(*tree.probe, graph, costs),
                                            buildPlan(*tree.build, graph, costs)});
  plan = withFilter(plan, std::move(terms));
  plan->estimatedRows = tree.rows;
  return plan;
}

/// The columns that something other than a scan or a join reads.
ColumnSet carriedColumns(Workspace& workspace) {
  std::vector<ColumnId> ids;
  const auto add = [&](const std::vector<ColumnId>& more) {
    ids.insert(ids.end(), more.begin(), more.end());
  };
  for (const Query& query : workspace.queries) add(query.outputs);
  workspace.forEachNode([&](PlanPtr& node) {
    if (const auto* ref = node->as<SharedRef>()) add(ref->sourceColumns);
    if (!node->as<Scan>() && !node->as<Join>()) add(columnsReadBy(*node).ids());
  });
  return ColumnSet(std::move(ids));
}

class JoinOrderer {
 public:
  explicit JoinOrderer(Workspace& workspace)
      : columns_(workspace.columns), cardinality_(workspace), carried_(carriedColumns(workspace)) {}

  void order(PlanPtr& node) {
    if (startsJoinGraph(*node)) {
      const JoinGraph graph =
          buildJoinGraph(node, cardinality_, [&](PlanPtr& plan) { order(plan); });
      const JoinCosts costs(graph, cardinality_, columns_, carried_);
      node = buildPlan(JoinSearch(graph, costs).findBest(), graph, costs);
      return;
    }
    for (PlanPtr& input : node->inputs) order(input);
    // A join that cannot move can still hold its smaller input in memory.
    if (node->as<Join>() && mirrored(node->as<Join>()->kind) &&
        cardinality_.rows(*node->inputs[0]) < cardinality_.rows(*node->inputs[1])) {
      exchangeInputs(*node);
    }
  }

 private:
  const ColumnTable& columns_;
  Cardinality cardinality_;
  const ColumnSet carried_;
};

}  // namespace

void orderJoins(Workspace& workspace) {
  JoinOrderer orderer(workspace);
  const std::vector<SharedUse> shared = workspace.sharedPlans();
  for (size_t i = shared.size(); i-- > 0;) orderer.order(shared[i].source->plan);
  for (Query& query : workspace.queries) orderer.order(query.plan);
}

}  // namespace hqlc
