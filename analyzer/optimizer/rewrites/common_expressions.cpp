#include "analyzer/optimizer/rewrites/rewrites.h"

// What an operator computes more than once moves to a projection beneath it. That computes it for
// every row, so one of its uses must do so already: the others may be guarded against an error.
namespace hqlc {
namespace {

/// Finding repeats takes time that grows with an expression's size times its depth.
constexpr size_t kLargestExpr = 500;
constexpr double kLeastCost = 2;

bool isConditional(const Expr& parent, size_t argument) {
  const bool stopsEarly = parent.kind == ExprKind::And || parent.kind == ExprKind::Or ||
                          parent.kind == ExprKind::Case || parent.kind == ExprKind::Coalesce ||
                          parent.kind == ExprKind::InList;
  return stopsEarly && argument > 0;
}

class RepeatFinder {
 public:
  void count(const ExprPtr& expr, bool always) {
    if (isLargerThan(*expr, kLargestExpr) || costOf(*expr) < kLeastCost) return;
    const size_t index = seen_.add(expr);
    uses_.resize(seen_.size());
    const Use before = uses_[index];
    uses_[index] = {before.count + 1, before.always || always};
    if (before.count > 0) return;
    for (size_t i = 0; i < expr->arguments.size(); ++i) {
      count(expr->arguments[i], always && !isConditional(*expr, i));
    }
  }

  ExprPtr replaceRepeats(const ExprPtr& expr, ColumnTable& columns) {
    if (isLargerThan(*expr, kLargestExpr)) return expr;
    const std::optional<size_t> index = seen_.find(*expr);
    if (index && uses_[*index].count > 1 && uses_[*index].always) {
      ExprPtr& column = uses_[*index].column;
      if (!column) column = columns.reference(assignColumn(expr, repeats, columns));
      return column;
    }
    ExprList arguments = expr->arguments;
    for (ExprPtr& argument : arguments) argument = replaceRepeats(argument, columns);
    return arguments == expr->arguments ? expr : withArguments(*expr, std::move(arguments));
  }

  std::vector<Assignment> repeats;

 private:
  struct Use {
    int count = 0;
    bool always = false;
    ExprPtr column;
  };

  ExprSet seen_;
  std::vector<Use> uses_;
};

void computeOnce(PlanNode& node, ColumnTable& columns) {
  RepeatFinder finder;
  if (const auto* project = node.as<Project>()) {
    for (const Assignment& each : project->assignments) finder.count(each.expr, true);
  } else if (const auto* aggregate = node.as<Aggregate>()) {
    for (const Assignment& key : aggregate->keys) finder.count(key.expr, true);
    for (const AggregateCall& call : aggregate->calls) {
      if (call.filter) finder.count(call.filter, true);
      for (const ExprPtr& argument : call.arguments) finder.count(argument, !call.filter);
    }
  } else {
    return;
  }
  forEachExpr(node, [&](ExprPtr& expr) { expr = finder.replaceRepeats(expr, columns); });
  if (finder.repeats.empty()) return;
  node.inputs[0] = withProject(node.inputs[0], std::move(finder.repeats));
  computeOnce(*node.inputs[0], columns);
}

}  // namespace

void computeCommonExpressionsOnce(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) { computeOnce(*node, workspace.columns); });
}

}  // namespace hqlc
