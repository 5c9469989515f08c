#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/planner_limits.h"
#include "analyzer/binder/queries.h"
#include "functions/coercion.h"

namespace hqlc::binder {
namespace {

SetKind setKindOf(ast::SetOperator op) {
  switch (op) {
    case ast::SetOperator::Union: return SetKind::Union;
    case ast::SetOperator::Intersect: return SetKind::Intersect;
    case ast::SetOperator::Except: break;
  }
  return SetKind::Except;
}

/// Widens `types` to hold the branch's outputs too. False if the branch has other outputs.
bool widenFor(Binder& binder, std::vector<Type>& types, const Rows& branch, Span span) {
  if (branch.open) return false;
  if (branch.items.size() != types.size()) {
    binder.error(kInvalidQuery, span, "this branch has {} columns, but the first has {}",
                 branch.items.size(), types.size());
    return false;
  }
  for (size_t i = 0; i < types.size(); ++i) {
    const OutputColumn& output = branch.items[i].output;
    const std::optional<Type> common = unionType(types[i], output.type);
    if (!common) {
      binder.error(kInvalidQuery, output.span, "this is {}, but in the branches before it is {}",
                   output.type, types[i]);
    }
    types[i] = common.value_or(TypeKind::Opaque);
  }
  return true;
}

/// The branch's columns in the given types. Those that it is not known to have are opaque.
std::vector<ColumnId> convertBranch(Binder& binder, Rows& branch, const std::vector<Type>& types) {
  std::vector<ColumnId> ids;
  Project casts;
  for (size_t i = 0; i < types.size(); ++i) {
    const Item* item = !branch.open && i < branch.items.size() ? &branch.items[i] : nullptr;
    if (item != nullptr && (item->output.type == types[i] || isOpaque(types[i]))) {
      ids.push_back(item->id);
      continue;
    }
    ids.push_back(binder.columns.add(item ? item->output.name : "", types[i]));
    casts.assignments.push_back(
        {ids.back(), item ? convert(binder.columns.reference(item->id, item->output.span), types[i])
                          : makeOpaque({})});
  }
  if (!casts.assignments.empty()) branch.plan = makePlan(std::move(casts), {branch.plan});
  return ids;
}

Rows bindSetOperation(Binder& binder, const ast::Query& query, const Place* outer) {
  const auto& written = *query.as<ast::SetOperation>();
  if (written.op != ast::SetOperator::Union) {
    noteNeedsCalcite(binder, kInvalidQuery, query.span, "INTERSECT or EXCEPT");
  }
  std::vector<Rows> branches;
  for (const ast::QueryPtr& branch : written.branches) {
    makeNamesDistinct(binder, branches.emplace_back(bindRows(binder, *branch, outer)), true);
  }
  Rows rows{.open = branches[0].open};
  std::vector<Type> types;
  for (const Item& item : branches[0].items) types.push_back(item.output.type);
  bool typesKnown = !rows.open;
  for (size_t i = 1; i < branches.size() && !rows.open; ++i) {
    typesKnown &= widenFor(binder, types, branches[i], written.branches[i]->span);
  }
  if (!typesKnown) types.assign(types.size(), TypeKind::Opaque);

  SetOperation operation{setKindOf(written.op), written.all};
  for (size_t i = 0; i < types.size(); ++i) {
    OutputColumn output = branches[0].items[i].output;
    output.type = types[i];
    output.header = "_u1." + output.name;
    operation.columns.push_back(binder.columns.add(output.name, output.type));
    rows.items.push_back({std::move(output), operation.columns.back()});
  }
  std::vector<PlanPtr> inputs;
  for (Rows& branch : branches) {
    operation.inputColumns.push_back(convertBranch(binder, branch, types));
    inputs.push_back(std::move(branch.plan));
  }
  rows.plan = makePlan(std::move(operation), std::move(inputs), query.span);
  return rows;
}

/// TABLE (VALUES ...), whose columns have the common types of their values.
Rows bindValues(Binder& binder, const ast::Query& query) {
  QueryBlock block;
  Values values;
  std::vector<Type> types;
  for (const ast::Values::Row& row : query.as<ast::Values>()->rows) {
    Exprs bound = bindExprs(row.values, {binder, block});
    if (values.rows.empty()) types.resize(bound.size(), TypeKind::Null);
    if (bound.size() != types.size()) {
      binder.error(kInvalidQuery, row.span, "this row has {} values, but the first has {}",
                   bound.size(), types.size());
      continue;
    }
    for (size_t i = 0; i < types.size(); ++i) {
      const std::optional<Type> common = commonType(types[i], bound[i]->type);
      if (!common) {
        binder.error(kArgumentType, bound[i]->span, "this is {}, but the values above it are {}",
                     bound[i]->type, types[i]);
      }
      types[i] = common.value_or(TypeKind::Opaque);
    }
    values.rows.push_back(std::move(bound));
  }
  Rows rows;
  for (size_t i = 0; i < types.size(); ++i) {
    for (Exprs& row : values.rows) row[i] = convert(row[i], types[i]);
    rows.items.push_back(makeItem(binder, fmt::format("col{}", i + 1), types[i], query.span));
    values.columns.push_back(rows.items.back().id);
  }
  rows.plan = makePlan(std::move(values), {}, query.span);
  return rows;
}

}  // namespace

WithClause::WithClause(Binder& binder, const ast::Clause<ast::Cte>& with)
    : scope_{binder.ctes}, current_(binder.ctes, with ? &scope_ : binder.ctes) {
  for (const ast::Cte& cte : with) {
    if (scope_.entries.try_emplace(cte.name.lower, &cte).second) continue;
    binder.error(kDuplicateAlias, cte.name.span, "WITH defines '{}' twice", cte.name.text);
  }
}

Rows bindRows(Binder& binder, const ast::Query& query, const Place* outer,
              std::optional<From> source) {
  const WithClause with(binder, query.with);
  noteOldPlannerClauses(binder, query);
  if (query.as<ast::Select>()) return bindSelect(binder, query, outer, std::move(source));
  Rows rows =
      query.as<ast::Values>() ? bindValues(binder, query) : bindSetOperation(binder, query, outer);
  sortOutputs(binder, query, rows);
  return rows;
}

RelationPtr relationOf(const Rows& rows, std::string alias, Span span) {
  RelationPtr relation = makeRelation(std::move(alias), span);
  relation->open = rows.open;
  relation->makeColumn = rows.makeColumn;
  relation->columns.reserve(rows.items.size());
  for (const Item& item : rows.items) relation->columns.push_back({item.output.name, item.id});
  return relation;
}

void makeNamesDistinct(Binder& binder, Rows& rows, bool isBranch) {
  std::unordered_map<std::string_view, const Item*> seen;
  seen.reserve(rows.items.size());
  for (size_t i = 0; i < rows.items.size(); ++i) {
    Item& item = rows.items[i];
    const auto [first, isNew] = seen.emplace(item.output.name, &item);
    if (isNew) continue;
    const ExprPtr& earlier = first->second->expr;
    const bool isSame = !item.expr || !earlier || sameExpr(*earlier, *item.expr);
    const bool isRenamed = item.output.origin == OutputColumn::Origin::Star ||
                           (isBranch && item.output.origin == OutputColumn::Origin::BareColumn);
    if (!isSame && !isRenamed) {
      binder
          .error(kDuplicateOutput, item.output.span, "two outputs are named '{}'", item.output.name)
          .withHelp("give one of them another alias");
    }
    item.output.name = fmt::format("_col{}", i);
  }
}

Item makeItem(Binder& binder, std::string name, const Type& type, Span span) {
  const ColumnId id = binder.columns.add(name, type);
  return {{.name = name, .header = name, .type = type, .span = span}, id};
}

PlanPtr makeFilter(PlanPtr input, ExprPtr predicate, Span span) {
  return makePlan(Filter{std::move(predicate)}, {std::move(input)}, span);
}

std::vector<ColumnId> project(Binder& binder, PlanPtr& plan, const Exprs& exprs) {
  Project projection;
  std::vector<ColumnId> ids;
  for (const ExprPtr& expr : exprs) {
    const Expr& source = expr->kind == ExprKind::Cast ? *expr->arguments[0] : *expr;
    std::string name =
        source.kind == ExprKind::Column ? binder.columns[source.column].name : "expr";
    ids.push_back(binder.columns.add(std::move(name), expr->type));
    projection.assignments.push_back({ids.back(), expr});
  }
  plan = makePlan(std::move(projection), {std::move(plan)});
  return ids;
}

Exprs referencesTo(const Binder& binder, const std::vector<ColumnId>& ids) {
  Exprs references;
  references.reserve(ids.size());
  for (const ColumnId id : ids) references.push_back(binder.columns.reference(id));
  return references;
}

}  // namespace hqlc::binder
