#include <doctest/doctest.h>

#include <thread>

#include "common/diagnostic.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/file_system.h"
#include "warehouse/sandbox.h"

namespace hqlc::test {
namespace {

void createParted(Client& client) {
  client.commit([](Transaction& transaction) {
    transaction.apply(PutTable{textTable("t", "", {"p"})});
    addFile(transaction, "t", {"1"}, "data", "one;");
  });
}

TEST_CASE("reading makes no warehouse") {
  const Sandbox box;
  const Client client(box);
  const ReadScope scope(client.warehouse);
  CHECK(client.warehouse.catalog().databaseNames() == std::vector<std::string>{"default"});
  CHECK_FALSE(client.table("t"));
  CHECK_FALSE(box.has("warehouse"));
}

TEST_CASE("a transaction that is not committed leaves nothing") {
  const Sandbox box;
  Client client(box);
  Table temporary = textTable("passing");
  temporary.temporary = true;
  {
    Transaction transaction(client.warehouse);
    transaction.apply(PutTable{textTable("t")});
    transaction.apply(PutTable{temporary});
    addFile(transaction, "t", {}, "data", "row;");
  }
  CHECK_FALSE(client.table("t"));
  CHECK_FALSE(client.table("passing"));
  CHECK(namesIn(box / "warehouse") == std::vector<std::string>{".hqlc"});
  CHECK(namesIn(box / "warehouse/.hqlc/staging").empty());
}

TEST_CASE("a copy of a warehouse stands alone") {
  const Sandbox box;
  Client original(box);
  createParted(original);
  original.apply(PutTable{textTable("placed", box / "warehouse/elsewhere")});
  box.copy(box / "warehouse", "copy");
  Client copy(box, nullptr, "copy");
  CHECK(copy.table("placed")->storage.location == box / "copy/elsewhere");
  CHECK(copy.contents("t") == "[p=1]one;");
  copy.apply(DropTable{copy.table("t"), true});
  CHECK(original.contents("t") == "[p=1]one;");
}

TEST_CASE("partitions follow a renamed table, but not a new location") {
  const Sandbox box;
  Client client(box);
  createParted(client);
  Table changed = *client.table("t");
  changed.name = "u";
  client.apply(PutTable{changed, client.table("t")});
  CHECK(box.has("warehouse/u/p=1/data"));

  changed = *client.table("u");
  changed.storage.location = box / "moved";
  client.apply(PutTable{changed, client.table("u")});
  client.commit([](Transaction& transaction) { addFile(transaction, "u", {"2"}, "data", "two;"); });
  CHECK(box.has("moved/p=2/data"));
  CHECK(client.contents("u") == "[p=1]one;[p=2]two;");
}

TEST_CASE("a newer format is refused untouched") {
  const Sandbox box;
  box.write("warehouse/.hqlc/version", "2\n");
  Client client(box);
  CHECK_THROWS_WITH(client.table("t"), doctest::Contains("format version 2"));
  CHECK_THROWS_WITH(client.apply(PutTable{textTable("t")}), doctest::Contains("format version 2"));
  CHECK(namesIn(box / "warehouse/.hqlc") == std::vector<std::string>{"version"});
}

TEST_CASE("temporary tables are private, and go with their connection or its crash") {
  const Sandbox box;
  Table temporary = textTable("passing");
  temporary.temporary = true;
  std::string folder;
  {
    Client client(box);
    client.commit([&](Transaction& transaction) {
      transaction.apply(PutTable{temporary});
      addFile(transaction, "passing", {}, "data", "row;");
    });
    folder = parentPath(client.table("passing")->storage.location);
    CHECK((statusOf(folder).mode & 077) == 0);

    const std::string abandoned = joinPath(parentPath(folder), "session-dead");
    FileSystem::local().makeFolders(abandoned + "/table-1");
    Client other(box);
    other.apply(PutTable{textTable("t")});
    CHECK_FALSE(other.table("passing"));
    CHECK_FALSE(statusOf(abandoned).exists());
    CHECK(client.contents("passing") == "row;");
  }
  CHECK_FALSE(statusOf(folder).exists());
}

TEST_CASE("connections of one process take turns, and readers see whole versions") {
  const Sandbox box;
  Client(box).commit([](Transaction& transaction) {
    transaction.apply(PutTable{textTable("t")});
    for (const char* name : {"a", "b"}) addFile(transaction, "t", {}, name, "0;");
  });
  constexpr int kRounds = 15;
  const auto increment = [&] {
    Client client(box);
    for (int round = 0; round < kRounds; ++round) {
      client.commit([&](Transaction& transaction) {
        const std::string next = std::to_string(std::stoi(client.contents("t")) + 1) + ";";
        transaction.clear(*client.table("t"), nullptr);
        for (const char* name : {"a", "b"}) addFile(transaction, "t", {}, name, next);
      });
    }
  };
  const std::jthread first(increment);
  const std::jthread second(increment);
  const Client reader(box);
  for (int seen = 0; seen < 2 * kRounds;) {
    const std::string both = reader.contents("t");
    seen = std::stoi(both);
    REQUIRE(both == std::to_string(seen) + ";" + std::to_string(seen) + ";");
  }
}

TEST_CASE("waiting for the writer's turn can be cancelled") {
  const Sandbox box;
  Client holder(box);
  Transaction held(holder.warehouse);
  held.apply(PutTable{textTable("t")});
  Client waiter(box);
  Transaction waiting(waiter.warehouse);
  const std::atomic<bool> cancelled = true;
  const CancellationScope scope(&cancelled);
  CHECK_THROWS_WITH(waiter.table("t"), doctest::Contains("cancelled"));
}

}  // namespace
}  // namespace hqlc::test
