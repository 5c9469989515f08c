#include <doctest/doctest.h>

#include "common/diagnostic.h"
#include "runtime/warehouse/store.h"
#include "warehouse/faulty_file_system.h"
#include "warehouse/sandbox.h"

namespace hqlc::test {
namespace {

using Change = std::function<void(const Sandbox&, Transaction&)>;

TablePtr find(const Transaction& transaction, std::string_view name) {
  return transaction.warehouse().catalog().table("default", name);
}

/// The folder `far` stands for another device.
void setUp(const Sandbox& box, FileSystem& fileSystem) {
  box.write("near/a.txt", "near a;");
  box.write("far/incoming/b.txt", "far b;");
  Client(box, &fileSystem).commit([&](Transaction& transaction) {
    transaction.apply(PutTable{textTable("flat")});
    transaction.apply(PutTable{textTable("parted", "", {"p", "q"})});
    transaction.apply(PutTable{textTable("remote", box / "far/remote")});
    addFile(transaction, "flat", {}, "000000_0", "flat 0;");
    addFile(transaction, "flat", {}, "000001_0", "flat 1;");
    addFile(transaction, "parted", {"1", "a"}, "000000_0", "old 1a;");
    addFile(transaction, "parted", {"2", "a"}, "000000_0", "old 2a;");
    addFile(transaction, "remote", {}, "000000_0", "remote;");
    transaction.apply(PutDatabase{{.name = "shop", .location = box / "far/shop"}});
    Table orders = textTable("orders");
    orders.database = "shop";
    transaction.apply(PutTable{orders});
    transaction.files().writeFile(box / "far/shop/orders/000000_0", "orders;");
  });
  // Its folder is not synced until something is put in it.
  Client(box, &fileSystem).apply(PutTable{textTable("fresh")});
}

/// Every file outside hqlc's own state.
void listFiles(const std::string& path, std::string_view name, std::string& text) {
  if (statusOf(path).kind == FileKind::File) text += std::string(name) + "=" + *readFile(path);
  for (const std::string& child : namesIn(path)) {
    if (!child.starts_with(".hqlc")) listFiles(joinPath(path, child), joinPath(name, child), text);
  }
}

std::string stateOf(const Sandbox& box, const Client& client) {
  const ReadScope scope(client.warehouse);
  std::string text = "trash " + std::to_string(client.trashSize());
  for (const std::string& database : client.warehouse.catalog().databaseNames()) {
    for (const std::string& name : client.warehouse.catalog().tableNames(database)) {
      text += "\n" + database + "." + name + ": " + client.contents(name, database);
    }
  }
  for (const char* folder : {"warehouse", "near", "far", "warehouse/.hqlc/trash"}) {
    listFiles(box / folder, std::string("\n") + folder, text);
  }
  return text;
}

bool hasStagingFolder(const std::string& folder) {
  for (const std::string& name : namesIn(folder)) {
    if (Store::isStagingFolderName(name) || hasStagingFolder(joinPath(folder, name))) return true;
  }
  return false;
}

bool succeeds(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    CHECK(error.diagnostic.message.find("No space left") != std::string::npos);
    return false;
  }
}

struct Trial {
  explicit Trial(bool startsEmpty) {
    if (!startsEmpty) setUp(box, fileSystem);
  }
  std::string state() { return stateOf(box, Client(box, &fileSystem)); }
  bool run(const Change& change) {
    return succeeds([&] {
      Client(box, &fileSystem).commit([&](Transaction& transaction) { change(box, transaction); });
    });
  }

  /// Recovery suffers the same fault at each of its own operations in turn.
  void recover(Fault fault) {
    for (size_t operation = 0;; ++operation) {
      fileSystem.arm(fault, operation);
      const bool recovered = succeeds([&] { state(); });
      fileSystem.restart();
      if (recovered) return;
    }
  }

  Sandbox box;
  FaultyFileSystem fileSystem{box / "far", box / "graveyard"};
};

void checkAtomic(const Change& change, bool startsEmpty = false) {
  std::string before;
  std::string after;
  {
    Trial undisturbed(startsEmpty);
    before = undisturbed.state();
    REQUIRE(undisturbed.run(change));
    after = undisturbed.state();
    REQUIRE(before != after);
  }
  for (const Fault fault :
       {Fault::FailOnce, Fault::Kill, Fault::PowerCut, Fault::PowerCutKeepingNames}) {
    bool hasStruck = true;
    for (size_t operation = 0; hasStruck; ++operation) {
      CAPTURE(fault);
      CAPTURE(operation);
      Trial trial(startsEmpty);
      trial.fileSystem.arm(fault, operation);
      const bool succeeded = trial.run(change);
      hasStruck = trial.fileSystem.hasStruck();
      trial.fileSystem.restart();
      trial.recover(fault);
      REQUIRE(trial.state() == (succeeded ? after : before));

      REQUIRE(
          trial.run(succeeded ? [](const Sandbox&, Transaction& next) { next.files(); } : change));
      REQUIRE(trial.state() == after);
      REQUIRE(namesIn(trial.box / "warehouse/.hqlc/staging").empty());
      REQUIRE_FALSE(hasStagingFolder(trial.box / "far"));
    }
  }
}

TEST_CASE("making the warehouse is atomic") {
  checkAtomic(
      [](const Sandbox&, Transaction& transaction) {
        transaction.apply(PutTable{textTable("first")});
        addFile(transaction, "first", {}, "000000_0", "first;");
      },
      true);
}

TEST_CASE("overwriting two tables is atomic") {
  checkAtomic([](const Sandbox&, Transaction& transaction) {
    transaction.clear(*find(transaction, "flat"), nullptr);
    addFile(transaction, "flat", {}, "000000_0", "new flat;");
    const TablePtr parted = find(transaction, "parted");
    const auto first = transaction.warehouse().catalog().partition(*parted, {"1", "a"});
    transaction.clear(*parted, &*first);
    addFile(transaction, "parted", {"1", "a"}, "000000_0", "new 1a;");
    addFile(transaction, "parted", {"3", "b"}, "000000_0", "new 3b;");
  });
}

TEST_CASE("the first write to a new table is durable") {
  checkAtomic([](const Sandbox&, Transaction& transaction) {
    addFile(transaction, "fresh", {}, "000000_0", "fresh;");
  });
}

TEST_CASE("loading by moves, within a device and across, is atomic") {
  checkAtomic([](const Sandbox& box, Transaction& transaction) {
    transaction.files().move(box / "near/a.txt", box / "warehouse/flat/a.txt");
    transaction.files().move(box / "far/incoming/b.txt", box / "warehouse/flat/b.txt");
  });
}

TEST_CASE("overwriting a table on another device is atomic") {
  checkAtomic([](const Sandbox&, Transaction& transaction) {
    transaction.clear(*find(transaction, "remote"), nullptr);
    addFile(transaction, "remote", {}, "000000_0", "new remote;");
  });
}

TEST_CASE("renaming and dropping are atomic") {
  checkAtomic([](const Sandbox&, Transaction& transaction) {
    transaction.apply(DropPartition{find(transaction, "parted"), {"2", "a"}});
    Table renamed = *find(transaction, "flat");
    renamed.name = "renamed";
    transaction.apply(PutTable{renamed, find(transaction, "flat")});
  });
}

TEST_CASE("dropping a database on another device is atomic") {
  checkAtomic([](const Sandbox&, Transaction& transaction) {
    transaction.apply(DropTable{transaction.warehouse().catalog().table("shop", "orders")});
    transaction.apply(DropDatabase{"shop"});
  });
}

TEST_CASE("a great many files take three syncs, and plain DDL needs none of its own") {
  Trial trial(false);
  const auto syncsOf = [&](const Change& change) {
    const size_t earlier = trial.fileSystem.syncCount();
    REQUIRE(trial.run(change));
    return trial.fileSystem.syncCount() - earlier;
  };
  CHECK(syncsOf([](const Sandbox&, Transaction& transaction) {
          transaction.apply(PutTable{textTable("another")});
        }) == 0);
  CHECK(syncsOf([](const Sandbox&, Transaction& transaction) {
          for (int value = 0; value < 1100; ++value) {
            addFile(transaction, "parted", {"9", std::to_string(value)}, "000000_0", "row;");
          }
        }) == 3);
}

}  // namespace
}  // namespace hqlc::test
