#include "common/catalog/memory_catalog.h"

#include <doctest/doctest.h>

namespace hqlc {
namespace {

using Names = std::vector<std::string>;

Table partitionedTable(std::string name) {
  return {
      .database = "default", .name = std::move(name), .partitionKeys = {{"dt", TypeKind::String}}};
}

Names partitionsOf(const Catalog& catalog, std::string_view name) {
  Names values;
  for (const Partition& each : catalog.partitions(*catalog.table("default", name)))
    values.push_back(each.values[0]);
  return values;
}

TEST_CASE("an overlay never changes its base, and partitions follow a renamed table") {
  MemoryCatalog base;
  base.apply(PutTable{partitionedTable("old")});
  for (const char* value : {"a", "c"})
    base.apply(PutPartition{base.table("default", "old"), {{value}}});

  MemoryCatalog overlay(&base);
  overlay.apply(PutTable{partitionedTable("new"), overlay.table("default", "old")});
  overlay.apply(PutPartition{overlay.table("default", "new"), {{"b"}}});
  overlay.apply(DropPartition{overlay.table("default", "new"), {"a"}});

  CHECK(overlay.tableNames("default") == Names{"new"});
  CHECK(partitionsOf(overlay, "new") == Names{"b", "c"});
  CHECK(partitionsOf(base, "old") == Names{"a", "c"});

  overlay.apply(PutTable{partitionedTable("old")});
  CHECK(partitionsOf(overlay, "old").empty());
}

TEST_CASE("a temporary table hides a permanent one until it is dropped") {
  MemoryCatalog catalog;
  catalog.apply(PutTable{{.database = "default", .name = "t"}});
  catalog.apply(PutTable{{.database = "default", .name = "t", .temporary = true}});
  CHECK(catalog.table("default", "t")->temporary);
  catalog.apply(DropTable{catalog.table("default", "t")});
  CHECK_FALSE(catalog.table("default", "t")->temporary);
}

TEST_CASE("with no base, only what was dropped or would be in a new database is known absent") {
  MemoryCatalog catalog;
  CHECK_FALSE(catalog.isKnownAbsent("default", "t"));
  catalog.apply(DropTable{std::make_shared<Table>(partitionedTable("t"))});
  CHECK(catalog.isKnownAbsent("default", "t"));

  catalog.apply(PutDatabase{{.name = "fresh"}});
  CHECK(catalog.isKnownAbsent("fresh", "t"));
  catalog.markIncomplete("fresh");
  CHECK_FALSE(catalog.isKnownAbsent("fresh", "t"));
}

TEST_CASE("a declared function lends its body to a Java function of the same class") {
  MemoryCatalog catalog;
  catalog.declare({.name = "clean", .javaClass = "com.example.Clean", .body = "trim(s)"});
  catalog.apply(
      PutFunction{{.database = "default", .name = "tidy", .javaClass = "com.example.Clean"}});
  CHECK(catalog.function("", "clean").value_or(UserFunction()).body == "trim(s)");
  CHECK(catalog.function("default", "tidy").value_or(UserFunction()).body == "trim(s)");
  CHECK_FALSE(catalog.function("", "tidy"));
}

}  // namespace
}  // namespace hqlc
