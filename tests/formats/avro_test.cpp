#include <doctest/doctest.h>

#include "common/catalog/avro_schema.h"
#include "common/strings.h"
#include "formats/table_fixture.h"

namespace hqlc::fixture {
namespace {

Properties recordOf(const std::string& fields) {
  return {{"avro.schema.literal", R"({"type":"record","name":"r","fields":[)" + fields + "]}"}};
}

std::string columnsIn(const Properties& properties) {
  Lines columns;
  for (const Column& column : avroColumns(properties, nullptr)) {
    columns.push_back(column.name + ":" + column.type.toString());
  }
  return join(columns, ",");
}

TableSpec tableOf(const std::string& fields) {
  return {columnsIn(recordOf(fields)), recordOf(fields), "", "AVRO"};
}

TEST_CASE("Avro's types become Hive's") {
  const std::string cases[][2] = {
      {R"(["null","long"])", "bigint"},
      {R"(["int","null","string"])", "uniontype<int,string>"},
      {R"({"type":"enum","name":"e","symbols":["A"]})", "string"},
      {R"({"type":"fixed","name":"f","size":4})", "binary"},
      {R"({"type":"bytes","logicalType":"decimal","precision":9,"scale":2})", "decimal(9,2)"},
      {R"({"type":"string","logicalType":"varchar","maxLength":5})", "varchar(5)"},
      {R"({"type":"long","logicalType":"timestamp-millis"})", "timestamp"},
      {R"({"type":"map","values":{"type":"array","items":"float"}})", "map<string,array<float>>"},
  };
  for (const auto& [avro, hive] : cases) {
    CHECK(columnsIn(recordOf(R"({"name":"Value","type":)" + avro + "}")) == "value:" + hive);
  }
}

TEST_CASE("a schema that no table can have is refused") {
  const auto errorIn = [](const std::string& fields) {
    return errorOf([&] { columnsIn(recordOf(fields)); });
  };
  CHECK(errorIn(R"({"name":"next","type":["null","r"]})").find("contains itself") !=
        std::string::npos);
  CHECK(errorIn(R"({"name":"a","type":"nothing"})").ends_with("'nothing' is not a type"));
  CHECK(errorIn(R"({"name":"a","type":{"type":"bytes","logicalType":"decimal","precision":"5"}})")
            .ends_with("from 1 to 38"));
  CHECK(errorIn(R"({"name":"a"})").starts_with("the Avro schema is not valid"));
  CHECK(errorIn(std::string(100'000, '[')).ends_with("too large"));
}

TEST_CASE("a file is read by a later schema, with its names, aliases, promotions and defaults") {
  const TestTable old(tableOf(R"({"name":"id","type":"int"},{"name":"dropped","type":"string"},
      {"name":"suit","type":{"type":"enum","name":"e","symbols":["CLUB","HEART"]}})"));
  const std::string bytes =
      old.encode({{Value::ofInt(7), Value::ofString("x"), Value::ofString("HEART")}});
  TestTable later(tableOf(R"({"name":"card","type":["null","string"],"aliases":["suit"]},
      {"name":"id","type":"double"},{"name":"tags","type":{"type":"array","items":"int"},"default":[1]},
      {"name":"note","type":["null","string"],"default":null})"));
  CHECK(later.readText(bytes) == Lines{"HEART|7.0|[1]|NULL"});

  TestTable wrong(tableOf(R"({"name":"id","type":{"type":"array","items":"int"}})"));
  CHECK(errorOf([&] { wrong.read(bytes); }).ends_with("cannot be read as array<int>"));
}

TEST_CASE("a value that its Avro schema does not allow is refused") {
  const TestTable table(
      tableOf(R"({"name":"e","type":{"type":"enum","name":"e","symbols":["A"]}})"));
  CHECK(
      errorOf([&] { table.encode({{Value::ofString("B")}}); }).starts_with("'B' is not a symbol"));
  CHECK(errorOf([&] { table.encode({{Value(TypeKind::String)}}); }).ends_with("allows none"));
}

}  // namespace
}  // namespace hqlc::fixture
