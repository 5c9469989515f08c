#include "analyzer/optimizer/rewrites/rewrites.h"

// Removes the columns that nothing reads, and the operators that only made such columns. Execution
// would skip them anyway, but they would mislead costs and block other rewrites.
namespace hqlc {
namespace {

class ColumnPruner {
 public:
  explicit ColumnPruner(const ColumnTable& columns) : used_(columns.size()) {}

  void use(const std::vector<ColumnId>& ids) {
    for (const ColumnId id : ids) used_[static_cast<size_t>(id)] = true;
  }

  /// Every reader of the node's columns must have been seen.
  void prune(PlanPtr& node) {
    if (node->as<Scan>()) use(columnsReadBy(*node).ids());
    std::visit([&](auto& op) { pruneOwn(op); }, node->op);
    if (addsNothing(*node)) {
      node = PlanPtr(node->inputs[0]);
      return prune(node);
    }
    if (isScalarAggregate(*node) && node->as<Aggregate>()->calls.empty()) {
      node = makePlan(Values{.rows = {{}}});
    }
    use(columnsReadBy(*node).ids());
    // A subquery on the right may read the left's columns.
    for (size_t i = node->inputs.size(); i-- > 0;) prune(node->inputs[i]);
  }

 private:
  bool isUsed(ColumnId id) const { return used_[static_cast<size_t>(id)]; }

  bool addsNothing(const PlanNode& node) const {
    if (const auto* project = node.as<Project>()) return project->assignments.empty();
    if (const auto* window = node.as<Window>()) return window->calls.empty();
    const auto* join = node.as<Join>();
    return join && join->kind == JoinKind::Mark && !isUsed(join->mark);
  }

  void dropUnused(auto& parts) const {
    std::erase_if(parts, [&](const auto& part) { return !isUsed(part.id); });
  }

  /// For a list that runs parallel to `ids`.
  template <typename T>
  void dropUnused(std::vector<T>& parts, const std::vector<ColumnId>& ids) const {
    size_t kept = 0;
    for (size_t i = 0; i < ids.size(); ++i) {
      if (isUsed(ids[i])) std::swap(parts[kept++], parts[i]);
    }
    parts.resize(kept);
  }

  void dropUnusedFromRows(auto& rows, std::vector<ColumnId>& ids) const {
    for (auto& row : rows) dropUnused(row, ids);
    dropUnused(ids, ids);
  }

  void pruneOwn(Scan& op) { dropUnused(op.columns); }
  void pruneOwn(Project& op) { dropUnused(op.assignments); }
  void pruneOwn(Aggregate& op) { dropUnused(op.calls); }
  void pruneOwn(Window& op) { dropUnused(op.calls); }
  void pruneOwn(Values& op) { dropUnusedFromRows(op.rows, op.columns); }
  void pruneOwn(Expand& op) { dropUnusedFromRows(op.alternatives, op.columns); }
  void pruneOwn(SetOperation& op) { dropUnusedFromRows(op.inputColumns, op.columns); }
  void pruneOwn(SharedRef& op) {
    dropUnused(op.sourceColumns, op.columns);
    dropUnused(op.columns, op.columns);
    use(op.sourceColumns);
  }
  void pruneOwn(auto&) {}

  std::vector<bool> used_;
};

}  // namespace

void pruneColumns(Workspace& workspace) {
  ColumnPruner pruner(workspace.columns);
  for (const Query& query : workspace.queries) pruner.use(query.outputs);
  workspace.forEachRoot([&](PlanPtr& root) { pruner.prune(root); });
}

}  // namespace hqlc
