#include <fmt/format.h>

#include <algorithm>

#include "common/catalog/partition_name.h"
#include "common/diagnostic.h"
#include "common/strings.h"
#include "driver/write/file_listing.h"
#include "driver/write/table_part.h"
#include "driver/write/warehouse_commands.h"
#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/trash.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {
namespace {

std::vector<TrashEntry> entriesOf(const Warehouse& warehouse) {
  const ReadScope scope(warehouse);
  const Metastore* metastore = warehouse.state().store.metastore();
  return metastore != nullptr ? trashEntries(*metastore, warehouse.locations())
                              : std::vector<TrashEntry>();
}

std::string describe(const TrashEntry& entry) {
  const std::vector<Partition>& partitions = entry.contents.partitions;
  if (partitions.empty()) return entry.name;
  if (partitions.size() > 1)
    return fmt::format("{} ({} partitions)", entry.name, partitions.size());
  return fmt::format("{} ({})", entry.name,
                     partitionName(entry.contents.table->partitionKeys, partitions[0].values));
}

TrashEntry findEntry(const Warehouse& warehouse, std::string_view wanted) {
  const std::vector<TrashEntry> entries = entriesOf(warehouse);
  const auto found = std::find_if(entries.rbegin(), entries.rend(), [&](const TrashEntry& entry) {
    if (const std::optional<int64_t> id = toInteger(wanted)) return entry.id == *id;
    if (entry.name.starts_with('/')) return entry.name == realEntryPath(normalPath(wanted));
    return equalsIgnoreCase(entry.name, wanted) || entry.name == "default." + toLower(wanted);
  });
  if (found == entries.rend()) fail("the trash has no entry {}; see `hqlc trash list`", wanted);
  return *found;
}

class Restoration {
 public:
  Restoration(Transaction& transaction, TrashEntry entry)
      : transaction_(transaction),
        catalog_(transaction.warehouse().catalog()),
        entry_(std::move(entry)),
        contents_(entry_.contents) {
    for (FileStep& move : contents_.moves)
      move = {realEntryPath(move.from), realEntryPath(move.to)};
  }

  /// Gives what was restored, for the message.
  std::string run(std::string_view newName) {
    if (contents_.table) {
      restoreTable(newName);
      return contents_.table->qualifiedName();
    }
    if (contents_.database) {
      if (!newName.empty()) fail("a database cannot be restored under another name");
      moveBack();
      contents_.database->location = Locations::uri(contents_.database->location);
      transaction_.apply(PutDatabase{*contents_.database});
      return entry_.name;
    }
    std::string path = entry_.name;
    if (!newName.empty()) {
      path = transaction_.folderOf(transaction_.warehouse().locations().qualify(newName));
      relocate({{entry_.name, path}});
    } else if (entry_.cause == trash_causes::kOverwrite) {
      transaction_.clearFolder(parentPath(contents_.moves.front().from));
    }
    moveBack();
    return path;
  }

 private:
  void restoreTable(std::string_view newName) {
    Table& table = *contents_.table;
    if (!newName.empty()) {
      const size_t dot = newName.find('.');
      if (dot != std::string_view::npos) table.database = toLower(newName.substr(0, dot));
      table.name = toLower(newName.substr(dot + 1));
      if (table.name.empty() || table.name.find('.') != std::string::npos ||
          !catalog_.database(table.database)) {
        fail("{} cannot name a table in a database that exists", newName);
      }
    }
    const TablePtr existing = catalog_.table(table.database, table.name);
    if (!existing) return recreateTable(!newName.empty());
    if (!newName.empty() || entry_.cause == trash_causes::kDropTable) {
      fail("the table {} exists; choose another name with --as", table.qualifiedName());
    }
    refillTable(existing);
  }

  void recreateTable(bool isRenamed) {
    Table table = *contents_.table;
    if (!catalog_.database(table.database))
      transaction_.apply(PutDatabase{{.name = table.database}});
    // Under another name it must not share the folders of the table that has the old one.
    const bool getsOwnFolders = isRenamed && !contents_.moves.empty();
    table.storage.location = getsOwnFolders ? "" : Locations::uri(table.storage.location);
    transaction_.apply(PutTable{table});
    const TablePtr created = transaction_.current(table);
    std::map<std::string, std::string> newFolders{
        {folderOf(contents_.table->storage), folderOf(created->storage)}};
    for (Partition partition : contents_.partitions) {
      const std::string oldFolder = folderOf(partition.storage);
      partition.storage.location = getsOwnFolders ? "" : Locations::uri(partition.storage.location);
      transaction_.apply(PutPartition{created, partition});
      newFolders[oldFolder] = folderOf(catalog_.partition(*created, partition.values)->storage);
    }
    relocate(newFolders);
    moveBack();
  }

  /// The table's own record stays as it is now; partitions get their old ones back.
  void refillTable(const TablePtr& table) {
    const std::vector<Column>& keys = contents_.table->partitionKeys;
    if (!std::equal(keys.begin(), keys.end(), table->partitionKeys.begin(),
                    table->partitionKeys.end(),
                    [](const Column& a, const Column& b) { return a.name == b.name; })) {
      fail("{} has other partition keys now; restore under another name with --as", entry_.name);
    }
    if (!table->isPartitioned()) {
      TablePart part(transaction_, table, {});
      relocate({{folderOf(contents_.table->storage), part.folder()}});
      part.clear();
      moveBack();
      part.add({}, std::nullopt);
      return part.save();
    }
    for (Partition partition : contents_.partitions) {
      const std::optional<Partition> current = catalog_.partition(*table, partition.values);
      const bool hasOldFiles = table->kind != TableKind::External || !contents_.moves.empty();
      if (current && hasOldFiles) transaction_.clear(*table, &*current);
      partition.storage.location = Locations::uri(partition.storage.location);
      transaction_.apply(
          PutPartition{table, partition, current ? table : nullptr, partition.values});
    }
    moveBack();
  }

  std::string folderOf(const Storage& storage) const {
    return storage.location.empty() ? "" : transaction_.folderOf(storage.location);
  }

  /// Sends each file to the new folder of the nearest old one that it lay in.
  void relocate(const std::map<std::string, std::string>& newFolders) {
    for (FileStep& move : contents_.moves) {
      for (std::string above = move.from; above != "/"; above = parentPath(above)) {
        const auto found = newFolders.find(above);
        if (found == newFolders.end()) continue;
        move.from = joinPath(found->second, relativePath(move.from, above));
        break;
      }
    }
  }

  void moveBack() {
    for (const FileStep& move : contents_.moves) merge(move.to, move.from);
  }

  void merge(const std::string& trashed, const std::string& place) {
    FileChanges& files = transaction_.files();
    if (files.status(trashed, Links::Keep).isFolder() && files.status(place).isFolder()) {
      for (const std::string& name : files.names(trashed)) {
        merge(joinPath(trashed, name), joinPath(place, name));
      }
      return files.discard(trashed);
    }
    if (files.exists(place)) transaction_.remove(place, false);
    files.move(trashed, place);
  }

  Transaction& transaction_;
  const Catalog& catalog_;
  TrashEntry entry_;
  TrashContents& contents_;
};

}  // namespace

void listTrash(Warehouse& warehouse, const PrintText& print) {
  const std::vector<TrashEntry> entries = entriesOf(warehouse);
  if (entries.empty()) return print("The trash is empty.\n");
  constexpr std::string_view kLine = "{:>5}  {:16}  {:14}  {:>8}  {:13}  {}\n";
  print(fmt::format(kLine, "ENTRY", "WHEN", "CAUSE", "SIZE", "KEPT UNTIL", "NAME"));
  for (const TrashEntry& entry : entries) {
    print(fmt::format(kLine, entry.id, minuteText(entry.time), entry.cause,
                      roundedSize(entry.bytes), entry.evictable ? "trash is full" : "emptied",
                      describe(entry)));
  }
}

void restoreTrash(Warehouse& warehouse, std::string_view entry, std::string_view newName,
                  const PrintText& print) {
  findEntry(warehouse, entry);  // So that a mistake makes no warehouse.
  Transaction transaction(warehouse);
  const TrashEntry found = findEntry(warehouse, entry);
  forgetTrashEntry(warehouse.state().store.writableMetastore(), found.id);
  const std::string restored = Restoration(transaction, found).run(newName);
  transaction.commit();
  print(fmt::format("Restored {}.\n", restored));
}

void emptyTrash(Warehouse& warehouse, const PrintText& print) {
  WarehouseState& state = warehouse.state();
  const std::string folder = state.store.trashFolder();
  if (entriesOf(warehouse).empty() && namesIn(folder).empty())
    return print("The trash is empty.\n");
  Transaction transaction(warehouse);
  FileChanges& files = transaction.files();
  const std::vector<TrashEntry> entries = entriesOf(warehouse);
  int64_t bytes = 0;
  for (const TrashEntry& entry : entries) {
    bytes += entry.bytes;
    forgetTrashEntry(state.store.writableMetastore(), entry.id);
  }
  for (const std::string& name : files.names(folder)) files.discard(joinPath(folder, name));
  transaction.commit();
  print(fmt::format("Removed {} {} ({}).\n", entries.size(),
                    entries.size() == 1 ? "entry" : "entries", roundedSize(bytes)));
}

}  // namespace hqlc
