// The parts that describe a table.
#include "frontend/builder/builder.h"

namespace hqlc::syntax {
namespace {

ast::Operator comparisonOf(tok::Kind kind) {
  switch (kind) {
    case tok::NOT_EQUAL: return ast::Operator::NotEqual;
    case tok::LESS_THAN: return ast::Operator::Less;
    case tok::LESS_OR_EQUAL: return ast::Operator::LessOrEqual;
    case tok::GREATER_THAN: return ast::Operator::Greater;
    case tok::GREATER_OR_EQUAL: return ast::Operator::GreaterOrEqual;
    default: return ast::Operator::Equal;
  }
}

void requireConstant(const ast::Expr& value) {
  if (value.as<ast::Literal>() || value.as<ast::Opaque>() || value.as<ast::Interval>()) return;
  const auto* call = value.as<ast::Call>();
  if (call && (call->function.name.lower == "current_date" ||
               call->function.name.lower == "current_timestamp"))
    return;
  refuse(value.span, "expected a literal, such as '2024-01-01' or 7",
         "put a string or a negative number in quotes");
}

ast::Constraint::Kind constraintKind(tok::Kind keyword) {
  using enum ast::Constraint::Kind;
  switch (keyword) {
    case tok::PRIMARY: return PrimaryKey;
    case tok::FOREIGN:
    case tok::REFERENCES: return ForeignKey;
    case tok::UNIQUE: return Unique;
    case tok::DEFAULT: return Default;
    case tok::CHECK: return Check;
    default: return NotNull;
  }
}

}  // namespace

ast::PartitionSpec Builder::partition(P::PartitionSpecContext* ctx, bool allowComparisons) {
  if (!ctx) return {};
  ast::PartitionSpec spec{span(ctx)};
  for (P::PartitionValueContext* item : ctx->values) {
    ast::PartitionValue value{span(item), name(item->key), operand(item->value),
                              comparisonOf(kindOf(item->op))};
    if (!allowComparisons && value.comparison != ast::Operator::Equal)
      refuse(span(item->op), "expected '=': only DROP PARTITION takes other comparisons");
    if (allowComparisons && !value.value)
      refuse(value.span, "expected a comparison after the partition key");
    if (value.value) requireConstant(*value.value);
    spec.items.push_back(std::move(value));
  }
  return spec;
}

ast::ExprList Builder::constants(ast::ExprList values) const {
  for (const ast::ExprPtr& value : values) requireConstant(*value);
  return values;
}

template <typename Context>
ast::Constraint Builder::commonConstraint(Context* ctx) {
  ast::Constraint constraint{span(ctx),
                             constraintKind(kindOf(ctx->kind)),
                             name(ctx->name),
                             {},
                             qualified(ctx->table),
                             names(ctx->referenced).items};
  if (ctx->check) constraint.value = {expression(ctx->check), written(ctx->check)};
  const P::ConstraintStateContext* state = ctx->state;
  if (state->enable) constraint.enable = tokenOf(state->enable).is(tok::ENABLE, tok::ENFORCED);
  if (state->validate) constraint.validate = kindOf(state->validate) == tok::VALIDATE;
  if (state->rely) constraint.rely = kindOf(state->rely) == tok::RELY;
  return constraint;
}

ast::Constraint Builder::constraint(P::TableConstraintContext* ctx) {
  ast::Constraint constraint = commonConstraint(ctx);
  constraint.columns = names(ctx->columns).items;
  return constraint;
}

ast::ColumnDef Builder::column(P::ColumnDefinitionContext* ctx) {
  return {span(ctx), name(ctx->name), type(ctx->type), span(ctx->type), comment(ctx->comment)};
}

ast::ColumnDef Builder::column(P::ConstrainedColumnContext* ctx,
                               std::vector<ast::Constraint>& constraints) {
  ast::ColumnDef column{span(ctx), name(ctx->name), type(ctx->type), span(ctx->type),
                        comment(ctx->comment)};
  if (ctx->constraint) {
    ast::Constraint& constraint = constraints.emplace_back(commonConstraint(ctx->constraint));
    constraint.columns = {column.name};
    if (P::TermContext* value = ctx->constraint->defaultValue)
      constraint.value = {operand(value), written(value)};
  }
  return column;
}

ast::Bucketing Builder::bucketing(P::BucketingClauseContext* ctx) {
  ast::Bucketing bucketing{span(ctx), names(ctx->columns->names), {}, integer(ctx->count)};
  for (P::SortKeyContext* written : ctx->sorted) {
    const ast::SortKey key = sortKey(written);
    const auto* column = key.expr->as<ast::ColumnRef>();
    if (!column || column->parts.size() > 1)
      refuse(key.expr->span, "expected the name of a column");
    bucketing.sortedBy.push_back({column->parts[0], key.descending, key.nulls});
  }
  return bucketing;
}

ast::Skew Builder::skew(P::SkewClauseContext* ctx) {
  ast::Skew skew{span(ctx), names(ctx->columns->names), {}, ctx->directories != nullptr};
  for (P::ExpressionContext* value : ctx->values->items)
    skew.values.push_back(constants(tupleItems(value)));
  return skew;
}

std::optional<ast::RowFormat> Builder::rowFormat(P::RowFormatClauseContext* ctx) const {
  if (!ctx) return std::nullopt;
  return ast::RowFormat{.span = span(ctx),
                        .serde = text(ctx->serde),
                        .serdeProperties = properties(ctx->props),
                        .fieldDelimiter = text(ctx->fields),
                        .escape = text(ctx->escape),
                        .itemDelimiter = text(ctx->items),
                        .keyDelimiter = text(ctx->keys),
                        .lineDelimiter = text(ctx->lines),
                        .nullText = text(ctx->nullText)};
}

std::optional<ast::FileFormat> Builder::fileFormat(P::FileFormatClauseContext* ctx) {
  if (!ctx) return std::nullopt;
  return ast::FileFormat{.span = span(ctx),
                         .format = name(ctx->format),
                         .inputFormat = text(ctx->input),
                         .outputFormat = text(ctx->output),
                         .handler = text(ctx->handler),
                         .handlerProperties = properties(ctx->props)};
}

ast::Storage Builder::storage(P::StorageClausesContext* ctx) {
  return {rowFormat(ctx->rows), fileFormat(ctx->files), text(ctx->location),
          ctx->keyword ? span(ctx->keyword, ctx->stop) : Span{}};
}

}  // namespace hqlc::syntax
