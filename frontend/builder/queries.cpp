#include <fmt/format.h>

#include "frontend/builder/builder.h"
#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

bool isWritten(const P::OrderingContext* ctx) {
  return ctx && (ctx->order || ctx->cluster || ctx->distribute || ctx->sort || ctx->limit);
}

bool hasOrdering(const ast::Query& query) {
  return query.orderBy || query.clusterBy || query.distributeBy || query.sortBy || query.limit;
}

ast::QueryPtr selectAllFrom(ast::QueryPtr inner) {
  const Span span = inner->span;
  const Span start{span.file, span.begin, span.begin};
  ast::Select select{.span = span, .items = {.span = start}};
  select.items.items.push_back({start, makeExpr(start, ast::Star{})});
  select.from = std::make_unique<ast::Source>(span, ast::SubquerySource{std::move(inner)});
  select.from->alias = {start, "_u", "_u"};
  return std::make_unique<ast::Query>(span, std::move(select));
}

ast::SetOperation emptySetOperation(const P::SetOperatorContext* ctx) {
  const tok::Kind keyword = kindOf(ctx->start);
  using enum ast::SetOperator;
  return {keyword == tok::UNION       ? Union
          : keyword == tok::INTERSECT ? Intersect
                                      : Except,
          kindOf(ctx->quantifier) == tok::ALL};
}

bool isSameOperator(const P::SetOperatorContext* a, const P::SetOperatorContext* b) {
  const ast::SetOperation first = emptySetOperation(a);
  const ast::SetOperation second = emptySetOperation(b);
  return first.op == second.op && first.all == second.all;
}

}  // namespace

ast::QueryPtr Builder::query(P::QueryExpressionContext* ctx) {
  if (!ctx) return nullptr;
  ast::Clause<ast::Cte> with = ctes(ctx->ctes);
  ast::QueryPtr query = queryBody(ctx->body);
  return withCtes(std::move(with), std::move(query));
}

ast::QueryPtr Builder::withCtes(ast::Clause<ast::Cte> with, ast::QueryPtr query) {
  if (!with) return query;
  if (query->with) query = selectAllFrom(std::move(query));
  query->span = with.span.to(query->span);
  query->with = std::move(with);
  return query;
}

ast::Clause<ast::Cte> Builder::ctes(P::WithClauseContext* ctx) {
  if (!ctx) return {};
  ast::Clause<ast::Cte> with{span(ctx)};
  for (P::CteContext* cte : ctx->ctes)
    with.items.push_back({span(cte), name(cte->name), query(cte->query->query)});
  return with;
}

ast::QueryPtr Builder::queryBody(P::QueryBodyContext* ctx) {
  const auto& operators = ctx->operators;
  size_t changes = 0;
  for (size_t i = 1; i < operators.size(); ++i)
    changes += !isSameOperator(operators[i - 1], operators[i]);
  const Deeper deeper(*this, changes, ctx);

  // The last term's ordering is that of the whole, unless the term is in parentheses with it.
  const auto branch = [&](size_t index) {
    P::QueryTermContext* term = ctx->terms[index];
    if (index < operators.size() && isWritten(term->tail)) {
      refuse(span(term->tail),
             fmt::format("this clause must follow the whole {}",
                         spellingOf(kindOf(operators[index]->start))),
             "to apply it to this branch alone, put the branch in parentheses");
    }
    return queryTerm(term);
  };
  ast::QueryPtr result = branch(0);
  for (size_t next = 0; next < operators.size();) {
    const P::SetOperatorContext* first = operators[next];
    ast::SetOperation operation = emptySetOperation(first);
    operation.branches.push_back(std::move(result));
    while (next < operators.size() && isSameOperator(first, operators[next]))
      operation.branches.push_back(branch(++next));
    result = std::make_unique<ast::Query>(span(ctx->start, ctx->terms[next]->stop),
                                          std::move(operation));
  }
  return ordered(std::move(result), ctx->terms.back()->tail);
}

ast::QueryPtr Builder::queryTerm(P::QueryTermContext* ctx) {
  if (ctx->nested) return query(ctx->nested->query);
  if (ctx->select) {
    if (!ctx->select->views.empty())
      refuse(span(ctx->select->views[0]), "LATERAL VIEW must follow a table in FROM");
    return std::make_unique<ast::Query>(span(ctx->select), select(ctx->select));
  }
  for (P::FromFirstBranchContext* branch : ctx->branches) {
    if (branch->target) refuse(span(branch->target), "INSERT cannot stand inside a query");
  }
  if (ctx->branches.size() > 1)
    refuse(span(ctx->branches[1]->start), "a query can have only one SELECT after its FROM");
  ast::QueryPtr query = fromFirstBranch(ctx->branches[0], from(ctx->from));
  query->span = span(ctx);
  return query;
}

ast::QueryPtr Builder::fromFirstBranch(P::FromFirstBranchContext* ctx, ast::SourcePtr from) {
  if (ctx->select->from)
    refuse(span(ctx->select->from), "this query already has a FROM, before its SELECT");
  ast::Select body = select(ctx->select);
  if (from) {
    for (ast::LateralView& view : body.lateralViews) from->lateralViews.push_back(std::move(view));
    body.lateralViews.clear();
    body.from = std::move(from);
  }
  return ordered(std::make_unique<ast::Query>(span(ctx->select), std::move(body)), ctx->tail);
}

ast::QueryPtr Builder::ordered(ast::QueryPtr query, P::OrderingContext* ctx) {
  if (!isWritten(ctx)) return query;
  if (hasOrdering(*query)) query = selectAllFrom(std::move(query));
  query->span = query->span.to(span(ctx));
  if (ctx->order) query->orderBy = sortKeys(ctx->order, ctx->order->keys);
  if (ctx->cluster) query->clusterBy = distributionKeys(ctx->cluster, ctx->cluster->keys);
  if (ctx->distribute)
    query->distributeBy = distributionKeys(ctx->distribute, ctx->distribute->keys);
  if (ctx->sort) query->sortBy = sortKeys(ctx->sort, ctx->sort->keys);
  if (P::LimitClauseContext* limit = ctx->limit) {
    query->limit = {
        span(limit), integer(limit->first), limit->second ? integer(limit->second) : 0,
        kindOf(limit->first->start) == tok::OPAQUE || kindOf(limit->stop) == tok::OPAQUE};
    if (kindOf(limit->separator) == tok::COMMA)
      std::swap(query->limit->count, query->limit->offset);
  }
  return query;
}

ast::Select Builder::select(P::SelectBlockContext* ctx) {
  ast::Select select{.span = span(ctx)};
  selectList(ctx->head, select);
  select.from = from(ctx->from);
  for (P::LateralViewContext* view : ctx->views) select.lateralViews.push_back(lateralView(view));
  select.where = condition(ctx->where);
  if (ctx->group) select.groupBy = groupBy(ctx->group);
  select.having = condition(ctx->having);
  if (P::WindowClauseContext* windows = ctx->windows) {
    select.windows.span = span(windows);
    for (size_t i = 0; i < windows->names.size(); ++i) {
      select.windows.items.push_back({name(windows->names[i]), window(windows->specs[i])});
    }
  }
  select.qualify = condition(ctx->qualify);
  return select;
}

void Builder::selectList(P::SelectClauseContext* ctx, ast::Select& select) {
  select.hints = hints(ctx->hint);
  select.distinct = kindOf(ctx->quantifier) == tok::DISTINCT;
  select.items.span = span(ctx);
  std::vector<ast::SelectItem>& items = select.items.items;
  if (ctx->script) {
    for (P::ExpressionContext* input : ctx->inputs->items)
      items.push_back({span(input), expressionOrStar(input)});
    select.transform = std::make_unique<ast::Transform>(transform(ctx->script));
  }
  items.reserve(ctx->items.size());
  for (P::SelectItemContext* written : ctx->items) {
    ast::SelectItem item{span(written), expressionOrStar(written->value),
                         names(written->aliases).items, written->as != nullptr,
                         written->aliases != nullptr};
    if (written->alias) item.aliases.push_back(name(written->alias));
    if (!item.aliases.empty() && item.expr->as<ast::Star>())
      refuse(item.aliases[0].span, "expected ',' or FROM after '*', which cannot have an alias");
    items.push_back(std::move(item));
  }
}

// Hints change no result, so whatever else stands among them is passed over.
ast::Clause<ast::Hint> Builder::hints(const antlr4::Token* token) {
  if (!token) return {};
  ast::Clause<ast::Hint> hints{span(token)};
  int depth = 0;
  for (uint32_t at = tokenOf(token).begin; at < tokenOf(token).end;) {
    const auto end = static_cast<uint32_t>(endOfWord(source_.text, at));
    if (end == at) {
      depth += (source_.text[at] == '(') - (source_.text[at] == ')');
      ++at;
      continue;
    }
    ast::Name word = name(Token{tok::NAME, false, std::exchange(at, end), end});
    if (depth == 0) {
      hints.items.push_back({std::move(word)});
    } else if (hints) {
      hints.items.back().arguments.push_back(std::move(word));
    }
  }
  return hints;
}

ast::Transform Builder::transform(P::ScriptClauseContext* ctx) {
  ast::Transform transform{
      span(ctx), rowFormat(ctx->inputFormat),  text(ctx->writer), text(ctx->command),
      {},        rowFormat(ctx->outputFormat), text(ctx->reader)};
  for (P::ScriptOutputContext* output : ctx->outputs) {
    if ((output->type == nullptr) != (ctx->outputs[0]->type == nullptr))
      refuse(span(output), "give a type to every output of the script, or to none");
    transform.outputs.push_back(
        {name(output->name), output->type ? type(output->type) : TypeKind::String});
  }
  return transform;
}

ast::GroupBy Builder::groupBy(P::GroupByClauseContext* ctx) {
  using enum ast::GroupBy::Kind;
  ast::GroupBy group{.span = span(ctx)};
  const bool isEmpty = kindOf(ctx->keys->start) == tok::OPEN &&
                       ctx->keys->stop->getTokenIndex() == ctx->keys->start->getTokenIndex() + 1;
  if (!isEmpty) group.keys = expressions(ctx->keys->items);
  if (ctx->kind) {
    group.kind = kindOf(ctx->kind) == tok::ROLLUP ? Rollup : Cube;
  } else if (ctx->sets) {
    group.kind = Sets;
    for (P::ExpressionContext* set : ctx->sets->items) group.sets.push_back(tupleItems(set));
  }
  return group;
}

ast::QueryPtr Builder::values(P::ValuesClauseContext* ctx) {
  ast::Values values;
  values.rows.reserve(ctx->rows.size());
  for (P::ExpressionsInParenthesesContext* row : ctx->rows)
    values.rows.push_back({span(row), expressions(row->items)});
  return std::make_unique<ast::Query>(span(ctx), std::move(values));
}

}  // namespace hqlc::syntax
