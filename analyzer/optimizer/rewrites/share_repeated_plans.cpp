#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/plan_matcher.h"

// A subquery that is written twice is computed once, if its result is small beside its work.
namespace hqlc {
namespace {

/// Plans whose shapes hash alike seldom differ; the bound keeps the search linear if they do.
constexpr size_t kMostCandidates = 4;
constexpr double kLeastReduction = 4;

/// Blind to columns, which differ between any two plans.
size_t shapeOf(const Expr& expr) {
  if (expr.kind == ExprKind::Literal) return hashExpr(expr);
  size_t hash = static_cast<size_t>(expr.kind);
  for (const ExprPtr& argument : expr.arguments) hash = hash * 31 + shapeOf(*argument);
  return hash;
}

class RepeatedPlans {
 public:
  explicit RepeatedPlans(Workspace& workspace)
      : columns_(workspace.columns), cardinality_(workspace) {}

  void share(PlanPtr& root) {
    recordShapes(*root);
    visit(root, false);
  }

 private:
  struct Host {
    PlanPtr* plan;
    std::shared_ptr<SharedPlan> shared;
  };

  size_t recordShapes(const PlanNode& node) {
    if (node.as<Project>()) return recordShapes(*node.inputs[0]);
    size_t hash = node.op.index();
    if (const auto* scan = node.as<Scan>()) hash += std::hash<std::string>()(scan->table->name);
    if (node.as<Scan>() || node.as<Filter>()) {
      forEachExpr(node, [&](const ExprPtr& term) { hash += shapeOf(*term); });
    }
    for (const PlanPtr& input : node.inputs) hash = hash * 1000003 + recordShapes(*input);
    return shapes_[&node] = hash;
  }

  /// Only a whole tree of joins counts: a part of one gains more from being ordered with the rest.
  void visit(PlanPtr& slot, bool beneathJoin) {
    const PlanPtr node = slot;
    if (node->as<Aggregate>() || (node->as<Join>() && !beneathJoin)) {
      std::vector<Host>& hosts = hosts_[shapes_[node.get()]];
      for (Host& host : hosts) {
        if (tryToShare(host, slot)) return;
      }
      if (hosts.size() < kMostCandidates) hosts.push_back({&slot});
    }
    for (PlanPtr& input : node->inputs) visit(input, node->as<Join>() != nullptr);
  }

  bool tryToShare(Host& host, PlanPtr& guest) {
    if (!isRepeatable(*guest) || !isWorthStoring(*guest)) return false;
    PlanMatcher matcher(columns_, PlanMatcher::ScanFilters::MustAgree);
    if (!matcher.match(*host.plan, *guest)) return false;
    SharedRef ref{.columns = outputsOf(*guest)};
    Renaming moved;
    if (!host.shared) {
      const SharedRef& first = sharePlan(*host.plan, "repeated subquery", columns_);
      for (size_t i = 0; i < first.columns.size(); ++i)
        moved[first.columns[i]] = first.sourceColumns[i];
      host = {&first.source->plan, first.source};
    }
    for (const ColumnId id : ref.columns) {
      ref.sourceColumns.push_back(rename(matcher.renaming.at(id), moved));
    }
    ref.source = host.shared;
    guest = makePlan(std::move(ref));
    return true;
  }

  bool isWorthStoring(PlanNode& plan) {
    return plan.as<Aggregate>() ||
           cardinality_.rows(plan) * kLeastReduction <= cardinality_.rowsRead(plan);
  }

  ColumnTable& columns_;
  Cardinality cardinality_;
  std::unordered_map<const PlanNode*, size_t> shapes_;
  std::unordered_map<size_t, std::vector<Host>> hosts_;
};

}  // namespace

void shareRepeatedPlans(Workspace& workspace) {
  RepeatedPlans plans(workspace);
  workspace.forEachRoot([&](PlanPtr& root) { plans.share(root); });
}

}  // namespace hqlc
