#include <unordered_set>

#include "analyzer/optimizer/rewrites/rewrites.h"

// Projections pass their input's columns on, so whatever reads a copy can read the original. Most
// projections then vanish, and the joins above and below them can be ordered together.
namespace hqlc {
namespace {

void removeCopiesIn(PlanPtr& root, Renaming& originals) {
  forEachNode(root, [&](PlanPtr& node) {
    renameReads(*node, originals);
    if (auto* ref = node->as<SharedRef>()) {
      for (ColumnId& id : ref->sourceColumns) id = rename(id, originals);
    }
    auto* project = node->as<Project>();
    if (!project) return;
    std::erase_if(project->assignments, [&](const Assignment& each) {
      if (isColumn(each.expr)) originals[each.id] = each.expr->column;
      return isColumn(each.expr);
    });
    if (project->assignments.empty()) node = PlanPtr(node->inputs[0]);
  });
}

/// A result keeps its own column if it has another name than the original, or shares it.
void renameOutputs(Query& query, const Renaming& originals, const ColumnTable& columns) {
  std::unordered_set<ColumnId> taken(query.outputs.begin(), query.outputs.end());
  std::unordered_set<ColumnId> copied;
  std::vector<Assignment> copies;
  for (ColumnId& id : query.outputs) {
    const ColumnId original = rename(id, originals);
    if (original == id) continue;
    if (columns[original].name == columns[id].name && taken.insert(original).second) {
      id = original;
    } else if (copied.insert(id).second) {
      copies.push_back({id, columns.reference(original)});
    }
  }
  query.plan = withProject(query.plan, std::move(copies));
}

}  // namespace

void removeCopies(Workspace& workspace) {
  Renaming originals;
  const std::vector<SharedUse> shared = workspace.sharedPlans();
  for (size_t i = shared.size(); i-- > 0;) removeCopiesIn(shared[i].source->plan, originals);
  for (Query& query : workspace.queries) {
    removeCopiesIn(query.plan, originals);
    renameOutputs(query, originals, workspace.columns);
  }
}

}  // namespace hqlc
