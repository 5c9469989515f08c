// Applies Hive's precedence to the flat list of operands and operators that the grammar yields.
#include <fmt/format.h>

#include "frontend/builder/builder.h"

namespace hqlc::syntax {
namespace {

using ast::Operator;

/// From loosest to tightest. Unlike standard SQL, Hive binds IS NULL tighter than arithmetic, and
/// `<` tighter than `=`.
enum Level : uint8_t {
  kOr,
  kAnd,
  kNot,
  kEquality,
  kComparison,
  kBitOr,
  kBitAnd,
  kConcat,
  kSum,
  kProduct,
  kXor,
  kIs,
  kSign
};

struct Binding {
  Operator op;
  Level level;
};

Binding bindingOf(const P::LinkContext* link) {
  switch (kindOf(link->op)) {
    case tok::OR: return {Operator::Or, kOr};
    case tok::AND: return {Operator::And, kAnd};
    case tok::EQUAL: return {Operator::Equal, kEquality};
    case tok::NOT_EQUAL: return {Operator::NotEqual, kEquality};
    case tok::NULL_SAFE_EQUAL: return {Operator::NullSafeEqual, kEquality};
    case tok::LESS_THAN: return {Operator::Less, kComparison};
    case tok::LESS_OR_EQUAL: return {Operator::LessOrEqual, kComparison};
    case tok::GREATER_THAN: return {Operator::Greater, kComparison};
    case tok::GREATER_OR_EQUAL: return {Operator::GreaterOrEqual, kComparison};
    case tok::BETWEEN: return {Operator::Between, kComparison};
    case tok::IN: return {Operator::In, kComparison};
    case tok::RLIKE:
    case tok::REGEXP: return {Operator::RLike, kComparison};
    case tok::LIKE:
      if (!link->quantifier) return {Operator::Like, kComparison};
      return {kindOf(link->quantifier) == tok::ANY ? Operator::LikeAny : Operator::LikeAll,
              kComparison};
    case tok::BAR: return {Operator::BitOr, kBitOr};
    case tok::AMPERSAND: return {Operator::BitAnd, kBitAnd};
    case tok::DOUBLE_BAR: return {Operator::Concat, kConcat};
    case tok::PLUS: return {Operator::Add, kSum};
    case tok::DASH: return {Operator::Subtract, kSum};
    case tok::STAR: return {Operator::Multiply, kProduct};
    case tok::SLASH: return {Operator::Divide, kProduct};
    case tok::MODULO: return {Operator::Modulo, kProduct};
    case tok::DIV: return {Operator::IntegerDivide, kProduct};
    case tok::CARET: return {Operator::BitXor, kXor};
    default: break;
  }
  switch (kindOf(link->test)) {
    case tok::NULL_: return {Operator::IsNull, kIs};
    case tok::TRUE: return {Operator::IsTrue, kIs};
    case tok::FALSE: return {Operator::IsFalse, kIs};
    default: return {Operator::NullSafeEqual, kEquality};
  }
}

Operator prefixOperator(tok::Kind kind) {
  switch (kind) {
    case tok::NOT: return Operator::Not;
    case tok::DASH: return Operator::Negate;
    case tok::PLUS: return Operator::Identity;
    default: return Operator::BitNot;
  }
}

/// No path through the tree passes more operators than stand between one AND or OR and the next.
size_t heightOf(P::TermContext* first, const std::vector<P::LinkContext*>& links) {
  size_t run = first->prefixes.size();
  size_t longest = run;
  for (const P::LinkContext* link : links) {
    run = tokenOf(link->op).is(tok::AND, tok::OR) ? 0 : run + 1;
    if (link->right) run += link->right->prefixes.size();
    longest = std::max(longest, run);
  }
  return longest + 1;
}

}  // namespace

class Builder::OperatorChain {
 public:
  OperatorChain(Builder& builder, const std::vector<P::LinkContext*>& links)
      : builder_(builder), links_(links) {}

  /// Takes `term`, from its prefix number `prefix` on, and the operators after it that bind at
  /// `least` or tighter.
  ast::ExprPtr take(P::TermContext* term, Level least, size_t prefix = 0) {
    ast::ExprPtr left = prefixed(term, least, prefix);
    Level previous = kSign;
    while (next_ < links_.size()) {
      P::LinkContext* link = links_[next_];
      const Binding binding = bindingOf(link);
      if (binding.level < least) break;
      if (binding.level > previous ||
          (binding.level == previous && (previous == kComparison || previous == kIs))) {
        refuse(builder_.span(link->op),
               fmt::format("{} cannot apply to the result of the operator before it",
                           ast::spelling(binding.op)),
               "put the first comparison in parentheses");
      }
      previous = binding.level;
      left = binding.level <= kAnd ? logical(notStar(std::move(left)), binding)
                                   : apply(notStar(std::move(left)), binding);
    }
    return left;
  }

 private:
  ast::ExprPtr prefixed(P::TermContext* term, Level least, size_t prefix) {
    if (prefix == term->prefixes.size()) return builder_.termWithoutPrefixes(term);
    const Operator op = prefixOperator(kindOf(term->prefixes[prefix]));
    const Span span = builder_.span(term->prefixes[prefix]);
    if (op == Operator::Not && least > kNot)
      refuse(span, "NOT cannot stand here", "put NOT and its operand in parentheses");
    ast::ExprPtr operand = notStar(take(term, op == Operator::Not ? kNot : kSign, prefix + 1));
    const Span whole = span.to(operand->span);
    return makeExpr(whole, ast::Operation{op, false, span, listOf(std::move(operand))});
  }

  ast::ExprPtr rightOf(const P::LinkContext* link, Level level) {
    return notStar(take(link->right, static_cast<Level>(level + 1)));
  }

  ast::ExprPtr logical(ast::ExprPtr first, Binding binding) {
    const tok::Kind kind = kindOf(links_[next_]->op);
    ast::Operation chain{binding.op, false, builder_.span(links_[next_]->op),
                         listOf(std::move(first))};
    while (next_ < links_.size() && kindOf(links_[next_]->op) == kind) {
      chain.operands.push_back(rightOf(links_[next_++], binding.level));
    }
    const Span whole = chain.operands.front()->span.to(chain.operands.back()->span);
    return makeExpr(whole, std::move(chain));
  }

  ast::ExprPtr apply(ast::ExprPtr left, Binding binding) {
    const P::LinkContext* link = links_[next_++];
    const Span start = left->span;
    const bool negated = (link->negated != nullptr) != (kindOf(link->test) == tok::DISTINCT);
    if (link->query) {
      return makeExpr(start.to(builder_.span(link->stop)),
                      ast::Subquery{ast::Subquery::Kind::In, negated, std::move(left),
                                    builder_.query(link->query->query)});
    }
    ast::Operation operation{binding.op, negated,
                             builder_.span(link->start, link->test ? link->test : link->op)};
    operation.operands.reserve(link->list ? link->list->items.size() + 1 : 2);
    operation.operands.push_back(std::move(left));
    if (link->list) {
      for (P::ExpressionContext* item : link->list->items)
        operation.operands.push_back(builder_.expression(item));
    }
    if (link->right) operation.operands.push_back(rightOf(link, binding.level));
    if (binding.op == Operator::Between) {
      if (next_ == links_.size() || kindOf(links_[next_]->op) != tok::AND) {
        refuse(operation.operatorSpan, "BETWEEN needs AND and an upper bound");
      }
      operation.operands.push_back(rightOf(links_[next_++], binding.level));
    }
    return makeExpr(start.to(builder_.span(links_[next_ - 1]->stop)), std::move(operation));
  }

  Builder& builder_;
  const std::vector<P::LinkContext*>& links_;
  size_t next_ = 0;
};

ast::ExprPtr Builder::expressionOrStar(P::ExpressionContext* ctx) {
  if (ctx->links.empty() && ctx->first->prefixes.empty()) return termWithoutPrefixes(ctx->first);
  const Deeper deeper(*this, heightOf(ctx->first, ctx->links), ctx);
  return OperatorChain(*this, ctx->links).take(ctx->first, kOr);
}

ast::ExprPtr Builder::operand(P::TermContext* ctx) {
  if (!ctx) return nullptr;
  const std::vector<P::LinkContext*> none;
  const Deeper deeper(*this, heightOf(ctx, none), ctx);
  return notStar(OperatorChain(*this, none).take(ctx, kOr));
}

ast::ExprPtr Builder::expression(P::ExpressionContext* ctx) {
  return ctx ? notStar(expressionOrStar(ctx)) : nullptr;
}

ast::ExprPtr Builder::notStar(ast::ExprPtr expr) {
  if (expr->as<ast::Star>())
    refuse(expr->span, "'*' can only be a select item or a function's argument");
  return expr;
}

}  // namespace hqlc::syntax
