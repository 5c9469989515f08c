#include <doctest/doctest.h>

#include "frontend/keywords.h"
#include "frontend/parsing.h"

namespace hqlc {
namespace {

std::string repeated(std::string_view piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += piece;
  return text;
}

const ast::Select& firstSelect(const Parsed& parsed) {
  return *parsed.statements.at(0)->as<ast::QueryStatement>()->query->as<ast::Select>();
}

TEST_CASE("a script is cut at semicolons outside strings and comments") {
  const Parsed parsed(
      "\xEF\xBB\xBF-- a; b\r\nSELECT ';' /* ; */, `;` -- don't\r\n;; -- c\nSET x=1; SELECT '\\';'");
  REQUIRE(parsed.texts.size() == 3);
  CHECK(parsed.texts[0].span.text() == "SELECT ';' /* ; */, `;`");
  CHECK(parsed.texts[1].text == "SET x=1");
  CHECK(parsed.texts[2].text == "SELECT '\\';'");
  CHECK(parsed.firstError() == "");
}

TEST_CASE("spans point at what was typed, through variables") {
  const Parsed parsed("SELECT ${a}, /* ${b} */ x_${hivevar:${b}} FROM t WHERE '${c}' = y",
                      {variables({{"a", "1 + 22222"}, {"b", "n"}, {"hivevar:n", ""}})});
  CHECK(parsed.texts[0].text == "SELECT 1 + 22222, /* ${b} */ x_ FROM t WHERE '${c}' = y");
  const ast::Select& select = firstSelect(parsed);
  CHECK(select.items.items[0].span.text() == "${a}");
  CHECK(select.where.span.text() == "WHERE '${c}' = y");
  REQUIRE(parsed.texts[0].references.size() == 3);
  CHECK(parsed.texts[0].references[1].name == "hivevar:n");
  CHECK_FALSE(parsed.texts[0].references[2].resolved);
}

TEST_CASE("a variable that refers to itself is refused") {
  CHECK(Parsed("SELECT '${a}'", {variables({{"a", "x${a}"}})}).firstError() ==
        "variable substitution goes more than 40 levels deep");
}

TEST_CASE("SQL in a shell's word is read as the shell passes it on") {
  const Parsed parsed(R"("SELECT \`a\`, \"x;\", $(date +%F) FROM t_"$1' WHERE b;')",
                      {.tolerant = true, .quoting = ScriptOptions::Quoting::ShellWord});
  REQUIRE(parsed.firstError() == "");
  const ast::Select& select = firstSelect(parsed);
  CHECK(select.items.items[0].span.text() == R"(\`a\`)");
  CHECK(select.items.items[2].expr->as<ast::Opaque>());
  CHECK(select.from->as<ast::TableSource>()->table.opaque());
  CHECK(select.where.span.text() == "WHERE b");
}

TEST_CASE("bytes that are not UTF-8 are refused in code and strings, not in comments") {
  CHECK(Parsed("SELECT 'a\xD6\xD0'").firstError() == "the byte 0xD6 is not UTF-8");
  CHECK(Parsed("SELECT 1 -- \xD6\xD0\n, 2").firstError() == "");
}

TEST_CASE("fixes give scripts that parse") {
  const auto check = [](const char* script, const char* rule, const char* fixed) {
    const Parsed parsed(script);
    CHECK(parsed.diagnostics.at(0).rule == rule);
    CHECK(parsed.fixed() == fixed);
    CHECK(Parsed(fixed).firstError() == "");
  };
  check("SELECT f（a，‘甲，乙’，'，'）", "fullwidth-punctuation", "SELECT f(a,'甲，乙','，')");
  check("SELECT a FROM t; WHERE b", "detached-clause", "SELECT a FROM t WHERE b");
  check("WITH a AS (SELECT 1); SELECT 2", "misplaced-cte", "WITH a AS (SELECT 1) SELECT 2");
  check("WITH a AS (SELECT 1) b AS (SELECT 2) SELECT 3", "misplaced-cte",
        "WITH a AS (SELECT 1), b AS (SELECT 2) SELECT 3");
  check("WITH a AS (SELECT 1) WITH b AS (SELECT 2) SELECT 3", "misplaced-cte",
        "WITH a AS (SELECT 1), b AS (SELECT 2) SELECT 3");
  check("WITH a AS (SELECT 1) CREATE TABLE t AS SELECT 2", "misplaced-cte",
        "CREATE TABLE t AS WITH a AS (SELECT 1) SELECT 2");
  check("INSERT INTO t WITH a AS (SELECT 1) SELECT 2", "misplaced-cte",
        "WITH a AS (SELECT 1) INSERT INTO t SELECT 2");
}

TEST_CASE("long chains are flat, and deep nesting is refused") {
  const Parsed chain("SELECT a = 0" + repeated(" OR a = 1", 20000));
  CHECK(firstSelect(chain).items.items[0].expr->as<ast::Operation>()->operands.size() == 20001);
  CHECK(Parsed("SELECT " + repeated("f(", 200) + "x" + repeated(")", 200)).firstError() == "");
  for (const char* opening : {"(", "CASE WHEN ", "a[", "CAST(a AS ARRAY<"}) {
    CHECK(Parsed("SELECT " + repeated(opening, 5000)).firstError() ==
          "the statement nests more than 1000 levels deep");
  }
  for (const std::string& tall : {"1" + repeated(" + 1", 20000), repeated("NOT ", 20000) + "a"}) {
    CHECK(Parsed("SELECT " + tall).firstError() ==
          "more than 12000 operators are applied one to another");
  }
}

TEST_CASE("a statement of too many tokens is refused") {
  CHECK(Parsed("SELECT 1" + repeated(",1", 1'000'000)).firstError() ==
        "the statement has more than 2000000 words and symbols");
}

TEST_CASE("a keyword is a name unless it is reserved") {
  for (const std::string& word : allKeywords()) {
    INFO(word);
    const Parsed parsed("CREATE TABLE t (" + word + " INT)");
    CHECK(parsed.diagnostics.empty() == (!isReserved(word) || isReservedSinceHive3(word)));
    if (parsed.statements[0])
      CHECK(parsed.statements[0]->newlyReservedNames.size() ==
            (isReservedSinceHive3(word) ? 1 : 0));
  }
  CHECK(quoteIfNeeded("select") == "`select`");
  CHECK(quoteIfNeeded("a`b") == "`a``b`");
  CHECK(quoteIfNeeded("day") == "day");
}

TEST_CASE("a stored text takes the span it is given") {
  const SourceFile file("test.hql", "SELECT * FROM v");
  const Span use{&file, 14, 15};
  Diagnostics diagnostics;
  CHECK(parseStoredQuery("SELECT a FROM t", use, diagnostics)->as<ast::Select>()->from->span ==
        use);
  CHECK(parseStoredExpression("a +", use, diagnostics) == nullptr);
  CHECK(diagnostics.at(0).span == use);
}

}  // namespace
}  // namespace hqlc
