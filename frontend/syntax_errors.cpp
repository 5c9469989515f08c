#include "frontend/syntax_errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/strings.h"
#include "frontend/lexer/lexer.h"
#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

using namespace tok;

constexpr size_t kMostAlternatives = 7;

bool isOperator(const Token& token) {
  return (token.kind >= EQUAL && token.kind <= DOUBLE_BAR) ||
         token.is(AND, OR, NOT, IS, IN, LIKE, RLIKE, REGEXP, BETWEEN, DIV, DOT, DOT_STAR, OPEN,
                  OPEN_BRACKET, OVER, STRING);
}

std::string describe(Kind kind) {
  switch (kind) {
    case END_OF_TEXT: return "the end of the statement";
    case NUMBER: return "a number";
    case STRING: return "a string in quotes";
    case TIME_UNIT: return "a unit such as DAY";
    case QUERY_OPEN: return "a subquery";
    case GROUP:
    case ORDER:
    case SORT:
    case CLUSTER:
    case DISTRIBUTE: return fmt::format("{} BY", spellingOf(kind));
    default:
      return fmt::format(fmt::runtime(classOf(kind) == TokenClass::Symbol ? "'{}'" : "{}"),
                         spellingOf(kind));
  }
}

/// What most often comes next goes first, since a long list is cut short.
size_t rankOf(Kind kind) {
  static constexpr Kind kLikely[] = {CLOSE, CLOSE_BRACKET, THEN, END,   COMMA, FROM,  ON, SELECT,
                                     TABLE, WHERE,         JOIN, GROUP, ORDER, LIMIT, AS};
  return std::find(std::begin(kLikely), std::end(kLikely), kind) - std::begin(kLikely);
}

/// Sums up the many tokens that start a name, a type or an expression, and drops the operators
/// that may follow any operand.
std::vector<std::string> alternatives(const Failure& failure) {
  const bool expression = failure.expects(CASE);
  const bool type = failure.expects(VARCHAR);
  const bool name = failure.expects(ZONE) && failure.expects(NAME);
  const bool afterOperand = failure.expects(CARET);
  if (failure.expects(MSCK) && !name) return {"a statement"};
  if (expression) return {"an expression"};
  if (type) return {"a type"};
  if (failure.expects(POOL) && !name)
    return {"TABLE", "VIEW", "DATABASE", "another kind of object"};
  std::vector<Kind> kinds;
  for (const Kind kind : failure.expected) {
    const bool isSummedUp = (name && isName(kind)) || (afterOperand && isOperator({kind}));
    if (!isSummedUp &&
        !Token{kind}.is(OPAQUE, HINT, NAME, NOT_ENFORCED, QUALIFY, ANTI, END_OF_TEXT))
      kinds.push_back(kind);
  }
  std::stable_sort(kinds.begin(), kinds.end(),
                   [](Kind a, Kind b) { return rankOf(a) < rankOf(b); });

  std::vector<std::string> words;
  const bool isAlias = failure.expects(AS);
  if (name && !isAlias) words.emplace_back("a name");
  for (const Kind kind : kinds) words.push_back(describe(kind));
  if (name && isAlias)
    words.insert(words.begin() + std::min<ptrdiff_t>(2, std::ssize(words)), "an alias");
  if (words.size() > kMostAlternatives) {
    words.resize(kMostAlternatives - 1);
    words.emplace_back("another keyword");
  }
  if (failure.expects(END_OF_TEXT)) words.push_back(describe(END_OF_TEXT));
  return words;
}

std::string found(const Failure& failure) {
  if (failure.token().is(END_OF_TEXT)) return describe(END_OF_TEXT);
  constexpr size_t kLongestQuote = 40;
  const std::string_view text = failure.source.textOf(failure.token());
  if (text.empty()) return "an interval";
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string shown = fmt::format("{:.{}}", line, kLongestQuote);
  const std::string_view quote = isQuote(text.front()) ? "" : "'";
  return fmt::format("{0}{1}{2}{0}", quote, shown, shown.size() < text.size() ? "..." : "");
}

/// The index of the parenthesis that the one at `close` closes.
std::optional<size_t> openingOf(const std::vector<Token>& tokens, size_t close) {
  int depth = 0;
  for (size_t at = close + 1; at-- > 0;) {
    depth += tokens[at].is(CLOSE) - tokens[at].is(OPEN, QUERY_OPEN);
    if (depth == 0) return at;
  }
  return std::nullopt;
}

/// If the token at `last` ends a CTE, the index of its WITH.
std::optional<size_t> withClauseEndingAt(const std::vector<Token>& tokens, size_t last) {
  while (last < tokens.size() && tokens[last].is(CLOSE)) {
    const std::optional<size_t> open = openingOf(tokens, last);
    if (!open || *open < 3 || !tokens[*open].is(QUERY_OPEN) || !tokens[*open - 1].is(AS)) break;
    if (tokens[*open - 3].is(WITH)) return *open - 3;
    if (!tokens[*open - 3].is(COMMA)) break;
    last = *open - 4;
  }
  return std::nullopt;
}

Span startOf(Span span) { return {span.file, span.begin, span.begin}; }
Span endOf(Span span) { return {span.file, span.end, span.end}; }

Diagnostic ruleError(std::string rule, Span span, std::string message) {
  Diagnostic error = syntaxError(span, std::move(message));
  error.rule = std::move(rule);
  return error;
}

Diagnostic cteError(Span span, std::string message) {
  return ruleError("misplaced-cte", span, std::move(message));
}

Diagnostic cteWithoutQuery(const Failure& failure, Span with) {
  Diagnostic error = cteError(with, "WITH has no query after it");
  error.withHelp(
      "a CTE lasts for one statement: the query that reads it must follow before the ';'");
  const Span semicolon = failure.terminator;
  if (!semicolon) return error;
  const std::string_view text = semicolon.file->text();
  const size_t next = endOfBlank(text, semicolon.end, false);
  const std::string word = toLower(text.substr(next, endOfWord(text, next) - next));
  if (word == "select" || word == "insert" || word == "from")
    error.withFix(Safety::Safe, "remove the ';'", {{semicolon, ""}});
  return error;
}

Diagnostic cteBeforeCreate(const Failure& failure, Span with) {
  Diagnostic error = cteError(with, "WITH cannot stand before CREATE");
  error.withHelp("write CREATE ... AS WITH ... SELECT");
  for (ptrdiff_t i = 1; !failure.token(i).is(END_OF_TEXT); ++i) {
    if (!failure.token(i).is(AS) || !failure.token(i + 1).is(SELECT, FROM, QUERY_OPEN)) continue;
    const Span moved = with.to(startOf(failure.source.spanOf(failure.token())));
    const Span query = startOf(failure.source.spanOf(failure.token(i + 1)));
    error.withFix(Safety::Safe, "move WITH after AS",
                  {{moved, ""}, {query, std::string(moved.text())}});
    break;
  }
  return error;
}

}  // namespace

bool Failure::expects(Kind kind) const {
  return std::find(expected.begin(), expected.end(), kind) != expected.end();
}

std::optional<Diagnostic> detachedClause(const Failure& failure) {
  const Token& first = failure.source.tokens.front();
  const Token& second =
      failure.source.tokens[std::min<size_t>(1, failure.source.tokens.size() - 1)];
  const bool isClause =
      first.is(LOCATION, STORED, ROW, PARTITIONED, CLUSTERED, SKEWED, TBLPROPERTIES, FIELDS, LINES,
               WHERE, AND, OR, JOIN, INNER, LEFT, RIGHT, FULL, CROSS, ON, LATERAL, GROUP, HAVING,
               ORDER, SORT, DISTRIBUTE, CLUSTER, LIMIT, UNION, INTERSECT, EXCEPT) ||
      (first.is(COMMENT) && second.is(STRING)) ||
      (first.is(WITH) && second.is(SERDEPROPERTIES, DBPROPERTIES));
  if (!isClause || failure.index > 2 || !failure.previousTerminator) return std::nullopt;
  Diagnostic error =
      ruleError("detached-clause", failure.source.spanOf(first),
                fmt::format("a statement cannot start with {}", describe(first.kind)));
  error
      .withNote(failure.previousTerminator,
                "this ';' ends the statement before, which runs without the clause")
      .withFix(Safety::Unsafe, "remove the ';'", {{failure.previousTerminator, ""}});
  return error;
}

std::optional<Diagnostic> misplacedCte(const Failure& failure) {
  const TokenizedText& source = failure.source;
  const Token& token = failure.token();
  const Span here = source.spanOf(token);
  const bool afterComma = failure.token(-1).is(COMMA);
  const size_t last = failure.index - 1 - afterComma;
  const std::optional<size_t> start = withClauseEndingAt(source.tokens, last);
  if (!start) return std::nullopt;
  const Span with = source.spanOf(source.tokens[*start], source.tokens[last]);
  if (token.is(WITH)) {
    std::vector<Edit> edits = {{here.to(startOf(source.spanOf(failure.token(1)))), ""}};
    if (!afterComma) edits.insert(edits.begin(), {endOf(with), ","});
    return cteError(here, "WITH is written once, before the first CTE")
        .withFix(Safety::Safe, "separate the CTEs with a comma", std::move(edits));
  }
  if (afterComma) return std::nullopt;
  if (token.is(END_OF_TEXT, CLOSE)) return cteWithoutQuery(failure, with);
  if (token.is(CREATE)) return cteBeforeCreate(failure, with);
  if (isName(token.kind) && failure.token(1).is(AS)) {
    return cteError(here, "a comma is missing before this CTE")
        .withFix(Safety::Safe, "add the comma", {{endOf(with), ","}});
  }
  return std::nullopt;
}

Diagnostic cteAfterInsertTarget(Span target, Span with, bool hasLeadingWith) {
  Diagnostic error = cteError(with, "WITH must stand before INSERT");
  if (hasLeadingWith) return error;
  const Span moved = target.to(startOf(with));
  const std::string_view gap = endOf(target).to(startOf(with)).text();
  return error.withFix(Safety::Safe, "move WITH before INSERT",
                       {{moved, ""}, {endOf(with), std::string(gap) + std::string(target.text())}});
}

Diagnostic explain(const Failure& failure) {
  if (std::optional<Diagnostic> error = detachedClause(failure)) return *error;
  if (std::optional<Diagnostic> error = misplacedCte(failure)) return *error;
  std::vector<std::string> words = alternatives(failure);
  std::string message = "unexpected " + found(failure);
  if (failure.token().is(END_OF_TEXT)) message = "the statement ends too early";
  if (!words.empty()) {
    const std::string last = std::move(words.back());
    words.pop_back();
    message = fmt::format("expected {}{}{}, but found {}", join(words, ", "),
                          words.empty() ? "" : " or ", last, found(failure));
  }
  const Token& place = failure.token(failure.token().is(END_OF_TEXT) ? -1 : 0);
  return syntaxError(failure.source.spanOf(place), std::move(message)).withHelp(hintFor(failure));
}

}  // namespace hqlc::syntax
