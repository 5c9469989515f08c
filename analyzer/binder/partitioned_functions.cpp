#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/planner_limits.h"
#include "analyzer/binder/queries.h"
#include "common/strings.h"
#include "frontend/parser.h"
#include "functions/path_matcher.h"

// Table functions that take whole partitions of rows: the noop family and matchpath.
namespace hqlc::binder {
namespace {

// The fields of a row that is marked for matchpath. Its position sorts the rows once collected.
constexpr uint32_t kRowField = 1;
constexpr uint32_t kFirstSymbolField = 2;

bool isNoop(std::string_view name) {
  return name == "noop" || name == "noopwithmap" || name == "noopstreaming" ||
         name == "noopwithmapstreaming";
}

Window bindPartitioning(const ast::Window& written, const Place& place) {
  const auto bindKey = [&](const ast::Expr& key) {
    ExprPtr bound = bindExpr(key, place);
    if (!bound->type.isNested()) return bound;
    return place.binder.invalid(kInvalidQuery, key.span, "a key cannot be of type {}", bound->type);
  };
  Window window;
  for (const ast::ExprPtr& key : written.partitionBy) window.partitionBy.push_back(bindKey(*key));
  for (const ast::SortKey& key : written.orderBy) {
    window.orderBy.push_back({bindKey(*key.expr), sortOrderOf(place.binder, key)});
  }
  return window;
}

From bindNoop(From from, const Window& partitioning, const ast::Source& source) {
  Sort sort{.isOrderBy = false};
  for (const ExprPtr& key : partitioning.partitionBy) sort.keys.push_back({key});
  sort.keys.insert(sort.keys.end(), partitioning.orderBy.begin(), partitioning.orderBy.end());
  if (!sort.keys.empty()) from.plan = makePlan(std::move(sort), {from.plan}, source.span);
  if (!source.alias) return from;

  Rows rows{.open = from.scope.isOpen()};
  for (const ScopeColumn& column : from.scope.star())
    rows.items.push_back({{column.name}, column.id});
  From named = fromRelation(from.plan, relationOf(rows, source.alias.lower, source.span));
  for (const RelationPtr& input : from.scope.relations) named.scope.takenAliases.push_back(input);
  return named;
}

std::optional<std::string> textArgument(Binder& binder, const ast::Expr& argument) {
  const std::optional<Value> value = constantOf(binder, argument);
  if (!value) return std::nullopt;
  if (value->type().isText() && !value->isNull()) return std::string(value->bytes());
  binder.error(kArgumentType, argument.span, "matchpath needs a string here");
  return std::nullopt;
}

/// Reads `A.B+.C*`. Empty after an error.
std::vector<PathStep> parsePattern(Binder& binder, std::string_view pattern,
                                   const std::vector<std::string>& symbols, Span span) {
  std::vector<PathStep> steps;
  for (std::string_view part : split(pattern, '.')) {
    const bool isStar = part.ends_with('*');
    const bool isPlus = part.ends_with('+');
    if (isStar || isPlus) part.remove_suffix(1);
    const auto symbol = std::find(symbols.begin(), symbols.end(), toLower(part));
    if (symbol == symbols.end()) {
      binder.error(kInvalidQuery, span, "the pattern's symbol '{}' is not defined", part);
      return {};
    }
    const auto field = kFirstSymbolField + static_cast<uint32_t>(symbol - symbols.begin());
    if (!isStar) steps.push_back({field, false});
    if (isStar || isPlus) steps.push_back({field, true});
  }
  return steps;
}

ExprPtr wholeRow(Binder& binder, const Scope& scope) {
  Exprs namesAndValues;
  for (const ScopeColumn& column : scope.star()) {
    namesAndValues.push_back(makeLiteral(Value::ofString(column.name)));
    namesAndValues.push_back(binder.columns.reference(column.id));
  }
  return callBuiltIn(binder, "named_struct", std::move(namesAndValues));
}

/// Makes one row of each partition, and gives the array of its marked rows in their order.
ExprPtr collectPartitions(Binder& binder, From& from, const Window& partitioning, Exprs marks) {
  const ExprPtr position = addWindowCall(binder, from.plan, "row_number", partitioning);
  marks.insert(marks.begin(), {position, wholeRow(binder, from.scope)});
  Aggregate aggregate;
  for (const ExprPtr& key : partitioning.partitionBy) {
    aggregate.keys.push_back({binder.columns.add("key", key->type), key});
  }
  AggregateCall& collect = aggregate.calls.emplace_back();
  collect.arguments = {callBuiltIn(binder, "struct", std::move(marks))};
  collect.function = resolveBuiltIn(binder, "collect_list", collect.arguments, {});
  const ColumnId rows = collect.id = binder.columns.add("rows", collect.function->result);
  from.plan = makePlan(std::move(aggregate), {from.plan});
  return callBuiltIn(binder, "sort_array", {binder.columns.reference(rows)});
}

/// The first row of each match with its own columns, and `tpath`.
From matchesOf(Binder& binder, PlanPtr plan, const ExprPtr& partition,
               std::vector<PathStep> steps) {
  Generate generate{pathMatcher(partition->type, kRowField, std::move(steps)), {partition}};
  for (const Field& field : generate.function->result.fields()) {
    generate.columns.push_back(binder.columns.add(field.name, field.type));
  }
  const Exprs made = referencesTo(binder, generate.columns);
  Rows rows{makePlan(std::move(generate), {std::move(plan)})};
  const Type& row = made[0]->type;
  Exprs fields;
  for (size_t i = 0; i < row.fields().size(); ++i) {
    fields.push_back(makeCall(fieldAccessor(row, i), {made[0]}));
  }
  const std::vector<ColumnId> ids = project(binder, rows.plan, fields);
  for (size_t i = 0; i < ids.size(); ++i) rows.items.push_back({{row.fields()[i].name}, ids[i]});
  rows.items.push_back({{"tpath"}, made[1]->column});
  return fromRelation(rows.plan, relationOf(rows, "", {}));
}

/// The arguments are a pattern, names and conditions of symbols by turns, and a select list.
std::optional<Rows> bindMatchPath(const ast::FunctionSource& function, From from,
                                  const Window& partitioning, const Place& place) {
  Binder& binder = place.binder;
  const auto& arguments = function.arguments;
  if (arguments.size() < 4 || arguments.size() % 2 != 0) {
    binder.error(
        kArgumentCount, function.function.span,
        "matchpath takes a pattern, a name and a condition for each symbol, and a select list");
    return std::nullopt;
  }
  std::vector<std::string> symbols;
  Exprs marks;
  for (size_t i = 1; i + 1 < arguments.size(); i += 2) {
    const std::optional<std::string> symbol = textArgument(binder, *arguments[i].value);
    if (!symbol) return std::nullopt;
    symbols.push_back(toLower(*symbol));
    marks.push_back(requireBoolean(binder, bindExpr(*arguments[i + 1].value, place), "a symbol"));
  }
  const ast::Expr& patternExpr = *arguments.front().value;
  const ast::Expr& itemsExpr = *arguments.back().value;
  const std::optional<std::string> pattern = textArgument(binder, patternExpr);
  const std::optional<std::string> items = textArgument(binder, itemsExpr);
  if (!pattern || !items || from.scope.isOpen()) return std::nullopt;

  std::vector<PathStep> steps = parsePattern(binder, *pattern, symbols, patternExpr.span);
  const ExprPtr partition = collectPartitions(binder, from, partitioning, std::move(marks));
  const bool hasKeyword = toLower(trim(*items)).starts_with("select ");
  const ast::QueryPtr select = parseStoredQuery(hasKeyword ? *items : "SELECT " + *items,
                                                itemsExpr.span, binder.context.diagnostics);
  if (steps.empty() || isOpaque(partition->type) || !select) return std::nullopt;
  const Override<TextEdits*> unexpanded(binder.expansion, nullptr);
  return bindRows(binder, *select, nullptr,
                  matchesOf(binder, from.plan, partition, std::move(steps)));
}

}  // namespace

From bindPartitionedFunction(Binder& binder, const ast::Source& source) {
  const auto& function = *source.as<ast::FunctionSource>();
  const ast::Name& name = function.function;
  noteOldPlanner(binder, name.span, "a partitioned table function");
  From from = bindSource(binder, *function.input);
  QueryBlock block{from.scope};
  const Place place{binder, block};
  const Window partitioning = bindPartitioning(function.partitioning, place);
  if (isNoop(name.lower)) return bindNoop(std::move(from), partitioning, source);
  if (name.lower == "matchpath") {
    if (const auto rows = bindMatchPath(function, std::move(from), partitioning, place)) {
      return fromRelation(rows->plan, relationOf(*rows, source.alias.lower, source.span));
    }
  } else if (!binder.context.tolerant) {
    binder.error(kUnknownFunction, name.span, "no partitioned table function named '{}'",
                 name.text);
  }
  return opaqueTable(binder, name.lower, source.alias.lower, source.span);
}

}  // namespace hqlc::binder
