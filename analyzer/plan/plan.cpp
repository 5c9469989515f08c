#include "analyzer/plan/plan.h"

#include "common/overloaded.h"

namespace hqlc {
namespace {

void appendOutputs(const PlanNode& node, std::vector<ColumnId>& outputs) {
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (passesInput(node, i)) appendOutputs(*node.inputs[i], outputs);
  }
  for (const ColumnId id : columnsMadeBy(node)) outputs.push_back(id);
}

/// Finds the expressions inside any part of an operator.
struct ExprFinder {
  const std::function<void(ExprPtr&)>& visit;

  void in(ExprPtr& expr) const {
    if (expr) visit(expr);
  }
  void in(Assignment& assignment) const { in(assignment.expr); }
  void in(SortKey& key) const { in(key.expr); }
  void in(JoinKey& key) const { in(key.left, key.right); }
  void in(AggregateCall& call) const { in(call.arguments, call.filter); }
  void in(WindowCall& call) const { in(call.arguments); }
  template <typename T>
  void in(std::vector<T>& parts) const {
    for (T& part : parts) in(part);
  }
  void in(auto& first, auto& second, auto&... rest) const {
    in(first);
    in(second, rest...);
  }

  void operator()(Scan& op) const { in(op.filters); }
  void operator()(Values& op) const { in(op.rows); }
  void operator()(Filter& op) const { in(op.predicate); }
  void operator()(Project& op) const { in(op.assignments); }
  void operator()(Join& op) const { in(op.keys, op.conditions, op.markPredicate); }
  void operator()(Aggregate& op) const { in(op.keys, op.calls, op.groupsOfEmptyInput); }
  void operator()(Expand& op) const { in(op.alternatives); }
  void operator()(Window& op) const { in(op.partitionBy, op.orderBy, op.calls); }
  void operator()(Sort& op) const { in(op.keys); }
  void operator()(Generate& op) const { in(op.arguments); }
  void operator()(Transform& op) const { in(op.arguments); }
  void operator()(Limit&) const {}
  void operator()(SetOperation&) const {}
  void operator()(SharedRef&) const {}
  void operator()(OpaqueSource&) const {}
};

}  // namespace

PlanPtr makePlan(Operator op, std::vector<PlanPtr> inputs, Span span) {
  return std::make_shared<PlanNode>(PlanNode{std::move(op), std::move(inputs), span});
}

bool sameCall(const AggregateCall& a, const AggregateCall& b) {
  return a.function->definition == b.function->definition &&
         a.function->variant == b.function->variant && a.function->result == b.function->result &&
         a.distinct == b.distinct && sameExprs(a.arguments, b.arguments) &&
         sameExprs({a.filter}, {b.filter});
}

bool isOneEmptyRow(const PlanNode& node) {
  const auto* values = node.as<Values>();
  return values != nullptr && values->columns.empty() && values->rows.size() == 1;
}

std::vector<ColumnId> columnsMadeBy(const PlanNode& node) {
  std::vector<ColumnId> ids;
  const auto addEach = [&](const auto& parts) {
    for (const auto& part : parts) ids.push_back(part.id);
  };
  std::visit(Overloaded{
                 [&](const Scan& op) { addEach(op.columns); },
                 [&](const Project& op) { addEach(op.assignments); },
                 [&](const Window& op) { addEach(op.calls); },
                 [&](const Join& op) {
                   if (op.kind == JoinKind::Mark) ids.push_back(op.mark);
                 },
                 [&](const Aggregate& op) {
                   addEach(op.keys);
                   if (!op.groupingSets.empty()) ids.push_back(op.groupingId);
                   addEach(op.calls);
                 },
                 [&](const auto& op) {
                   if constexpr (requires { op.columns; }) ids = op.columns;
                 },
             },
             node.op);
  return ids;
}

bool passesInput(const PlanNode& node, size_t input) {
  if (const auto* join = node.as<Join>()) {
    switch (join->kind) {
      case JoinKind::Semi:
      case JoinKind::Anti:
      case JoinKind::Mark: return input == 0;
      case JoinKind::RightSemi:
      case JoinKind::RightAnti: return input == 1;
      default: return true;
    }
  }
  return !node.as<Aggregate>() && !node.as<SetOperation>() && !node.as<Transform>();
}

std::vector<ColumnId> outputsOf(const PlanNode& node) {
  std::vector<ColumnId> outputs;
  appendOutputs(node, outputs);
  return outputs;
}

void forEachExpr(PlanNode& node, const std::function<void(ExprPtr&)>& visit) {
  std::visit(ExprFinder{visit}, node.op);
}

void forEachExpr(const PlanNode& node, const std::function<void(const ExprPtr&)>& visit) {
  forEachExpr(const_cast<PlanNode&>(node), [&](ExprPtr& expr) { visit(expr); });
}

}  // namespace hqlc
