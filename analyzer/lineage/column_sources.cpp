#include "analyzer/lineage/column_sources.h"

#include <algorithm>

namespace hqlc::lineage {
namespace {

/// UPDATE and MERGE bind to a choice between a column's old and new value, which nobody wrote.
bool choosesAssignedValue(const Expr& expr, const ast::Statement& statement) {
  return (statement.as<ast::Update>() || statement.as<ast::Merge>()) &&
         expr.kind == ExprKind::Case && expr.span == expr.arguments[1]->span;
}

}  // namespace

std::string datasetName(const Table& table) {
  if (!table.temporary || !table.definedAt) return table.qualifiedName();
  return table.qualifiedName() + "@" + table.definedAt.file->path();
}

std::string datasetReadBy(const PlanNode& node) {
  if (const auto* scan = node.as<Scan>()) return datasetName(*scan->table);
  if (const auto* unknown = node.as<OpaqueSource>()) return unknown->name;
  const auto* reference = node.as<SharedRef>();
  const bool isView = reference && reference->source->origin == SharedPlan::Origin::View;
  return isView ? reference->source->name : "";
}

const Sources& ColumnSources::of(ColumnId column) {
  const auto known = found_.find(column);
  return known != found_.end() ? known->second : found_.emplace(column, find(column)).first->second;
}

void ColumnSources::add(ColumnId column, Derivation least, Sources& into) {
  for (const auto& [source, derivation] : of(column)) {
    const Derivation chain = std::max(derivation, least);
    Derivation& kept = into.try_emplace(source, chain).first->second;
    kept = combined(kept, chain);
  }
}

void ColumnSources::add(const std::vector<ExprPtr>& exprs, Derivation least, Sources& into) {
  for (const ExprPtr& expr : exprs) add(*expr, least, into);
}

void ColumnSources::add(const Expr& expr, Derivation least, Sources& into) {
  if (expr.kind == ExprKind::Column) return add(expr.column, least, into);
  if (choosesAssignedValue(expr, *statement_.syntax)) {
    add(*expr.arguments[0], Derivation::Condition, into);
    return add({expr.arguments[1], expr.arguments[2]}, least, into);
  }
  if (!expr.implicit) least = std::max(least, Derivation::Computed);
  add(expr.arguments, least, into);
  if (!expr.subquery || expr.kind == ExprKind::Exists) return;
  for (const ColumnId output : expr.subquery->outputs) add(output, least, into);
}

Sources ColumnSources::find(ColumnId column) {
  Sources sources;
  const auto [node, position] = plan_.makerOf(column);
  if (node == nullptr) return sources;
  if (const std::string dataset = datasetReadBy(*node); !dataset.empty()) {
    sources[{dataset, statement_.columns[column].name}] = Derivation::Copied;
  } else if (const std::optional<ColumnId> original = plan_.copiedFrom(column)) {
    sources = of(*original);
  } else if (const Expr* definition = plan_.definitionOf(column)) {
    add(*definition, Derivation::Copied, sources);
  } else if (const auto* aggregate = node->as<Aggregate>()) {
    for (const AggregateCall& call : aggregate->calls) {
      if (call.id == column) add(call.arguments, Derivation::Aggregated, sources);
    }
  } else if (const auto* window = node->as<Window>()) {
    add(window->calls[position].arguments, Derivation::Computed, sources);
    add(window->partitionBy, Derivation::Computed, sources);
    for (const SortKey& key : window->orderBy) add(*key.expr, Derivation::Computed, sources);
  } else if (const auto* set = node->as<SetOperation>()) {
    for (const std::vector<ColumnId>& input : set->inputColumns) {
      if (position < input.size()) add(input[position], Derivation::Copied, sources);
      if (set->kind == SetKind::Except) break;
    }
  } else if (const auto* generate = node->as<Generate>()) {
    add(generate->arguments, Derivation::Computed, sources);
  } else if (const auto* transform = node->as<Transform>()) {
    add(transform->arguments, Derivation::Computed, sources);
  }
  return sources;
}

}  // namespace hqlc::lineage
