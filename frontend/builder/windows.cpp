// Windows, and the keys that order and distribute rows.
#include "frontend/builder/builder.h"

namespace hqlc::syntax {

ast::Window Builder::window(P::WindowSpecContext* ctx) {
  ast::Window window = partitioning(ctx->keys);
  window.span = span(ctx);
  window.base = name(ctx->base);
  if (P::WindowFrameContext* frame = ctx->frame) {
    if (!frame->upper && kindOf(frame->lower->stop) == tok::FOLLOWING) {
      refuse(span(frame->lower), "a frame without BETWEEN cannot start after the current row",
             "write BETWEEN CURRENT ROW AND ... FOLLOWING");
    }
    window.frame = {span(frame), kindOf(frame->start) == tok::ROWS, frameBound(frame->lower),
                    frameBound(frame->upper)};
  }
  return window;
}

ast::Window Builder::partitioning(P::PartitioningContext* ctx) {
  if (!ctx) return {};
  ast::Window window{.span = span(ctx)};
  if (ctx->partition) window.partitionBy = distributionKeys(ctx->partition, ctx->partition->keys);
  if (ctx->distribute)
    window.partitionBy = distributionKeys(ctx->distribute, ctx->distribute->keys);
  if (ctx->order) window.orderBy = sortKeys(ctx->order, ctx->order->keys);
  if (ctx->sort) window.orderBy = sortKeys(ctx->sort, ctx->sort->keys);
  if (ctx->cluster) {
    // The keys are built twice, so windows nested in them would double the work at each level.
    const Deeper deeper(*this, kMaxTreeHeight / 4, ctx);
    window.partitionBy = distributionKeys(ctx->cluster, ctx->cluster->keys);
    window.orderBy.span = window.partitionBy.span;
    for (ast::ExprPtr& key : distributionKeys(ctx->cluster, ctx->cluster->keys).items) {
      window.orderBy.items.push_back({key->span, std::move(key)});
    }
  }
  return window;
}

ast::FrameBound Builder::frameBound(P::FrameBoundContext* ctx) const {
  using enum ast::FrameBound::Kind;
  if (!ctx || kindOf(ctx->start) == tok::CURRENT) return {CurrentRow};
  const bool preceding = kindOf(ctx->stop) == tok::PRECEDING;
  if (!ctx->offset) return {preceding ? UnboundedPreceding : UnboundedFollowing};
  return {preceding ? Preceding : Following, integer(ctx->offset)};
}

ast::SortKey Builder::sortKey(P::SortKeyContext* ctx) {
  ast::SortKey key{span(ctx), expression(ctx->value), kindOf(ctx->direction) == tok::DESC};
  if (ctx->nulls)
    key.nulls = kindOf(ctx->nulls) == tok::FIRST ? ast::NullOrder::First : ast::NullOrder::Last;
  return key;
}

ast::Clause<ast::SortKey> Builder::sortKeys(Rule* clause,
                                            const std::vector<P::SortKeyContext*>& keys) {
  ast::Clause<ast::SortKey> result{span(clause)};
  for (P::SortKeyContext* key : keys) result.items.push_back(sortKey(key));
  return result;
}

ast::Clause<ast::ExprPtr> Builder::distributionKeys(Rule* clause, P::ExpressionsContext* keys) {
  ast::ExprList items =
      keys->items.size() == 1 ? tupleItems(keys->items[0]) : expressions(keys->items);
  if (items.empty()) refuse(span(keys), "expected an expression between the parentheses");
  return {span(clause), std::move(items)};
}

}  // namespace hqlc::syntax
