// What stands in FROM.
#include <cstdlib>

#include "common/strings.h"
#include "frontend/builder/builder.h"

namespace hqlc::syntax {
namespace {

ast::JoinKind joinKind(const P::JoinStepContext* ctx) {
  using enum ast::JoinKind;
  switch (kindOf(ctx->start)) {
    case tok::COMMA: return Comma;
    case tok::CROSS: return Cross;
    case tok::RIGHT: return Right;
    case tok::FULL: return Full;
    case tok::LEFT:
      return kindOf(ctx->side) == tok::SEMI   ? LeftSemi
             : kindOf(ctx->side) == tok::ANTI ? LeftAnti
                                              : Left;
    default: return Inner;
  }
}

/// A size such as `100M`.
std::optional<double> bytesOf(std::string_view size) {
  const size_t power = std::string_view("bkmg").find(static_cast<char>(size.back() | 0x20));
  const std::optional<int64_t> count = toInteger(size.substr(0, size.size() - 1));
  if (!count || power == std::string_view::npos) return std::nullopt;
  return static_cast<double>(*count) * static_cast<double>(int64_t{1} << (10 * power));
}

}  // namespace

ast::SourcePtr Builder::from(P::FromSourceContext* ctx) {
  if (!ctx) return nullptr;
  if (!ctx->first) {
    ast::UniqueJoin join;
    for (P::UniqueJoinInputContext* input : ctx->inputs) {
      auto table = std::make_unique<ast::Source>(
          span(input), ast::TableSource{qualified(input->table), {}, sample(input->sample)});
      table->alias = name(input->alias);
      join.inputs.push_back(
          {input->preserve != nullptr, std::move(table), expressions(input->keys->items)});
    }
    return std::make_unique<ast::Source>(span(ctx), std::move(join));
  }
  if (ctx->steps.empty()) return source(ctx->first);
  ast::Join join{source(ctx->first)};
  for (P::JoinStepContext* step : ctx->steps) join.steps.push_back(joinStep(step));
  return std::make_unique<ast::Source>(span(ctx), std::move(join));
}

ast::JoinStep Builder::joinStep(P::JoinStepContext* ctx) {
  if (ctx->right->nested) {
    refuse(span(ctx->right), "only the left side of a join can be in parentheses",
           "make this side a subquery with an alias");
  }
  ast::JoinStep step{span(ctx), span(ctx->start, ctx->keyword ? ctx->keyword : ctx->start),
                     joinKind(ctx), source(ctx->right)};
  if (ctx->on) step.on = {span(ctx->on, ctx->stop), expression(ctx->condition)};
  if (ctx->columns)
    step.usingColumns = {span(ctx->usingKeyword, ctx->stop), names(ctx->columns->names)};
  return step;
}

ast::SourcePtr Builder::source(P::SourceContext* ctx) {
  ast::SourcePtr source =
      ctx->nested ? from(ctx->nested) : std::make_unique<ast::Source>(span(ctx), sourceNode(ctx));
  // In `FROM t ${filter}` the variable is more likely a clause than an alias.
  if (ctx->table && ctx->alias && source_.startsWithPlaceholder(tokenOf(ctx->alias->start))) {
    throw UnexpectedToken{ctx->alias->start->getTokenIndex()};
  }
  if (ctx->alias) source->alias = name(ctx->alias);
  for (P::LateralViewContext* view : ctx->views) source->lateralViews.push_back(lateralView(view));
  return source;
}

ast::Source::Node Builder::sourceNode(P::SourceContext* ctx) {
  if (ctx->query) return ast::SubquerySource{query(ctx->query->query)};
  if (ctx->rows) return ast::SubquerySource{values(ctx->rows), names(ctx->columns).items};
  if (P::FunctionInputContext* input = ctx->function) {
    ast::FunctionSource function{qualified(ctx->table).name, source(input->input),
                                 partitioning(input->keys)};
    for (size_t i = 0; i < input->names.size(); ++i) {
      function.arguments.push_back({name(tokenOf(input->names[i])), expression(input->values[i])});
    }
    return function;
  }
  ast::TableSource table{qualified(ctx->table), {}, sample(ctx->sample)};
  if (!ctx->settings.empty())
    table.properties = {span(ctx->settings.front()->start, ctx->settings.back()->stop),
                        properties(ctx->settings)};
  return table;
}

std::optional<ast::TableSample> Builder::sample(P::TableSampleContext* ctx) {
  if (!ctx) return std::nullopt;
  using enum ast::TableSample::Kind;
  ast::TableSample sample{.span = span(ctx)};
  if (ctx->bucket) {
    sample.bucket = integer(ctx->bucket);
    sample.buckets = integer(ctx->buckets, sample.bucket);
    if (ctx->keys) sample.on = expressions(ctx->keys->items);
  } else if (ctx->unit) {
    sample.kind = kindOf(ctx->unit) == tok::PERCENT ? Percent : Rows;
    sample.amount = kindOf(ctx->amount) == tok::OPAQUE
                        ? 1
                        : std::strtod(number(ctx->amount).text.c_str(), nullptr);
  } else {
    const std::optional<double> bytes = bytesOf(written(ctx->amount));
    if (!bytes)
      refuse(span(ctx->amount),
             "expected BUCKET, a number of PERCENT or ROWS, or a size such as 100M");
    sample.kind = Bytes;
    sample.amount = *bytes;
  }
  return sample;
}

ast::LateralView Builder::lateralView(P::LateralViewContext* ctx) {
  ast::LateralView view{
      .span = span(ctx), .outer = ctx->outer != nullptr, .alias = name(ctx->alias)};
  if (ctx->call) {
    view.keywords = span(ctx->start, ctx->outer ? ctx->outer : ctx->view);
    view.call = operand(ctx->call);
    if (!view.call->as<ast::Call>())
      refuse(view.call->span, "expected a call of a table function, such as explode(...)");
    view.columns = names(ctx->columns);
    return view;
  }
  const Span where = span(ctx->rows);
  ast::ExprList rows;
  for (P::ExpressionsInParenthesesContext* row : ctx->rows->rows) {
    rows.push_back(makeExpr(span(row), builtIn("struct", span(row), expressions(row->items))));
  }
  view.keywords = span(ctx->start);
  view.call = makeExpr(
      where,
      builtIn("inline", where, listOf(makeExpr(where, builtIn("array", where, std::move(rows))))));
  view.columns = names(ctx->columnList).items;
  return view;
}

}  // namespace hqlc::syntax
