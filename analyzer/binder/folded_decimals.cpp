#include "analyzer/binder/folded_decimals.h"

#include "common/values/decimal.h"

namespace hqlc {
namespace {

/// The constant that a column was assigned, looking down through operators with one input.
ExprPtr constantBehind(const PlanNode& node, ColumnId column) {
  // Hive casts a constant back to its type above a LIMIT, and does not fold a sort key.
  if (node.as<Limit>()) return nullptr;
  if (const auto* sort = node.as<Sort>()) {
    for (const SortKey& key : sort->keys)
      if (key.expr->kind == ExprKind::Column && key.expr->column == column) return nullptr;
  }
  if (const auto* project = node.as<Project>()) {
    for (const auto& [id, expr] : project->assignments) {
      if (id != column) continue;
      if (expr->kind != ExprKind::Column) return isConstant(*expr) ? expr : nullptr;
      return constantBehind(*node.inputs[0], expr->column);
    }
  }
  return node.inputs.size() == 1 ? constantBehind(*node.inputs[0], column) : nullptr;
}

}  // namespace

BoundQuery withFoldedDecimals(BoundQuery bound, const BindContext& context) {
  if (context.tolerant || hasErrors(context.diagnostics) ||
      context.session.settings.hiveVersion > 3)
    return bound;
  Project literals;
  for (size_t i = 0; i < bound.outputs.size(); ++i) {
    OutputColumn& output = bound.outputs[i];
    ColumnId& column = bound.query.outputs[i];
    const ExprPtr constant =
        output.type.scale() > 0 ? constantBehind(*bound.query.plan, column) : nullptr;
    const Value value = constant ? context.constants.evaluate(constant) : Value();
    if (value.isNull()) continue;
    const Decimal number = trimZeros({value.integer(), output.type.scale()});
    if (number.scale == output.type.scale()) continue;
    output.type = Type::decimal(std::max(countDigits(number.unscaled), number.scale), number.scale);
    column = context.columns.add(output.name, output.type);
    literals.assignments.push_back(
        {column, makeLiteral({output.type, integerDatum(number.unscaled)}, output.span)});
  }
  if (!literals.assignments.empty())
    bound.query.plan = makePlan(std::move(literals), {bound.query.plan});
  return bound;
}

}  // namespace hqlc
