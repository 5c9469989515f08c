#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/expressions.h"
#include "analyzer/binder/planner_limits.h"
#include "common/strings.h"

namespace hqlc::binder {
namespace {

/// A grouping id is a BIGINT.
constexpr size_t kMaxGroupingKeys = 64;
/// Each key of a CUBE doubles the work.
constexpr size_t kMaxCubeKeys = 16;

/// The select item that `GROUP BY 2` stands for, where the settings say so; else the key itself.
const ast::Expr& keyOrItem(const ast::Expr& key, const Place& place) {
  Binder& binder = place.binder;
  const auto* literal = key.as<ast::Literal>();
  if (literal == nullptr || literal->kind != ast::LiteralKind::Integer ||
      !(binder.settings().flag("hive.groupby.position.alias") ||
        binder.settings().flag("hive.groupby.orderby.position.alias"))) {
    return key;
  }
  const std::vector<ast::SelectItem>& items = place.block.select->items.items;
  const auto position = static_cast<size_t>(toInteger(literal->text).value_or(0));
  if (position >= 1 && position <= items.size()) return *items[position - 1].expr;
  binder.error(kGroupByPosition, key.span, "the select list has no item {}", literal->text);
  return key;
}

std::optional<size_t> indexOfKey(const Aggregate& aggregate, const Expr& expr) {
  for (size_t i = 0; i < aggregate.keys.size(); ++i) {
    if (sameExpr(*aggregate.keys[i].expr, expr)) return i;
  }
  return std::nullopt;
}

void addKey(const ExprPtr& key, const Place& place) {
  ColumnTable& columns = place.binder.columns;
  std::string name = key->kind == ExprKind::Column ? columns[key->column].name : "key";
  place.block.grouping.aggregate.keys.push_back({columns.add(std::move(name), key->type), key});
}

uint64_t lowBits(size_t count) { return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

uint64_t bitOfKey(const Aggregate& aggregate, size_t index) {
  return uint64_t{1} << (aggregate.keys.size() - 1 - index);
}

void bindExplicitSets(const ast::GroupBy& groupBy, const Place& place) {
  Aggregate& aggregate = place.block.grouping.aggregate;
  const uint64_t none = lowBits(aggregate.keys.size());
  for (const ast::ExprList& set : groupBy.sets) {
    uint64_t id = none;
    for (const ast::ExprPtr& member : set) {
      const ExprPtr key = bindExpr(keyOrItem(*member, place), place);
      if (const auto index = indexOfKey(aggregate, *key)) {
        id &= ~bitOfKey(aggregate, *index);
      } else if (!isOpaque(key->type)) {
        place.binder.error(kInvalidQuery, member->span,
                           "a member of a grouping set must also be listed after GROUP BY");
      }
    }
    aggregate.groupingSets.push_back(id);
  }
  const auto isEmpty = [](const ast::ExprList& set) { return set.empty(); };
  if (std::all_of(groupBy.sets.begin(), groupBy.sets.end(), isEmpty)) {
    place.binder.error(kOnlyEmptyGroupingSets, groupBy.span, "every grouping set is empty");
  }
}

/// `GROUP BY GROUPING SETS (...)` has the members of its sets as keys.
void addKeysOfSets(const ast::GroupBy& groupBy, const Place& place) {
  for (const ast::ExprList& set : groupBy.sets) {
    for (const ExprPtr& key : bindExprs(set, place)) {
      if (!indexOfKey(place.block.grouping.aggregate, *key)) addKey(key, place);
    }
  }
}

void bindGroupingSets(const ast::GroupBy& groupBy, const Place& place) {
  Aggregate& aggregate = place.block.grouping.aggregate;
  const size_t count = aggregate.keys.size();
  const size_t most = groupBy.kind == ast::GroupBy::Kind::Cube ? kMaxCubeKeys : kMaxGroupingKeys;
  aggregate.groupingId = place.binder.columns.add("grouping__id", TypeKind::BigInt);
  if (count > most) {
    place.binder.error(kTooManyGroupingKeys, groupBy.span,
                       "this kind of grouping takes at most {} keys, not {}", most, count);
    aggregate.groupingSets.push_back(0);
  } else if (groupBy.kind == ast::GroupBy::Kind::Rollup) {
    for (size_t i = 0; i <= count; ++i) aggregate.groupingSets.push_back(lowBits(i));
  } else if (groupBy.kind == ast::GroupBy::Kind::Cube) {
    for (uint64_t id = 0; id <= lowBits(count); ++id) aggregate.groupingSets.push_back(id);
  } else {
    bindExplicitSets(groupBy, place);
  }
}

/// The column of the call, which is shared with any equal call before it.
ColumnId addCall(AggregateCall call, const Place& place) {
  Grouping& grouping = place.block.grouping;
  std::vector<AggregateCall>& calls = grouping.aggregate.calls;
  size_t hash = 0;
  for (const ExprPtr& argument : call.arguments) hash = hash * 31 + hashExpr(*argument);
  for (auto [each, end] = grouping.callsByHash.equal_range(hash); each != end; ++each) {
    if (sameCall(calls[each->second], call)) return calls[each->second].id;
  }
  call.id =
      place.binder.columns.add(std::string(call.function->definition->name), call.function->result);
  grouping.callsByHash.emplace(hash, calls.size());
  return calls.emplace_back(std::move(call)).id;
}

/// Hive 3 plans avg as sum / count, and loses the cast back to avg's type if that is a DECIMAL with
/// six or more fraction digits. The result then has the many digits of a quotient.
bool averagesAsQuotient(const Binder& binder, const AggregateCall& call) {
  constexpr int kLeastQuotientScale = 6;
  const Type& type = call.function->result;
  return call.function->definition->name == "avg" && type.is(TypeKind::Decimal) &&
         type.scale() >= kLeastQuotientScale && binder.settings().hiveVersion == 3 &&
         !binder.context.tolerant && usesCalcite(binder);
}

ExprPtr quotientFor(const AggregateCall& average, const Place& place) {
  Binder& binder = place.binder;
  const auto callOf = [&](std::string_view name) {
    AggregateCall call = average;
    call.function = resolveBuiltIn(binder, name, call.arguments, call.span);
    return binder.columns.reference(addCall(std::move(call), place), average.span);
  };
  Grouping& grouping = place.block.grouping;
  const size_t callsBefore = grouping.aggregate.calls.size();
  ExprPtr sum = callOf("sum");
  if (grouping.aggregate.calls.size() > callsBefore) grouping.impliedSums.push_back(sum->column);
  // A sum that the query wrote earlier is reused, and cast to avg's type first.
  if (std::count(grouping.impliedSums.begin(), grouping.impliedSums.end(), sum->column) == 0) {
    sum = makeCast(sum, average.function->result);
  }
  return callBuiltIn(binder, "/", {sum, callOf("count")}, average.span);
}

ExprPtr reportUngrouped(Binder& binder, const ExprPtr& column, const QueryBlock& block) {
  const bool isSortKey = !block.select->span.contains(column->span);
  const Mistake mistake = isQualified(*column) && block.grouping.written ? kQualifiedNotInGroupBy
                          : isSortKey                                    ? kSortKeyNotInGroupBy
                                                                         : kNotInGroupBy;
  binder
      .error(mistake, column->span, "'{}' is neither in GROUP BY nor inside an aggregate",
             binder.columns[column->column].name)
      .withHelp("add it to GROUP BY, or wrap it in an aggregate such as max");
  return makeOpaque(column->span);
}

Substitution substitutionOfKeys(const QueryBlock& block,
                                std::function<ExprPtr(const ExprPtr&)> leftover) {
  Substitution keys(block.scope, std::move(leftover));
  for (const Assignment& key : block.grouping.aggregate.keys) keys.add(key.expr, key.id);
  return keys;
}

}  // namespace

void bindGroupBy(const ast::GroupBy& groupBy, const Place& place) {
  place.block.grouping.written = true;
  for (const ast::ExprPtr& key : groupBy.keys)
    addKey(bindExpr(keyOrItem(*key, place), place), place);
  if (groupBy.kind == ast::GroupBy::Kind::Plain) return;
  if (groupBy.keys.empty()) addKeysOfSets(groupBy, place);
  bindGroupingSets(groupBy, place);
}

ExprPtr bindAggregate(const ast::Call& call, const FunctionDef& definition, Span span,
                      const Place& place) {
  Binder& binder = place.binder;
  const Place* outer = place.block.outer;
  // In the WHERE of a subquery in HAVING, an aggregate is one of the outer query's.
  if (place.clause == Clause::Where && outer != nullptr && outer->clause == Clause::Having) {
    outer->subquery->correlated = true;
    return bindAggregate(call, definition, span, *outer);
  }
  if (place.inAggregate) {
    return binder.invalid(kMisplacedAggregate, span, "an aggregate cannot stand inside another");
  }
  if (!place.isAfterGrouping()) {
    Diagnostic& error = binder.error(kMisplacedAggregate, span, "an aggregate cannot stand here");
    if (place.clause == Clause::Where) error.withHelp("filter groups with HAVING");
    return makeOpaque(span);
  }
  const ast::Select* select = place.block.select;
  if (select != nullptr && select->distinct && !select->groupBy && place.clause == Clause::Select &&
      !binder.isHive4()) {
    binder.error(kMisplacedAggregate, span, "Hive 3 allows no aggregate in SELECT DISTINCT")
        .withHelp("leave out DISTINCT, since there is one row anyway");
    return makeOpaque(span);
  }
  const bool hasStar =
      call.star || (call.distinct && std::any_of(call.arguments.begin(), call.arguments.end(),
                                                 [](const ast::ExprPtr& argument) {
                                                   return argument->as<ast::Star>();
                                                 }));
  if (hasStar && (call.distinct || definition.name != "count")) {
    return binder.invalid(kInvalidQuery, span, "of the aggregates, only count(*) takes '*'");
  }
  Place inside = place;
  inside.inAggregate = true;
  inside.window = nullptr;
  AggregateCall bound{.distinct = call.distinct, .span = span};
  if (!call.star) bound.arguments = bindArguments(call, inside);
  if (definition.name == "count" && !call.star && !call.distinct && bound.arguments.size() != 1) {
    return binder.invalid(kInvalidQuery, span,
                          "count takes '*', one argument, or DISTINCT and more");
  }
  bound.function = resolve(binder, definition, call.function.name.lower, bound.arguments, span);
  if (averagesAsQuotient(binder, bound)) return quotientFor(bound, place);
  return binder.columns.reference(addCall(std::move(bound), place), span);
}

ExprPtr bindGroupingBits(const Exprs& keys, Span span, const Place& place) {
  Binder& binder = place.binder;
  const Aggregate& aggregate = place.block.grouping.aggregate;
  if (!place.isAfterGrouping()) {
    return binder.invalid(kInvalidQuery, span, "grouping cannot stand here");
  }
  if (anyOpaque(keys)) return makeOpaque(span, keys);
  const auto bigint = [](uint64_t value) {
    return makeLiteral(Value::ofBigInt(static_cast<int64_t>(value)));
  };
  ExprPtr sum;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::optional<size_t> index = indexOfKey(aggregate, *keys[i]);
    if (!index || keys.size() > kMaxGroupingKeys) {
      return binder.invalid(kGroupingOfNonKey, keys[i]->span, "grouping takes keys of GROUP BY");
    }
    if (aggregate.groupingSets.empty() || aggregate.keys.size() > kMaxGroupingKeys) continue;
    const ExprPtr bit = callBuiltIn(binder, "&",
                                    {binder.columns.reference(aggregate.groupingId, span),
                                     bigint(bitOfKey(aggregate, *index))});
    ExprPtr term = makeIf(makeCompare(CompareOp::Equal, bit, bigint(0)), bigint(0),
                          bigint(uint64_t{1} << (keys.size() - 1 - i)));
    sum = sum ? callBuiltIn(binder, "+", {sum, term}, span) : term;
  }
  return sum ? sum : bigint(0);
}

ExprPtr groupedForSubquery(ExprPtr column, const Place& outer) {
  Grouping& grouping = outer.block.grouping;
  if (!grouping.written) return grouping.correlatedUses.emplace_back(std::move(column));
  if (const auto index = indexOfKey(grouping.aggregate, *column)) {
    return outer.binder.columns.reference(grouping.aggregate.keys[*index].id, column->span);
  }
  return isOpaque(column->type) ? column : reportUngrouped(outer.binder, column, outer.block);
}

void Substitution::add(const ExprPtr& expr, ColumnId id) {
  if (expr->kind == ExprKind::Column) {
    columns_.emplace(expr->column, id);
  } else {
    others_.push_back({id, expr});
  }
}

ExprPtr Substitution::apply(const ExprPtr& expr, bool isWhole) const {
  if (expr->kind == ExprKind::Column) {
    const auto found = columns_.find(expr->column);
    if (found != columns_.end()) return makeColumn(found->second, expr->type, expr->span);
    return inputs_.contains(expr->column) ? leftover_(expr) : expr;
  }
  // A literal inside an expression stays one, since a function may need it to be constant.
  if (expr->kind == ExprKind::Literal && !isWhole) return expr;
  for (const Assignment& other : others_) {
    if (sameExpr(*other.expr, *expr)) return makeColumn(other.id, expr->type, expr->span);
  }
  // An unknown function may be an aggregate.
  if (expr->kind == ExprKind::Opaque) return expr;
  std::shared_ptr<Expr> changed;
  for (size_t i = 0; i < expr->arguments.size(); ++i) {
    ExprPtr argument = apply(expr->arguments[i], false);
    if (argument == expr->arguments[i]) continue;
    if (!changed) changed = std::make_shared<Expr>(*expr);
    changed->arguments[i] = std::move(argument);
  }
  return changed ? changed : expr;
}

Substitution groupKeySubstitution(Binder& binder, const QueryBlock& block) {
  const std::vector<Assignment>& keys = block.grouping.aggregate.keys;
  // A key that is opaque or in error may stand for any column.
  const bool keysUnknown = std::any_of(
      keys.begin(), keys.end(), [](const Assignment& key) { return hasOpaquePart(*key.expr); });
  return substitutionOfKeys(block, [&binder, &block, keysUnknown](const ExprPtr& column) {
    return keysUnknown || isOpaque(column->type) ? column : reportUngrouped(binder, column, block);
  });
}

bool isGrouped(const ExprPtr& expr, const QueryBlock& block) {
  bool grouped = true;
  substitutionOfKeys(block, [&](const ExprPtr& column) {
    grouped = false;
    return column;
  }).apply(expr);
  return grouped;
}

}  // namespace hqlc::binder
