#include "analyzer/lineage/plan_index.h"

namespace hqlc {

std::vector<const BoundQuery*> writtenQueriesOf(const BoundStatement& statement) {
  if (const auto* query = statement.as<BoundQuery>()) return {query};
  if (const auto* ddl = statement.as<BoundDdl>(); ddl && ddl->query) return {&*ddl->query};
  std::vector<const BoundQuery*> queries;
  if (const auto* write = statement.as<BoundWrite>()) {
    for (const WriteBranch& branch : write->branches) queries.push_back(&branch.select);
  }
  return queries;
}

PlanIndex::PlanIndex(const std::vector<const BoundQuery*>& queries, const ColumnTable& columns)
    : makers_(columns.size()) {
  std::vector<Root> roots;
  roots.reserve(queries.size());
  for (const BoundQuery* query : queries)
    roots.push_back({query->query.plan.get(), nullptr, false});
  for (size_t i = 0; i < roots.size(); ++i) {
    const Root root = roots[i];
    if (!places_.contains(root.node)) add(*root.node, root.parent, root.inView, roots);
  }
  for (const PlanNode* node : nodes_) {
    if (const auto* reference = node->as<SharedRef>())
      places_[reference->source->plan.get()].readers.push_back(node);
  }
}

void PlanIndex::add(const PlanNode& node, const PlanNode* parent, bool inView,
                    std::vector<Root>& roots) {
  Place& place = places_[&node] = {parent, inView, nodes_.size()};
  nodes_.push_back(&node);
  size_t position = 0;
  for (const ColumnId id : columnsMadeBy(node))
    makers_[static_cast<size_t>(id)] = {&node, position++};

  if (const auto* reference = node.as<SharedRef>()) {
    const SharedPlan& source = *reference->source;
    roots.push_back(
        {source.plan.get(), nullptr, inView || source.origin == SharedPlan::Origin::View});
  }
  const std::function<bool(const Expr&)> noteSubquery = [&](const Expr& expr) {
    if (expr.subquery) roots.push_back({expr.subquery->plan.get(), &node, inView});
    return false;
  };
  forEachExpr(node, [&](const ExprPtr& expr) { anyExpr(*expr, noteSubquery); });
  for (const PlanPtr& input : node.inputs) add(*input, &node, inView, roots);
  place.end = nodes_.size();
}

bool PlanIndex::provides(const PlanNode& node, ColumnId column) const {
  const PlanNode* maker = makerOf(column).node;
  if (maker == nullptr) return false;
  const Place& place = places_.at(&node);
  const size_t at = places_.at(maker).begin;
  return place.begin <= at && at < place.end;
}

const Expr* PlanIndex::definitionOf(ColumnId column) const {
  const auto [node, position] = makerOf(column);
  if (node == nullptr) return nullptr;
  if (const auto* project = node->as<Project>()) return project->assignments[position].expr.get();
  const auto* aggregate = node->as<Aggregate>();
  const bool isKey = aggregate != nullptr && position < aggregate->keys.size();
  return isKey ? aggregate->keys[position].expr.get() : nullptr;
}

std::optional<ColumnId> PlanIndex::copiedFrom(ColumnId column) const {
  const auto [node, position] = makerOf(column);
  if (node != nullptr && node->as<SharedRef>())
    return node->as<SharedRef>()->sourceColumns[position];
  const Expr* definition = definitionOf(column);
  if (definition == nullptr || definition->kind != ExprKind::Column) return std::nullopt;
  return definition->column;
}

ColumnId PlanIndex::originOf(ColumnId column) const {
  while (const std::optional<ColumnId> source = copiedFrom(column)) column = *source;
  return column;
}

std::optional<TracedColumn> PlanIndex::trace(ColumnId column) const {
  const auto [node, position] = makerOf(originOf(column));
  const Scan* scan = node != nullptr ? node->as<Scan>() : nullptr;
  if (scan == nullptr) return std::nullopt;
  const Table& table = *scan->table;
  const ScanColumn& read = scan->columns[position];
  switch (read.source) {
    case ScanColumn::Source::Data: return TracedColumn{&table, &table.columns()[read.index]};
    case ScanColumn::Source::PartitionKey:
      return TracedColumn{&table, &table.partitionKeys[read.index], true};
    default: return std::nullopt;
  }
}

const Expr& PlanIndex::throughAliases(const Expr& expr) const {
  if (expr.kind != ExprKind::Column) return expr;
  const Expr* definition = definitionOf(originOf(expr.column));
  return definition != nullptr ? *definition : expr;
}

}  // namespace hqlc
