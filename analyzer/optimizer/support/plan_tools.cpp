#include "analyzer/optimizer/support/plan_tools.h"

#include <algorithm>

#include "common/overloaded.h"

namespace hqlc {
namespace {

void appendReads(const PlanNode& node, std::vector<ColumnId>& ids) {
  forEachExpr(node, [&](const ExprPtr& expr) {
    forEachColumn(*expr, [&](ColumnId id) { ids.push_back(id); });
  });
  if (const auto* set = node.as<SetOperation>()) {
    for (const auto& list : set->inputColumns) ids.insert(ids.end(), list.begin(), list.end());
  }
}

void giveFreshColumns(PlanNode& node, ColumnTable& columns, Renaming& renaming) {
  renameResults(node, [&](ColumnId id) { return renaming[id] = copyColumn(id, columns); });
  renameReads(node, renaming);
}

}  // namespace

PlanPtr withFilter(PlanPtr input, ExprList conjuncts) {
  if (conjuncts.empty()) return input;
  return makePlan(Filter{makeAnd(std::move(conjuncts))}, {std::move(input)});
}

PlanPtr withProject(PlanPtr input, std::vector<Assignment> assignments) {
  if (assignments.empty()) return input;
  return makePlan(Project{std::move(assignments)}, {std::move(input)});
}

PlanPtr makeJoin(JoinKind kind, PlanPtr left, PlanPtr right, ExprList conditions) {
  return makePlan(Join{.kind = kind, .conditions = std::move(conditions)},
                  {std::move(left), std::move(right)});
}

PlanPtr makeEmpty(std::vector<ColumnId> columns) {
  return makePlan(Values{.columns = std::move(columns)});
}

PlanPtr withNulls(PlanPtr input, const std::vector<ColumnId>& ids, const ColumnTable& columns) {
  std::vector<Assignment> nulls;
  for (const ColumnId id : ids) nulls.push_back({id, makeNull(columns[id].type)});
  return withProject(std::move(input), std::move(nulls));
}

PlanPtr withCopies(PlanPtr input, const std::vector<ColumnId>& ids,
                   const std::vector<ColumnId>& sources, const ColumnTable& columns) {
  std::vector<Assignment> copies;
  for (size_t i = 0; i < ids.size(); ++i) copies.push_back({ids[i], columns.reference(sources[i])});
  return withProject(std::move(input), std::move(copies));
}

bool isEmpty(const PlanNode& node) { return node.as<Values>() && node.as<Values>()->rows.empty(); }

std::optional<JoinKind> mirrored(JoinKind kind) {
  using enum JoinKind;
  switch (kind) {
    case Inner:
    case Full: return kind;
    case Left: return Right;
    case Right: return Left;
    case Semi: return RightSemi;
    case RightSemi: return Semi;
    case Anti: return RightAnti;
    case RightAnti: return Anti;
    default: return std::nullopt;
  }
}

void exchangeInputs(PlanNode& join) {
  JoinKind& kind = join.as<Join>()->kind;
  kind = *mirrored(kind);
  std::swap(join.inputs[0], join.inputs[1]);
}

bool padsInput(JoinKind kind, size_t input) {
  using enum JoinKind;
  return kind == Full || (input == 0 ? kind == Right : kind == Left || kind == Single);
}

bool ignoresUnmatched(JoinKind kind, size_t input) {
  using enum JoinKind;
  if (kind == Inner || kind == Semi || kind == RightSemi) return true;
  const bool keepsRight = kind == Right || kind == RightAnti;
  return kind != Full && keepsRight == (input == 0);
}

ColumnId copyColumn(ColumnId id, ColumnTable& columns) {
  return columns.add(columns[id].name, columns[id].type);
}

ColumnId assignColumn(const ExprPtr& expr, std::vector<Assignment>& assignments,
                      ColumnTable& columns) {
  if (isColumn(expr)) return expr->column;
  return assignments.emplace_back(columns.add("value", expr->type), expr).id;
}

Substitution substitutionOf(const std::vector<Assignment>& assignments) {
  Substitution substitution;
  for (const Assignment& each : assignments) substitution[each.id] = each.expr;
  return substitution;
}

ExprList exprsOf(const std::vector<Assignment>& assignments) {
  ExprList exprs;
  for (const Assignment& each : assignments) exprs.push_back(each.expr);
  return exprs;
}

void forEachNode(PlanPtr& root, const std::function<void(PlanPtr&)>& visit) {
  for (PlanPtr& input : root->inputs) forEachNode(input, visit);
  visit(root);
}

bool anyNode(const PlanNode& root, const std::function<bool(const PlanNode&)>& test) {
  return test(root) || std::any_of(root.inputs.begin(), root.inputs.end(),
                                   [&](const PlanPtr& input) { return anyNode(*input, test); });
}

PlanPtr& belowProjects(PlanPtr& node) {
  return node->as<Project>() ? belowProjects(node->inputs[0]) : node;
}

ColumnSet outputSet(const PlanNode& node) { return ColumnSet(outputsOf(node)); }

ColumnSet partitionKeysOf(const Scan& scan) {
  std::vector<ColumnId> ids;
  for (const ScanColumn& column : scan.columns) {
    if (column.source == ScanColumn::Source::PartitionKey) ids.push_back(column.id);
  }
  return ColumnSet(std::move(ids));
}

ColumnSet columnsReadBy(const PlanNode& node) {
  std::vector<ColumnId> ids;
  appendReads(node, ids);
  return ColumnSet(std::move(ids));
}

ColumnSet freeColumns(const PlanNode& root) {
  std::vector<ColumnId> read;
  std::vector<ColumnId> made;
  anyNode(root, [&](const PlanNode& node) {
    appendReads(node, read);
    for (const ColumnId id : columnsMadeBy(node)) made.push_back(id);
    return false;
  });
  const ColumnSet own(std::move(made));
  std::erase_if(read, [&](ColumnId id) { return own.contains(id); });
  return ColumnSet(std::move(read));
}

void renameReads(PlanNode& node, const Renaming& renaming) {
  if (renaming.empty()) return;
  forEachExpr(node, [&](ExprPtr& expr) { expr = rename(expr, renaming); });
  if (auto* set = node.as<SetOperation>()) {
    for (auto& list : set->inputColumns) {
      for (ColumnId& id : list) id = rename(id, renaming);
    }
  }
}

void renameResults(PlanNode& node, const std::function<ColumnId(ColumnId)>& renamed) {
  const auto renameEach = [&](auto& parts) {
    for (auto& part : parts) part.id = renamed(part.id);
  };
  std::visit(Overloaded{
                 [&](Scan& op) { renameEach(op.columns); },
                 [&](Project& op) { renameEach(op.assignments); },
                 [&](Window& op) { renameEach(op.calls); },
                 [&](Join& op) {
                   if (op.kind == JoinKind::Mark) op.mark = renamed(op.mark);
                 },
                 [&](Aggregate& op) {
                   renameEach(op.keys);
                   renameEach(op.calls);
                   if (!op.groupingSets.empty()) op.groupingId = renamed(op.groupingId);
                 },
                 [&](auto& op) {
                   if constexpr (requires { op.columns; }) {
                     for (ColumnId& id : op.columns) id = renamed(id);
                   }
                 },
             },
             node.op);
}

bool mayVary(const PlanNode& node) {
  bool varies = false;
  forEachExpr(node, [&](const ExprPtr& expr) { varies = varies || !isDeterministic(*expr); });
  return varies;
}

bool isRepeatable(const PlanNode& root) {
  // A LIMIT may pick other rows the next time, and a script may do anything.
  return !anyNode(root, [](const PlanNode& node) {
    return node.as<Limit>() || node.as<Transform>() || mayVary(node);
  });
}

bool isUniqueOn(const PlanNode& node, const ColumnSet& columns) {
  if (const auto* aggregate = node.as<Aggregate>()) {
    return aggregate->groupingSets.empty() &&
           std::all_of(aggregate->keys.begin(), aggregate->keys.end(),
                       [&](const Assignment& key) { return columns.contains(key.id); });
  }
  if (const auto* values = node.as<Values>()) return values->rows.size() <= 1;
  if (const auto* limit = node.as<Limit>(); limit && limit->count <= 1) return true;
  if (node.as<Join>() && passesInput(node, 0) != passesInput(node, 1)) {
    return isUniqueOn(*node.inputs[passesInput(node, 0) ? 0 : 1], columns);
  }
  const bool neverRepeatsRows = node.as<Filter>() || node.as<Project>() || node.as<Sort>() ||
                                node.as<Limit>() || node.as<Window>();
  return neverRepeatsRows && isUniqueOn(*node.inputs[0], columns);
}

bool isScalarAggregate(const PlanNode& node) {
  const auto* aggregate = node.as<Aggregate>();
  return aggregate && aggregate->keys.empty() && aggregate->groupingSets.empty();
}

PlanPtr clonePlan(const PlanNode& root, ColumnTable& columns, Renaming& renaming) {
  PlanPtr copy = std::make_shared<PlanNode>(root);
  for (PlanPtr& input : copy->inputs) input = clonePlan(*input, columns, renaming);
  giveFreshColumns(*copy, columns, renaming);
  return copy;
}

const SharedRef& sharePlan(PlanPtr& plan, std::string name, ColumnTable& columns) {
  SharedRef ref{.columns = outputsOf(*plan)};
  Renaming renaming;
  forEachNode(plan, [&](PlanPtr& node) { giveFreshColumns(*node, columns, renaming); });
  for (const ColumnId id : ref.columns) ref.sourceColumns.push_back(renaming.at(id));
  ref.source = std::make_shared<SharedPlan>(
      SharedPlan{.origin = SharedPlan::Origin::Optimizer, .name = std::move(name), .plan = plan});
  plan = makePlan(std::move(ref));
  return *plan->as<SharedRef>();
}

}  // namespace hqlc
