#include "functions/coercion.h"

#include <doctest/doctest.h>

#include <random>

#include "functions/function.h"
#include "functions/scalar/find_bytes.h"

namespace hqlc {
namespace {

Type typeOf(std::string_view text) { return Type::parse(text).value(); }

std::string nameOf(const std::optional<Type>& type) { return type ? type->toString() : "none"; }

std::string resultOf(std::string_view name, std::string_view left, std::string_view right) {
  const Session session;
  return resolveFunction(*findFunction(name),
                         {name, {typeOf(left), typeOf(right)}, nullptr, session})
      ->result.toString();
}

}  // namespace

TEST_CASE("types meet as in Hive") {
  struct Case {
    std::string_view a, b, common, compared, united;
  };
  constexpr Case kCases[] = {
      {"int", "bigint", "bigint", "bigint", "bigint"},
      {"int", "decimal(5,2)", "decimal(12,2)", "decimal(12,2)", "decimal(12,2)"},
      {"float", "decimal(5,2)", "float", "float", "float"},
      {"decimal(38,0)", "decimal(10,5)", "decimal(38,0)", "decimal(38,5)", "decimal(38,0)"},
      {"string", "int", "string", "double", "none"},
      {"string", "date", "string", "date", "none"},
      {"date", "timestamp", "timestamp", "timestamp", "timestamp"},
      {"char(3)", "varchar(5)", "string", "string", "string"},
      {"varchar(3)", "varchar(5)", "varchar(5)", "varchar(5)", "varchar(5)"},
      {"boolean", "int", "none", "double", "none"},
      {"array<int>", "string", "none", "none", "none"},
  };
  for (const Case& test : kCases) {
    CAPTURE(test.a);
    CAPTURE(test.b);
    for (const auto& [a, b] :
         {std::pair(typeOf(test.a), typeOf(test.b)), std::pair(typeOf(test.b), typeOf(test.a))}) {
      CHECK(nameOf(commonType(a, b)) == test.common);
      CHECK(nameOf(comparisonType(a, b)) == test.compared);
      CHECK(nameOf(unionType(a, b)) == test.united);
    }
  }
}

TEST_CASE("arithmetic has Hive's result types") {
  CHECK(resultOf("+", "tinyint", "smallint") == "smallint");
  CHECK(resultOf("+", "string", "int") == "double");
  CHECK(resultOf("/", "int", "int") == "double");
  CHECK(resultOf("+", "decimal(15,2)", "int") == "decimal(16,2)");
  CHECK(resultOf("*", "decimal(15,2)", "decimal(16,2)") == "decimal(32,4)");
  CHECK(resultOf("*", "decimal(38,18)", "decimal(38,18)") == "decimal(38,6)");
  CHECK(resultOf("/", "decimal(7,2)", "decimal(5,1)") == "decimal(14,8)");
  CHECK(resultOf("%", "decimal(7,2)", "decimal(5,3)") == "decimal(5,3)");
  CHECK(resultOf("-", "date", "timestamp") == "interval_day_time");
}

TEST_CASE("findBytes agrees with the standard library") {
  std::mt19937 random(1);
  const auto randomText = [&](size_t longest) {
    std::string text(random() % (longest + 1), 'a');
    for (char& byte : text) byte = "ab\xE4"[random() % 3];
    return text;
  };
  for (int i = 0; i < 20'000; ++i) {
    const std::string text = randomText(70);
    const std::string needle = randomText(6);
    REQUIRE(functions::findBytes(text, needle) == text.find(needle));
  }
}

}  // namespace hqlc
