#include <doctest/doctest.h>

#include "analyzer/planner.h"
#include "common/strings.h"

namespace hqlc {
namespace {

/// The pattern for each number below `count`, with `#` for the number and `@` for the one before.
std::string repeated(std::string_view pattern, int count, std::string_view separator) {
  std::vector<std::string> pieces(count);
  for (int i = 0; i < count; ++i) {
    for (const char c : pattern) {
      pieces[i] += c == '#'   ? std::to_string(i + 1)
                   : c == '@' ? std::to_string(i)
                              : std::string(1, c);
    }
  }
  return join(pieces, separator);
}

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_CASE("column statistics are read only for joins and large groupings") {
  Planner planner;
  planner.plansOf("SELECT id FROM sales WHERE amount > 5 AND item = 3; SELECT DISTINCT a FROM t");
  CHECK(planner.columnRequests == 0);
  planner.plansOf("SELECT shop, count(*) FROM sales WHERE amount > 5 GROUP BY shop");
  CHECK(planner.columnRequests == 1);
  planner.plansOf("SELECT 1 FROM sales JOIN shops ON shop = shops.id");
  CHECK(planner.columnRequests > 1);
}

TEST_CASE("a foreign key join keeps the share of rows that the dimension keeps") {
  const std::string plan = Planner().plansOf(
      "SELECT amount FROM sales JOIN shops ON shop = shops.id WHERE region = 3", true);
  CHECK(occurrences(plan, "InnerJoin shop = id  (~1000000 rows)") == 1);
}

TEST_CASE("an unknown rewrite is refused") {
  CHECK_THROWS_WITH(Planner().plansOf("SET hqlc.optimizer.disable=order-jions; SELECT 1"),
                    doctest::Contains("names no rewrite 'order-jions'"));
}

TEST_CASE("a long OR becomes one list") {
  const std::string plan =
      Planner().plansOf("SELECT b FROM t WHERE " + repeated("a = #", 5000, " OR "));
  CHECK(occurrences(plan, "19, 20, ... 4980 more)") == 1);
}

TEST_CASE("a filter reaches every branch of a long union") {
  const std::string branches = repeated("SELECT a FROM t WHERE b = #", 2000, " UNION ALL ");
  const std::string plan = Planner().plansOf("SELECT * FROM (" + branches + ") s WHERE a > 7");
  CHECK(occurrences(plan, " > 7") == 2000);
}

TEST_CASE("a chain of CTEs that each read the last one twice does not double at each step") {
  const std::string chain =
      repeated("c# AS (SELECT a FROM c@ UNION ALL SELECT a + 1 AS a FROM c@)", 40, ", ");
  const std::string plan =
      Planner().plansOf("WITH c0 AS (SELECT a FROM t), " + chain + " SELECT * FROM c40");
  CHECK(occurrences(plan, "UnionAll") >= 40);
  CHECK(occurrences(plan, "\n") < 40 * 50);  // Two copies of at most 24 nodes each.
}

TEST_CASE("a filter on a chain of projections does not double at each step") {
  const std::string chain = repeated("c# AS (SELECT a * a AS a FROM c@)", 60, ", ");
  const std::string plan = Planner().plansOf("WITH c0 AS (SELECT a FROM t), " + chain +
                                             " SELECT * FROM c60 WHERE a > 1");
  CHECK(occurrences(plan, "> 1") == 1);
  CHECK(occurrences(plan, "*") < 1000);
}

TEST_CASE("more tables than one search takes are still joined by their keys") {
  const std::string joins = repeated("JOIN t t# ON t#.a = t@.b", 99, " ");
  const std::string plan = Planner().plansOf("SELECT t0.a FROM t t0 " + joins);
  CHECK(occurrences(plan, "InnerJoin t") == 99);
}

}  // namespace
}  // namespace hqlc
