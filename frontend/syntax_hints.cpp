// Advice for the mistakes that people make most, often out of habits from other databases.
#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/syntax_errors.h"

namespace hqlc::syntax {
namespace {

using namespace tok;

bool spells(const Failure& failure, ptrdiff_t offset, std::string_view word) {
  return equalsIgnoreCase(failure.source.textOf(failure.token(offset)), word);
}

bool isReservedWord(const Token& token) { return classOf(token.kind) == TokenClass::Reserved; }

bool startsClause(const Token& token) {
  return token.is(FROM, WHERE, GROUP, HAVING, WINDOW, ORDER, CLUSTER, DISTRIBUTE, SORT, LIMIT,
                  UNION);
}

bool startsLine(const Failure& failure) {
  const uint32_t gap = failure.token(-1).end;
  return failure.index > 0 &&
         failure.source.text.substr(gap, failure.token().begin - gap).find('\n') !=
             std::string_view::npos;
}

std::string_view foreignHabit(const Failure& f) {
  const Token& token = f.token();
  const Token& previous = f.token(-1);
  if (token.is(SLASH) && (f.token(1).is(SLASH) || previous.is(SLASH)))
    return "a comment starts with --, not //";
  if (f.index == 0 && spells(f, 0, "compile"))
    return "hqlc runs no Groovy: write the function as a macro, with CREATE TEMPORARY MACRO";
  if (token.is(SEMI, ANTI) && previous.is(RIGHT))
    return "Hive has only LEFT SEMI JOIN: swap the two sides";
  if (previous.is(INTO) && token.is(OVERWRITE)) return "write OVERWRITE INTO TABLE";
  if (previous.is(OVERWRITE) && f.token(-2).is(INTO))
    return "write INSERT INTO or INSERT OVERWRITE TABLE, not both";
  if (previous.is(OVERWRITE) && f.token(-2).is(INSERT)) return "write INSERT OVERWRITE TABLE name";
  if (token.is(COLON) && f.token(1).is(COLON)) return "write CAST(value AS type)";
  if (spells(f, -1, "top") && token.is(NUMBER)) return "Hive has no TOP: end the query with LIMIT";
  if (token.is(FETCH) || spells(f, -1, "offset")) return "write LIMIT count OFFSET skipped";
  if (spells(f, 0, "ilike") || spells(f, -1, "ilike"))
    return "Hive has no ILIKE: write lower(text) LIKE pattern";
  if (spells(f, 0, "ignore") && spells(f, 1, "nulls"))
    return "Hive 3 skips NULLs with a second argument, as in last_value(x, true)";
  if (token.is(LEFT, RIGHT) && f.token(1).is(OPEN) && f.expects(CASE))
    return "Hive has no LEFT or RIGHT function: write substr(text, 1, n) or substr(text, -n)";
  if (token.is(AMPERSAND) && previous.is(AMPERSAND)) return "write AND, not &&";
  if (token.is(DOT) && f.token(1).is(NUMBER)) return "a number needs a digit before its point";
  if (token.is(COLUMN) && previous.is(ADD)) return "write ADD COLUMNS (name type)";
  if (token.is(COLUMN) && previous.is(DROP))
    return "Hive has no DROP COLUMN: list the columns to keep in REPLACE COLUMNS (...)";
  if (token.is(COLUMN) && previous.is(RENAME)) return "write CHANGE COLUMN old new type";
  if (token.is(GROUPING, SETS) && (previous.is(BY) || f.token(-2).is(BY)))
    return "list the keys first: GROUP BY a, b GROUPING SETS (...)";
  if (token.is(STRING) && previous.is(AS) && f.expects(NAME))
    return "a name goes in backticks, not in quotes";
  if (token.is(DISTINCT) && previous.is(COMMA))
    return "DISTINCT stands once, right after SELECT, and applies to the whole row";
  if (token.is(OPEN) && f.token(-2).is(WITH))
    return "a CTE takes no column list: give the columns aliases in its query";
  return {};
}

std::string_view wrongShape(const Failure& f) {
  const Token& token = f.token();
  const Token& previous = f.token(-1);
  if (previous.is(COMMA) && (startsClause(token) || token.is(CLOSE, END_OF_TEXT)))
    return "remove the comma before it";
  if (previous.is(CLOSE) && f.expects(AS) && f.expects(NAME) && !f.expects(COMMA))
    return "a subquery in FROM needs an alias, as in (SELECT ...) t";
  if (token.is(SELECT, INSERT, CREATE, DROP, ALTER, SET, USE, LOAD) && f.expects(END_OF_TEXT) &&
      startsLine(f)) {
    return "the statement before this line may lack its ';'";
  }
  if (startsClause(token) && f.expects(END_OF_TEXT)) {
    return "clauses go in this order, each once: SELECT, FROM, WHERE, GROUP BY, HAVING, WINDOW, "
           "ORDER BY, CLUSTER BY, DISTRIBUTE BY, SORT BY, LIMIT";
  }
  if (token.is(COMMENT, PARTITIONED, CLUSTERED, SKEWED, ROW, STORED, LOCATION) &&
      f.source.tokens.front().is(CREATE) && f.expects(END_OF_TEXT)) {
    return "clauses go in this order, each once: COMMENT, PARTITIONED BY, CLUSTERED BY, SKEWED BY, "
           "ROW FORMAT, STORED AS, LOCATION, TBLPROPERTIES, AS";
  }
  if (token.is(LATERAL) && f.expects(JOIN))
    return "LATERAL VIEW goes right after the table that it reads, before any ON";
  if (token.is(ON) && f.expects(JOIN))
    return "ON must follow a JOIN; tables joined by a comma take their condition in WHERE";
  if (token.is(DASH) && previous.end == token.begin && isName(previous.kind))
    return "a name with '-' in it needs backticks";
  return {};
}

std::string reservedWord(const Failure& f) {
  const auto advice = [&](const Token& word) {
    return fmt::format("{} is a reserved word: as a name, write `{}`", spellingOf(word.kind),
                       f.source.textOf(word));
  };
  if (isReservedWord(f.token()) && f.expects(NAME) && !startsClause(f.token()) &&
      !f.token().is(AS, ON, JOIN, SELECT, INSERT, BY))
    return advice(f.token());
  if (f.token(-1).is(DATE, TIMESTAMP, INTERVAL, IF, ARRAY, MAP, FLOOR, END) && f.expects(OPEN) &&
      !f.expects(NAME))
    return advice(f.token(-1));
  return {};
}

std::string misspelling(const Failure& f) {
  std::vector<std::string> keywords;
  if (!f.expects(NAME) && f.token().is(NAME)) {
    for (const Kind kind : f.expected) {
      if (classOf(kind) >= TokenClass::Reserved) keywords.push_back(toLower(spellingOf(kind)));
    }
    if (const auto meant =
            closestMatch(toLower(f.source.textOf(f.token()).substr(0, 40)), keywords))
      return fmt::format("did you mean {}?", toUpper(*meant));
  }
  // A misspelt keyword is often taken for an alias, and the token after it fails.
  const std::string word = toLower(f.source.textOf(f.token(-1)).substr(0, 40));
  if (f.token(-1).is(NAME) && word.size() >= 4) {
    if (const auto meant = closestMatch(word, {"from", "where", "group", "order", "having", "limit",
                                               "join", "union", "lateral"});
        meant && *meant != word) {
      return fmt::format("did you mean {} for '{}'?", toUpper(*meant),
                         f.source.textOf(f.token(-1)));
    }
  }
  return {};
}

}  // namespace

std::string hintFor(const Failure& failure) {
  if (const std::string_view hint = foreignHabit(failure); !hint.empty()) return std::string(hint);
  if (const std::string_view hint = wrongShape(failure); !hint.empty()) return std::string(hint);
  if (std::string hint = reservedWord(failure); !hint.empty()) return hint;
  if (std::string hint = misspelling(failure); !hint.empty()) return hint;
  if (isName(failure.token().kind) && failure.expects(COMMA) && startsLine(failure))
    return "a comma may be missing before it";
  return {};
}

}  // namespace hqlc::syntax
