#include "cli/session_options.h"
#include "cli/terminal.h"
#include "driver/write/warehouse_commands.h"

namespace hqlc::cli {
namespace {

/// Gives exit status 1, not that of misuse, if the work fails or answers false.
int onWarehouse(const Arguments& arguments, const std::function<bool(Warehouse&)>& work) {
  Connection connection(connectionOptionsOf(arguments));
  try {
    return work(connection.warehouse()) ? 0 : 1;
  } catch (const Error& error) {
    if (!outputWasClosed()) printDiagnostic(error.diagnostic);
    return 1;
  }
}

int dfs(const Arguments& arguments) {
  return onWarehouse(arguments, [&](Warehouse& warehouse) {
    return runDfs(warehouse, arguments.all("rest"), writeOutput);
  });
}

int trash(const Arguments& arguments) {
  const std::string action = arguments.value("action").value_or("list");
  const auto entry = arguments.value("entry");
  if ((action == "restore") != entry.has_value())
    fail("restore takes one entry, and list and empty take none");
  return onWarehouse(arguments, [&](Warehouse& warehouse) {
    if (action == "list") listTrash(warehouse, writeOutput);
    if (action == "empty") emptyTrash(warehouse, writeOutput);
    if (entry) restoreTrash(warehouse, *entry, arguments.value("--as").value_or(""), writeOutput);
    return true;
  });
}

int check(const Arguments& arguments) {
  return onWarehouse(arguments,
                     [](Warehouse& warehouse) { return checkWarehouse(warehouse, writeOutput); });
}

}  // namespace

Command dfsCommand() {
  return {.summary = "Work on files as `hdfs dfs` does",
          .options = {warehouseOption()},
          .examples =
              "  hqlc dfs -put orders.csv hdfs:///landing/\n"
              "  hqlc dfs -ls hdfs:///landing",
          .run = dfs,
          .takesRest = true};
}

Command trashCommand() {
  return {.summary = "List, restore or empty what DROP, TRUNCATE and OVERWRITE removed",
          .options = {{"action", "ACTION", "Default: list", false, {"list", "restore", "empty"}},
                      {"entry", "ENTRY", "What to restore: a number from the list, or a name"},
                      {"--as", "NAME", "Restore under another name"},
                      warehouseOption()},
          .examples =
              "  hqlc trash list\n"
              "  hqlc trash restore sales.orders --as sales.orders_before",
          .run = trash};
}

Command checkCommand() {
  return {.summary = "Report where the metastore and the files disagree",
          .options = {warehouseOption()},
          .examples = "  hqlc check --warehouse /data/warehouse",
          .run = check};
}

}  // namespace hqlc::cli
