#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/queries.h"
#include "common/backticked.h"

namespace hqlc::binder {
namespace {

JoinKind joinKindOf(ast::JoinKind kind) {
  switch (kind) {
    case ast::JoinKind::Left: return JoinKind::Left;
    case ast::JoinKind::Right: return JoinKind::Right;
    case ast::JoinKind::Full: return JoinKind::Full;
    case ast::JoinKind::LeftSemi: return JoinKind::Semi;
    case ast::JoinKind::LeftAnti: return JoinKind::Anti;
    default: return JoinKind::Inner;
  }
}

/// A column of USING, on both sides.
struct UsingColumn {
  ScopeColumn left;
  ScopeColumn right;
};

std::optional<ScopeColumn> findUsing(Binder& binder, const Scope& scope, const ast::Name& name,
                                     std::string_view side) {
  const Lookup lookup = scope.find(name.lower);
  if (lookup.outcome == Lookup::Outcome::Missing) {
    suggestNearest(binder.error(kUnknownQualifiedColumn, name.span,
                                "the {} side of the join has no column '{}'", side, name.text),
                   name, scope.columnNames());
  }
  // Of several tables on the left that have the column, Hive joins the last.
  if (lookup.outcome == Lookup::Outcome::Ambiguous) {
    return ScopeColumn{lookup.rival, name.lower, lookup.rival->findKnown(name.lower).value()};
  }
  if (lookup.outcome != Lookup::Outcome::Found) return std::nullopt;
  return ScopeColumn{lookup.relation, name.lower, lookup.id};
}

std::vector<UsingColumn> bindUsing(Binder& binder, const ast::JoinStep& step, const Scope& left,
                                   const Scope& right, Join& join) {
  std::vector<UsingColumn> columns;
  for (const ast::Name& name : step.usingColumns) {
    binder.expand(name.span, backticked(name.text));
    const auto fromLeft = findUsing(binder, left, name, "left");
    const auto fromRight = findUsing(binder, right, name, "right");
    const auto reference = [&](const std::optional<ScopeColumn>& column) {
      return column ? binder.columns.reference(column->id, name.span) : makeOpaque(name.span);
    };
    join.conditions.push_back(typedCompare(binder, CompareOp::Equal, reference(fromLeft),
                                           reference(fromRight), name.span));
    if (fromLeft && fromRight) columns.push_back({*fromLeft, *fromRight});
  }
  return columns;
}

/// Makes each pair one column, which comes first in `*`.
void mergeUsing(Binder& binder, const std::vector<UsingColumn>& columns, JoinKind kind,
                From& from) {
  std::vector<ScopeColumn> merged;
  for (const auto& [left, right] : columns) {
    merged.push_back(kind == JoinKind::Right ? right : left);
    // Hive 3 takes the left side's value even where a full join has only the right's.
    if (kind == JoinKind::Full && binder.isHive4()) {
      const ExprPtr either = typedCoalesce(binder, referencesTo(binder, {left.id, right.id}), {});
      merged.back().id = project(binder, from.plan, {either})[0];
    }
    from.scope.hidden.insert({left.id, right.id});
  }
  for (const ScopeColumn& earlier : from.scope.merged) {
    const auto isMergedAgain = [&](const ScopeColumn& each) { return each.name == earlier.name; };
    if (std::none_of(merged.begin(), merged.end(), isMergedAgain)) merged.push_back(earlier);
  }
  from.scope.merged = std::move(merged);
}

From bindSide(Binder& binder, const ast::Source& side, const Place* outer) {
  if (!side.lateralViews.empty()) {
    binder
        .error(kLateralViewInJoin, side.lateralViews[0].keywords,
               "a side of a join cannot have a LATERAL VIEW")
        .withHelp("move the table and its lateral view into a subquery, and join that");
  }
  return bindSource(binder, side, outer);
}

void addStep(Binder& binder, const ast::JoinStep& step, From& left, const Place* outer) {
  if (step.kind == ast::JoinKind::LeftAnti)
    binder.requireHive4(step.keywords, "LEFT ANTI JOIN", kNewerSyntax);
  From right = bindSide(binder, *step.right, outer);
  Join join{.kind = joinKindOf(step.kind), .declaredCross = step.kind == ast::JoinKind::Cross};
  const JoinKind kind = join.kind;
  const std::vector<UsingColumn> columns = bindUsing(binder, step, left.scope, right.scope, join);
  const auto leftRelations = static_cast<ptrdiff_t>(left.scope.relations.size());
  const size_t leftMerged = left.scope.merged.size();

  QueryBlock block{std::move(left.scope), outer};
  joinScopes(binder, block.scope, std::move(right.scope));
  if (step.on)
    join.conditions = conjunctsOf(bindCondition(*step.on.expr, {binder, block, Clause::On}));
  left.scope = std::move(block.scope);
  left.plan = makePlan(std::move(join), {std::move(left.plan), std::move(right.plan)}, step.span);

  if (kind == JoinKind::Semi || kind == JoinKind::Anti) {
    std::vector<RelationPtr>& relations = left.scope.relations;
    left.scope.semiJoined.insert(left.scope.semiJoined.end(), relations.begin() + leftRelations,
                                 relations.end());
    relations.erase(relations.begin() + leftRelations, relations.end());
    left.scope.merged.resize(leftMerged);
  } else if (!columns.empty()) {
    mergeUsing(binder, columns, kind, left);
  }
}

}  // namespace

From bindJoin(Binder& binder, const ast::Join& join, const Place* outer) {
  From from = bindSide(binder, *join.first, outer);
  for (const ast::JoinStep& step : join.steps) addStep(binder, step, from, outer);
  return from;
}

// A key's rows are kept if every table has the key, or if any table marked PRESERVE has it.
From bindUniqueJoin(Binder& binder, const ast::UniqueJoin& join, Span span) {
  From joined;
  Exprs keys;
  Exprs inAll;
  Exprs kept;
  for (const ast::UniqueJoin::Input& input : join.inputs) {
    From side = bindSource(binder, *input.source);
    QueryBlock block{side.scope};
    Exprs sideKeys = bindExprs(input.keys, {binder, block});
    sideKeys = referencesTo(binder, project(binder, side.plan, sideKeys));
    inAll.push_back(makeNot(makeIsNull(markPresence(binder, side.plan))));
    if (input.preserve) kept.push_back(inAll.back());
    if (!joined.plan) {
      joined = std::move(side);
      keys = std::move(sideKeys);
      continue;
    }
    if (sideKeys.size() != keys.size()) {
      binder.error(kInvalidQuery, input.source->span,
                   "this table has {} keys, but the first has {}", sideKeys.size(), keys.size());
      sideKeys.resize(keys.size(), makeOpaque(span));
    }
    Join step{.kind = JoinKind::Full};
    for (size_t i = 0; i < keys.size(); ++i) {
      step.conditions.push_back(typedCompare(binder, CompareOp::Equal, keys[i], sideKeys[i], span));
      const ExprPtr& equality = step.conditions.back();
      keys[i] = equality->kind == ExprKind::Compare ? makeCoalesce(equality->arguments) : equality;
    }
    joinScopes(binder, joined.scope, std::move(side.scope));
    joined.plan = makePlan(std::move(step), {joined.plan, side.plan}, span);
  }
  kept.push_back(makeAnd(std::move(inAll)));
  joined.plan = makeFilter(joined.plan, makeOr(std::move(kept)));
  return joined;
}

void joinScopes(Binder& binder, Scope& left, Scope right) {
  for (const RelationPtr& relation : right.relations) {
    const Relation* earlier = left.findRelation(relation->alias);
    for (const RelationPtr& taken : left.takenAliases) {
      if (taken->alias == relation->alias) earlier = taken.get();
    }
    if (earlier == nullptr || relation->alias.empty()) continue;
    binder.error(kDuplicateAlias, relation->span, "FROM names '{}' twice", relation->alias)
        .withNote(earlier->span, "first named here")
        .withHelp("give one of them another alias");
  }
  left.append(std::move(right));
}

ExprPtr markPresence(Binder& binder, PlanPtr& plan) {
  return binder.columns.reference(project(binder, plan, {makeLiteral(Value::ofBoolean(true))})[0]);
}

}  // namespace hqlc::binder
