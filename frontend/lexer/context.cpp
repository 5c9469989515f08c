// Tokens whose kind depends on their neighbours.
#include <fmt/format.h>

#include "frontend/lexer/lexer.h"
#include "frontend/parser.h"

namespace hqlc::syntax {
namespace {

using namespace tok;

bool isCallable(const Token& token) {
  return isName(token.kind) ||
         token.is(IF, ARRAY, MAP, GROUPING, BOOLEAN, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, BINARY,
                  DATE, TIMESTAMP, FLOOR, CAST, VALUES);
}

bool endsOperand(const Token& token) {
  return isName(token.kind) || token.is(NUMBER, STRING, CLOSE, CLOSE_BRACKET, END, NULL_, TRUE,
                                        FALSE, CURRENT_DATE, CURRENT_TIMESTAMP, ROLLUP, CUBE);
}

bool startsOperand(const Token& token) {
  return isCallable(token) || token.is(NUMBER, STRING, OPEN, NOT, CASE, TRUE, FALSE, EXISTS);
}

bool continuesQuery(const Token& token) {
  return token.is(UNION, INTERSECT, EXCEPT, MINUS, ORDER, CLUSTER, DISTRIBUTE, SORT, LIMIT);
}

bool isKeywordHere(const Token& previous, const Token& token, const Token& next) {
  switch (token.kind) {
    case ANY: return previous.is(LIKE) && next.is(OPEN);
    case LIMIT: return next.is(NUMBER, OPAQUE);
    case QUALIFY: return endsOperand(previous) && startsOperand(next);
    case TIMESTAMPLOCALTZ: return next.is(STRING);
    default: return next.is(BY);
  }
}

class Resolver {
 public:
  explicit Resolver(TokenizedText& source)
      : source_(source), in_(std::move(source.tokens)), out_(source.tokens) {}

  void run() {
    out_.clear();
    out_.reserve(in_.size());
    for (at_ = 0; at_ < in_.size(); ++at_) {
      Token token = in_[at_];
      switch (token.kind) {
        case OPEN:
          if (ahead(1).is(SELECT, FROM, WITH, REDUCE)) token.kind = QUERY_OPEN;
          opens_.push_back(out_.size());
          break;
        case CLOSE: closeParenthesis(); break;
        case CASE:
        case OPEN_BRACKET: ++otherDepth_; break;
        case END:
        case CLOSE_BRACKET: otherDepth_ -= otherDepth_ > 0; break;
        case LESS_THAN: typeDepth_ += behind(1).is(ARRAY, MAP, STRUCT, UNIONTYPE); break;
        case GREATER_THAN: typeDepth_ -= typeDepth_ > 0; break;
        case NOT:
          if (ahead(1).is(ENFORCED) && endsOperand(behind(1))) token.kind = NOT_ENFORCED;
          break;
        case TIME_UNIT: timeUnit(token); break;
        default:
          if (classOf(token.kind) == TokenClass::Contextual &&
              !isKeywordHere(behind(1), token, ahead(1))) {
            token.kind = NAME;
          }
      }
      if (opens_.size() + otherDepth_ + typeDepth_ > kMaxNesting) {
        refuse(source_.spanOf(token),
               fmt::format("the statement nests more than {} levels deep", kMaxNesting));
      }
      out_.push_back(token);
    }
  }

 private:
  const Token& ahead(size_t count) const {
    return at_ + count < in_.size() ? in_[at_ + count] : in_.back();
  }
  const Token& behind(size_t count) const {
    return count <= out_.size() ? out_[out_.size() - count] : in_.back();
  }

  // In `((SELECT 1) UNION ...)` the outer parenthesis opens a query; in `((SELECT 1) + 2)` and
  // `((SELECT 1) a JOIN b)` it does not. Only the token after the inner query tells.
  void closeParenthesis() {
    if (opens_.empty()) return;
    const size_t open = opens_.back();
    opens_.pop_back();
    if (!out_[open].is(QUERY_OPEN) || open == 0 || !out_[open - 1].is(OPEN)) return;
    const bool isArgument = open > 1 && isCallable(out_[open - 2]);
    if (continuesQuery(ahead(1)) || (ahead(1).is(CLOSE) && !isArgument))
      out_[open - 1].kind = QUERY_OPEN;
  }

  // Hive reads `3 DAYS` and `(3) DAYS` as intervals, not as a value with an alias.
  void timeUnit(Token& unit) {
    size_t amountLength = 0;
    if (behind(1).is(NUMBER, STRING)) {
      amountLength = 1;
    } else if (behind(1).is(CLOSE) && behind(2).is(NUMBER, STRING) && behind(3).is(OPEN)) {
      amountLength = 3;
    }
    if (behind(1).is(STRING, NUMBER, CLOSE, OPAQUE) && ahead(1).is(TO) && ahead(2).is(TIME_UNIT) &&
        !endsFloor()) {
      unit.end = ahead(2).end;
      at_ += 2;
    }
    const Token& before = behind(amountLength + 1);
    if (amountLength == 0 || before.is(INTERVAL, STRING, CHARSET, TIMESTAMPLOCALTZ) ||
        isCallable(before))
      return;
    if (before.is(IN)) return;
    const uint32_t begin = behind(amountLength).begin;
    out_.insert(out_.end() - static_cast<ptrdiff_t>(amountLength),
                Token{INTERVAL, false, begin, begin});
  }

  /// `FLOOR(t + 1 DAY TO HOUR)` has no DAY TO HOUR interval.
  bool endsFloor() const {
    return !opens_.empty() && opens_.back() > 0 && out_[opens_.back() - 1].is(FLOOR) &&
           ahead(3).is(CLOSE);
  }

  const TokenizedText& source_;
  const std::vector<Token> in_;
  std::vector<Token>& out_;
  size_t at_ = 0;
  std::vector<size_t> opens_;
  size_t otherDepth_ = 0;
  size_t typeDepth_ = 0;
};

}  // namespace

void resolveByContext(TokenizedText& source) { Resolver(source).run(); }

}  // namespace hqlc::syntax
