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

ColumnSet storedColumns(PlanPtr& root) {
  std::vector<ColumnId> ids;
  forEachNode(root, [&](PlanPtr& node) {
    if (!node->as<Scan>()) return;
    for (const ScanColumn& column : node->as<Scan>()->columns) ids.push_back(column.id);
  });
  return ColumnSet(std::move(ids));
}

/// A result keeps its name. A computed original takes it over; a table's column stays as it is,
/// and is copied if its name differs.
void restoreOutputs(Query& query, const Renaming& originals, const ColumnTable& columns) {
  const ColumnSet stored = storedColumns(query.plan);
  std::unordered_set<ColumnId> taken(query.outputs.begin(), query.outputs.end());
  Renaming takenOver;
  Renaming replaced;
  std::vector<Assignment> copies;
  for (const ColumnId id : ColumnSet(query.outputs)) {
    const ColumnId original = rename(id, originals);
    if (original == id) continue;
    const bool isStored = stored.contains(original);
    if ((isStored && columns[original].name != columns[id].name) ||
        !taken.insert(original).second) {
      copies.push_back({id, columns.reference(original)});
    } else if (isStored) {
      replaced[id] = original;
    } else {
      takenOver[original] = id;
    }
  }
  for (ColumnId& id : query.outputs) id = rename(id, replaced);
  query.plan = withProject(query.plan, std::move(copies));
  forEachNode(query.plan, [&](PlanPtr& node) {
    renameResults(*node, [&](ColumnId id) { return rename(id, takenOver); });
    renameReads(*node, takenOver);
  });
}

}  // namespace

void removeCopies(Workspace& workspace) {
  Renaming originals;
  const std::vector<SharedUse> shared = workspace.sharedPlans();
  for (size_t i = shared.size(); i-- > 0;) removeCopiesIn(shared[i].source->plan, originals);
  for (Query& query : workspace.queries) {
    removeCopiesIn(query.plan, originals);
    restoreOutputs(query, originals, workspace.columns);
  }
}

}  // namespace hqlc
