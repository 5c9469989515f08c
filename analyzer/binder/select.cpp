#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/planner_limits.h"
#include "analyzer/binder/queries.h"
#include "common/backticked.h"

namespace hqlc::binder {
namespace {

using Origin = OutputColumn::Origin;

/// The clauses that are bound over the block and then regrouped.
struct Tail {
  ExprPtr having;
  ExprPtr qualify;
  Sort sort;
};

From bindFrom(Binder& binder, const ast::Select& select, const Place* outer,
              std::optional<From> source) {
  From from;
  if (source) {
    from = std::move(*source);
  } else if (select.from) {
    from = bindSource(binder, *select.from, outer);
  } else {
    from.plan = makePlan(Values{.rows = {{}}}, {}, select.span);
  }
  for (const ast::LateralView& view : select.lateralViews) addLateralView(binder, view, from);
  return from;
}

void addItem(const Place& place, std::string name, ExprPtr expr, Span span, Origin origin) {
  Item item = makeItem(place.binder, std::move(name), expr->type, span);
  item.output.origin = origin;
  item.expr = std::move(expr);
  place.block.items.push_back(std::move(item));
}

void addStarItems(const Place& place, const StarColumns& star, Span span) {
  const bool qualifies = place.binder.settings().flag("hive.resultset.use.unique.column.names");
  for (const ScopeColumn& column : star.columns) {
    addItem(place, column.name, place.binder.columns.reference(column.id, span), span,
            Origin::Star);
    if (!qualifies || column.relation->alias.empty()) continue;
    place.block.items.back().output.header = column.relation->alias + "." + column.name;
  }
}

/// Writing out a `*` moves the items after it, which would change the names generated for them.
void pinName(const Place& place, const ast::SelectItem& item, const std::string& name) {
  Binder& binder = place.binder;
  const ast::Select* select = place.block.select;
  if (!binder.isExpanding(item.span) || select == binder.expansion->outermost || select->transform)
    return;
  if (std::cmp_equal(&item - select->items.items.data(), place.block.items.size())) return;
  binder.expand({item.span.file, item.span.end, item.span.end}, " AS " + backticked(name));
}

void addExpressionItem(const Place& place, const ast::SelectItem& written, Rows& rows) {
  ExprPtr expr = bindExpr(*written.expr, place);
  if (written.aliases.size() > 1) {
    place.binder.error(kInvalidQuery, written.span, "only a table function takes several aliases");
  }

  Origin origin = Origin::Alias;
  if (written.aliases.empty()) {
    origin = written.expr->as<ast::ColumnRef>() ? Origin::BareColumn : Origin::Expression;
    // An unset variable may hold any number of items, and an unknown function may make columns.
    rows.open |= written.expr->as<ast::Opaque>() != nullptr ||
                 (expr->kind == ExprKind::Opaque && written.expr->as<ast::Call>() &&
                  place.block.select->items.size() == 1);
  } else {
    place.binder.expand(written.aliases[0].span, backticked(written.aliases[0].text));
  }
  const std::optional<std::string> name = nameOfItem(written, place);
  rows.open |= !name;
  if (name && origin == Origin::Expression) pinName(place, written, *name);
  addItem(place, name.value_or(fmt::format("_c{}", place.block.items.size())), std::move(expr),
          written.span, origin);
}

/// Binds the items into the block, and tells `rows` of any that are not known.
void bindItems(const Place& place, Rows& rows) {
  place.block.items.reserve(place.block.select->items.size());
  for (const ast::SelectItem& written : place.block.select->items) {
    std::optional<StarColumns> star = expandStar(*written.expr, place);
    if (!star) {
      addExpressionItem(place, written, rows);
      continue;
    }
    addStarItems(place, *star, written.span);
    if (!star->open) continue;
    rows.makeColumn = rows.open ? nullptr : std::move(star->makeColumn);
    rows.open = true;
  }
}

ExprPtr bindLateCondition(const ast::Condition& condition, const Place& place) {
  const auto fits = [&](const ExprPtr& expr) {
    return !place.block.grouping.isActive() || isGrouped(expr, place.block);
  };
  return toCondition(place.binder, bindWithAliases(*condition.expr, place, fits));
}

bool callsUnknownFunction(const QueryBlock& block) {
  return std::any_of(block.items.begin(), block.items.end(),
                     [](const Item& item) { return hasOpaquePart(*item.expr); });
}

Tail bindConditions(Binder& binder, QueryBlock& block) {
  const ast::Select& select = *block.select;
  Tail tail;
  if (select.having) {
    tail.having = bindLateCondition(select.having, {binder, block, Clause::Having});
    if (!block.grouping.isActive() && !select.distinct && !callsUnknownFunction(block) &&
        !hasOpaquePart(*tail.having)) {
      binder.error(kInvalidQuery, select.having.span, "HAVING needs GROUP BY or an aggregate")
          .withHelp("filter rows with WHERE");
    }
  }
  if (select.qualify) {
    binder.requireHive4(select.qualify.span, "QUALIFY", kNewerSyntax);
    tail.qualify = bindLateCondition(select.qualify, {binder, block, Clause::Qualify});
  }
  return tail;
}

/// Makes all that comes after the aggregation read its keys instead of its input.
void regroup(Binder& binder, QueryBlock& block, Tail& tail) {
  const Substitution keys = groupKeySubstitution(binder, block);
  const auto apply = [&](ExprPtr& expr) {
    if (expr) expr = keys.apply(expr);
  };
  for (Item& item : block.items) apply(item.expr);
  for (PendingWindow& pending : block.windows) {
    for (ExprPtr& key : pending.window.partitionBy) apply(key);
    for (SortKey& key : pending.window.orderBy) apply(key.expr);
    for (WindowCall& call : pending.window.calls) {
      for (ExprPtr& argument : call.arguments) apply(argument);
    }
  }
  apply(tail.having);
  apply(tail.qualify);
  for (SortKey& key : tail.sort.keys) apply(key.expr);
  for (ExprPtr& column : block.grouping.correlatedUses) apply(column);
}

void noteSubqueryUse(const QueryBlock& block) {
  if (block.outer == nullptr) return;
  SubqueryUse& use = *block.outer->subquery;
  use.hasWindow |= !block.windows.empty();
  use.aggregatesWithoutKeys |= block.grouping.isActive() && !block.grouping.written;
}

/// Stacks the block's operators on its filtered input, up to the select list.
PlanPtr assemble(Binder& binder, PlanPtr plan, QueryBlock& block, Tail& tail) {
  const ast::Select& select = *block.select;
  noteSubqueryUse(block);
  if (select.windows && block.windows.empty() && !callsUnknownFunction(block)) {
    binder.error(kInvalidQuery, select.windows.span, "WINDOW needs a function call with OVER");
  }
  if (select.groupBy) checkGroupingSets(binder, block.grouping.aggregate, select.groupBy->span);
  if (block.grouping.isActive()) {
    regroup(binder, block, tail);
    plan = makePlan(std::move(block.grouping.aggregate), {std::move(plan)},
                    select.groupBy ? select.groupBy->span : select.items.span);
  }
  if (tail.having) plan = makeFilter(std::move(plan), tail.having, select.having.span);
  plan = addWindows(std::move(plan), std::move(block.windows));
  if (tail.qualify) plan = makeFilter(std::move(plan), tail.qualify, select.qualify.span);
  return plan;
}

PlanPtr addOutputs(PlanPtr plan, const QueryBlock& block) {
  const ast::Select& select = *block.select;
  std::vector<Assignment> outputs;
  outputs.reserve(block.items.size());
  for (const Item& item : block.items) outputs.push_back({item.id, item.expr});
  if (select.distinct) {
    return makePlan(Aggregate{std::move(outputs)}, {std::move(plan)}, select.items.span);
  }
  return makePlan(Project{std::move(outputs)}, {std::move(plan)}, select.items.span);
}

Rows selectItems(Binder& binder, const ast::Query& query, QueryBlock& block, PlanPtr input) {
  const ast::Select& select = *block.select;
  Rows rows;
  bindItems({binder, block, Clause::Select}, rows);
  block.itemsAreOpen = rows.open;
  Tail tail = bindConditions(binder, block);
  if (!select.transform) {
    tail.sort = bindSort(binder, query, block);
    noteSortKeys(binder, query, tail.sort, block);
    if (select.distinct || !tail.sort.isOrderBy) restrictToOutputs(binder, tail.sort, block);
  }
  rows.plan = addOutputs(assemble(binder, std::move(input), block, tail), block);
  rows.items = std::move(block.items);
  if (select.transform) {
    rows = bindTransform(binder, *select.transform, std::move(rows));
    sortOutputs(binder, query, rows);
  } else {
    rows.plan = addSortAndLimit(std::move(rows.plan), std::move(tail.sort), query);
  }
  return rows;
}

/// The function's arguments are bound as the select list, so they may aggregate.
Rows selectTableFunction(Binder& binder, const ast::Query& query, const ast::SelectItem& generator,
                         QueryBlock& block, PlanPtr input) {
  const Place place{binder, block, Clause::Select};
  for (ExprPtr& argument : bindArguments(*generator.expr->as<ast::Call>(), place)) {
    block.items.push_back({.expr = std::move(argument)});
  }
  Tail tail = bindConditions(binder, block);
  input = assemble(binder, std::move(input), block, tail);
  Exprs arguments;
  for (const Item& item : block.items) arguments.push_back(item.expr);
  Rows rows = bindTableFunctionItem(binder, query, generator, std::move(input), arguments);
  sortOutputs(binder, query, rows);
  return rows;
}

}  // namespace

Rows bindSelect(Binder& binder, const ast::Query& query, const Place* outer,
                std::optional<From> source) {
  const auto& select = *query.as<ast::Select>();
  auto [plan, scope] = bindFrom(binder, select, outer, std::move(source));
  QueryBlock block{std::move(scope), outer, &select};
  if (select.where) {
    ExprPtr predicate = bindCondition(*select.where.expr, {binder, block, Clause::Where});
    plan = makeFilter(std::move(plan), std::move(predicate), select.where.span);
  }
  if (select.groupBy) {
    bindGroupBy(*select.groupBy, {binder, block, Clause::GroupBy});
    if (select.distinct) binder.requireHive4(select.groupBy->span, "GROUP BY with SELECT DISTINCT");
  }
  checkNamedWindows(binder, select);
  checkHints(binder, select);
  if (const ast::SelectItem* generator = findTableFunction(select)) {
    return selectTableFunction(binder, query, *generator, block, std::move(plan));
  }
  return selectItems(binder, query, block, std::move(plan));
}

ExprPtr bindWithAliases(const ast::Expr& expr, const Place& place,
                        const std::function<bool(const ExprPtr&)>& fits) {
  Diagnostics& diagnostics = place.binder.context.diagnostics;
  const size_t reported = diagnostics.size();
  const size_t read = place.binder.reads.size();
  Place attempt = place;
  attempt.aliases = Aliases::AfterInputs;
  place.block.metShadowedName = false;
  ExprPtr bound = bindExpr(expr, attempt);
  if (!place.block.metShadowedName || (diagnostics.size() == reported && fits(bound))) return bound;

  diagnostics.resize(reported);
  place.binder.reads.resize(read);
  attempt.aliases = Aliases::BeforeInputs;
  return bindExpr(expr, attempt);
}

}  // namespace hqlc::binder
