#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/queries.h"
#include "common/strings.h"

namespace hqlc::binder {
namespace {

/// The output that `ORDER BY 2` stands for; null if the key is no position.
ExprPtr outputAtPosition(const ast::Expr& key, const Place& place) {
  Binder& binder = place.binder;
  const auto* literal = key.as<ast::Literal>();
  if (literal == nullptr || literal->kind != ast::LiteralKind::Integer ||
      !(binder.settings().flag("hive.orderby.position.alias") ||
        binder.settings().flag("hive.groupby.orderby.position.alias"))) {
    return nullptr;
  }
  if (place.block.itemsAreOpen) return makeOpaque(key.span);
  const std::vector<Item>& items = place.block.items;
  const auto position = static_cast<size_t>(toInteger(literal->text).value_or(0));
  if (position < 1 || position > items.size()) {
    return binder.invalid(kOrderByPosition, key.span, "the query has no output {}", literal->text);
  }
  return binder.columns.reference(items[position - 1].id, key.span);
}

/// A name means an output before it means an input, unless the key repeats a whole select item.
ExprPtr bindKey(const ast::Expr& key, Place place) {
  if (key.as<ast::ColumnRef>()) {
    place.aliases = Aliases::BeforeInputs;
    return bindExpr(key, place);
  }
  const std::vector<Item>& items = place.block.items;
  return bindWithAliases(key, place, [&](const ExprPtr& bound) {
    return std::any_of(items.begin(), items.end(),
                       [&](const Item& item) { return item.expr && sameExpr(*item.expr, *bound); });
  });
}

void checkClauses(Binder& binder, const ast::Query& query) {
  const auto refuseBoth = [&](const auto& first, const auto& second, std::string_view names) {
    if (first && second) binder.error(kInvalidQuery, second.span, "a query cannot have {}", names);
  };
  refuseBoth(query.orderBy, query.sortBy, "both ORDER BY and SORT BY");
  refuseBoth(query.orderBy, query.clusterBy, "both ORDER BY and CLUSTER BY");
  refuseBoth(query.orderBy, query.distributeBy, "both ORDER BY and DISTRIBUTE BY");
  refuseBoth(query.clusterBy, query.distributeBy, "both CLUSTER BY and DISTRIBUTE BY");
  refuseBoth(query.clusterBy, query.sortBy, "both CLUSTER BY and SORT BY");
  if (query.orderBy && !query.limit && isStrict(binder, "orderby.no.limit")) {
    binder.error(kInvalidQuery, query.orderBy.span, "strict mode forbids ORDER BY without LIMIT")
        .withHelp("add a LIMIT, or turn off hive.strict.checks.orderby.no.limit and strict mode");
  }
}

Span spanOfSort(const ast::Query& query) {
  if (query.orderBy) return query.orderBy.span;
  return query.sortBy ? query.sortBy.span : query.clusterBy.span;
}

}  // namespace

Sort bindSort(Binder& binder, const ast::Query& query, QueryBlock& block) {
  checkClauses(binder, query);
  const Place place{binder, block, Clause::OrderBy};
  Sort sort{.isOrderBy = static_cast<bool>(query.orderBy)};
  for (const ast::SortKey& key : query.orderBy) {
    const ExprPtr output = outputAtPosition(*key.expr, place);
    sort.keys.push_back({output ? output : bindKey(*key.expr, place), sortOrderOf(binder, key)});
  }
  for (const ast::SortKey& key : query.sortBy) {
    sort.keys.push_back({bindKey(*key.expr, place), sortOrderOf(binder, key)});
  }
  for (const ast::ExprPtr& key : query.clusterBy) sort.keys.push_back({bindKey(*key, place)});
  // With one reducer, DISTRIBUTE BY moves no row; its keys are only checked.
  Sort distribution{.isOrderBy = false};
  for (const ast::ExprPtr& key : query.distributeBy) {
    distribution.keys.push_back({bindKey(*key, place)});
  }
  restrictToOutputs(binder, distribution, block);
  return sort;
}

void restrictToOutputs(Binder& binder, Sort& sort, const QueryBlock& block) {
  if (sort.keys.empty() || block.itemsAreOpen) return;
  const auto reportHidden = [&](const ExprPtr& column) {
    binder
        .error(isQualified(*column) ? kUnknownQualifiedColumn : kUnknownColumn, column->span,
               "'{}' is not an output of the query", binder.columns[column->column].name)
        .withHelp(sort.isOrderBy ? "SELECT DISTINCT can be ordered only by its outputs"
                                 : "SORT, DISTRIBUTE and CLUSTER BY see only the outputs");
    return makeOpaque(column->span);
  };
  Substitution outputs(block.scope, reportHidden);
  std::unordered_set<ColumnId> ids;
  for (const Item& item : block.items) {
    ids.insert(item.id);
    // To SORT BY, a column that was given another name is known only by that name.
    const bool isRenamed = item.expr && item.expr->kind == ExprKind::Column &&
                           item.output.origin == OutputColumn::Origin::Alias &&
                           binder.columns[item.expr->column].name != item.output.name;
    const bool isHidden = isRenamed && !sort.isOrderBy && !block.grouping.isActive();
    outputs.add(item.expr && !isHidden ? item.expr : binder.columns.reference(item.id), item.id);
  }
  for (SortKey& key : sort.keys) {
    key.expr = rewriteExpr(outputs.apply(key.expr), [&](const ExprPtr& part) {
      const bool isHidden = part->kind == ExprKind::Column && !ids.contains(part->column);
      return isHidden && !isOpaque(part->type) ? reportHidden(part) : part;
    });
  }
}

PlanPtr addSortAndLimit(PlanPtr input, Sort sort, const ast::Query& query) {
  if (!sort.keys.empty()) input = makePlan(std::move(sort), {std::move(input)}, spanOfSort(query));
  if (!query.limit) return input;
  const Limit limit{static_cast<uint64_t>(query.limit->offset),
                    query.limit->opaque ? INT32_MAX : static_cast<uint64_t>(query.limit->count)};
  return makePlan(limit, {std::move(input)}, query.limit->span);
}

void sortOutputs(Binder& binder, const ast::Query& query, Rows& rows) {
  Sort sort;
  if (query.orderBy || query.sortBy || query.clusterBy || query.distributeBy) {
    QueryBlock block{.items = rows.items, .itemsAreOpen = rows.open};
    block.scope.relations.push_back(relationOf(rows, "", query.span));
    sort = bindSort(binder, query, block);
    restrictToOutputs(binder, sort, block);
  }
  rows.plan = addSortAndLimit(std::move(rows.plan), std::move(sort), query);
}

}  // namespace hqlc::binder
