#include "runtime/warehouse/guards.h"

#include <doctest/doctest.h>

#include "common/diagnostic.h"
#include "runtime/warehouse/file_system.h"
#include "warehouse/sandbox.h"

namespace hqlc::test {
namespace {

void createWithFile(Client& client, const Table& table, std::string_view bytes) {
  client.commit([&](Transaction& transaction) {
    transaction.apply(PutTable{table});
    addFile(transaction, table.name, {}, table.name + ".txt", bytes);
  });
}

Table external(Table table) {
  table.kind = TableKind::External;
  return table;
}

TEST_CASE("the root, home, working directory, warehouse and their parents are protected") {
  const Sandbox box;
  const Client client(box);
  const ProtectedFolders guard(client.warehouse.locations());
  CHECK(guard.objectionTo("/") == "the root folder");
  CHECK(guard.objectionTo(box / "home") == "the home folder");
  CHECK(guard.objectionTo(box / "work") == "the working directory");
  CHECK(guard.objectionTo(box / "warehouse") == "the warehouse");
  CHECK(guard.objectionTo(box / "") == "a parent of the warehouse");
  CHECK(guard.objectionTo(box / "warehouse/.hqlc/trash") == "hqlc's own state");
  CHECK(guard.objectionTo("/home/someone") == "a home folder");
  CHECK(guard.objectionTo(box / "home/report").empty());
  CHECK(guard.objectionTo(box / "ware").empty());
}

TEST_CASE("a table on a protected folder is dropped without its files, and cannot be overwritten") {
  const Sandbox box;
  box.write("home/notes.txt", "keep");
  FileSystem::local().makeLink(box / "link", box / "home");
  Client client(box);
  for (const char* folder : {"home", "link"}) {
    client.apply(PutTable{textTable("t", box / folder)});
    CHECK_THROWS_AS(
        client.commit([&](Transaction& each) { each.clear(*client.table("t"), nullptr); }), Error);
    client.apply(DropTable{client.table("t"), true});
    CHECK(box.has("home/notes.txt"));
  }
}

TEST_CASE("DROP spares what other tables use") {
  const Sandbox box;
  Client client(box);
  createWithFile(client, textTable("cover"), "cover;");

  SUBCASE("on the same folder, by another name for it") {
    FileSystem::local().makeLink(box / "alias", box / "warehouse/cover");
    client.apply(PutTable{external(textTable("twin", box / "alias"))});
    client.apply(DropTable{client.table("cover")});
    CHECK(client.contents("twin") == "cover;");
    CHECK(client.warnings.size() == 1);
  }
  SUBCASE("further in") {
    createWithFile(client, external(textTable("nested", box / "warehouse/cover/a/b")), "nested;");
    client.apply(DropTable{client.table("cover")});
    CHECK(client.contents("nested") == "nested;");
    CHECK_FALSE(box.has("warehouse/cover/cover.txt"));
  }
  SUBCASE("as a partition in its default place") {
    client.commit([&](Transaction& transaction) {
      transaction.apply(PutTable{textTable("parted", "", {"p"})});
      addFile(transaction, "parted", {"1"}, "data", "one;");
      transaction.apply(PutTable{textTable("slice", box / "warehouse/parted/p=1")});
    });
    client.apply(DropTable{client.table("slice")});
    CHECK(client.contents("parted") == "[p=1]one;");
  }
}

TEST_CASE("a folder may be replaced if it is an external table's, but not a managed one's") {
  const Sandbox box;
  Client client(box);
  createWithFile(client, textTable("managed"), "managed;");
  createWithFile(client, external(textTable("outer", box / "outer")), "outer;");
  const auto replace = [&](std::string_view folder) {
    client.commit([&](Transaction& transaction) { transaction.clearFolder(box / folder); });
  };
  CHECK_THROWS_AS(replace("warehouse/managed"), Error);
  CHECK_THROWS_AS(replace("warehouse/managed/inside"), Error);
  replace("outer");
  CHECK(client.contents("managed") == "managed;");
  CHECK(client.contents("outer").empty());
}

TEST_CASE("the trash evicts its oldest entries, but never files that hqlc did not write") {
  const Sandbox box;
  Client client(box);
  client.session.settings.set("hqlc.trash.max.entries", "2");
  box.write("precious/only-copy.txt", "precious");
  client.apply(PutTable{textTable("adopted", box / "precious")});
  client.apply(DropTable{client.table("adopted")});
  for (int round = 0; round < 5; ++round) {
    client.apply(PutTable{textTable("empty")});
    client.apply(DropTable{client.table("empty")});
  }
  CHECK(client.trashSize() == 3);
  CHECK(namesIn(box / "warehouse/.hqlc/trash").size() == 3);
  CHECK(box.has("warehouse/.hqlc/trash/1-1/only-copy.txt"));
}

TEST_CASE("PURGE skips the trash") {
  const Sandbox box;
  Client client(box);
  createWithFile(client, textTable("t"), "row;");
  client.apply(DropTable{client.table("t"), true});
  CHECK(client.trashSize() == 0);
  CHECK_FALSE(box.has("warehouse/t"));
}

}  // namespace
}  // namespace hqlc::test
