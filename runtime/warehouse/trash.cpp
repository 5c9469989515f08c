#include "runtime/warehouse/trash.h"

#include <ctime>

#include "runtime/scheduler.h"
#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {

std::vector<TrashEntry> trashEntries(const Metastore& metastore, const Locations& locations) {
  std::vector<TrashEntry> entries;
  Sqlite::Rows rows = metastore.sql().query(
      "SELECT id, time, cause, name, bytes, evictable, record FROM trash ORDER BY id");
  while (rows.next()) {
    entries.push_back({.id = rows.integer(0),
                       .time = rows.integer(1),
                       .cause = std::string(rows.bytes(2)),
                       .name = std::string(rows.bytes(3)),
                       .bytes = rows.integer(4),
                       .evictable = rows.integer(5) != 0,
                       .contents = decodeRecord<TrashContents>(rows.bytes(6), locations)});
  }
  return entries;
}

void forgetTrashEntry(Metastore& metastore, int64_t id) {
  metastore.sql().run("DELETE FROM trash WHERE id = ?", {id});
}

TrashEntry& Trash::entry(std::string_view cause, const std::string& name) {
  TrashEntry& found = entries_[{std::string(cause), name}];
  found.cause = cause;
  found.name = name;
  return found;
}

void Trash::add(TrashEntry& entry, const std::string& path) {
  Store& store = warehouse_.store;
  if (namePrefix_.empty()) {
    namePrefix_ = std::to_string(store.writableMetastore().commitCount() + 1) + "-";
  }
  std::string place = joinPath(store.trashFolder(), namePrefix_ + std::to_string(++itemCount_));
  measure(entry, path);
  files_.move(path, place);
  entry.contents.moves.push_back({path, std::move(place)});
}

void Trash::measure(TrashEntry& entry, const std::string& path) const {
  checkCancelled();
  const FileStatus status = files_.status(path, Links::Keep);
  if (status.isFolder()) {
    for (const std::string& name : files_.names(path)) measure(entry, joinPath(path, name));
  } else if (status.size > 0) {
    entry.bytes += static_cast<int64_t>(status.size);
    entry.evictable = entry.evictable && isMarkedAsWritten(files_.currentPath(path), status.size);
  }
}

void Trash::finish() {
  int64_t firstNewId = 0;
  for (const auto& [key, entry] : entries_) {
    const bool holdsNothing =
        entry.contents.moves.empty() &&
        (entry.cause == trash_causes::kOverwrite || entry.cause == trash_causes::kRemove);
    if (holdsNothing) continue;
    const int64_t id = warehouse_.store.writableMetastore().sql().integer(
        "INSERT INTO trash VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
        {int64_t{std::time(nullptr)}, entry.cause, entry.name, entry.bytes,
         int64_t{entry.evictable}, encodeRecord(entry.contents, warehouse_.locations)});
    if (firstNewId == 0) firstNewId = id;
  }
  if (firstNewId != 0) evictBefore(firstNewId);
}

/// The last statement can always be undone, however much it removed.
void Trash::evictBefore(int64_t firstNewId) {
  Metastore& metastore = warehouse_.store.writableMetastore();
  const Settings& settings = warehouse_.session.settings;
  int64_t bytesLeft = settings.integer("hqlc.trash.max.bytes");
  int64_t entriesLeft = settings.integer("hqlc.trash.max.entries");
  std::vector<std::pair<int64_t, TrashContents>> evicted;
  for (Sqlite::Rows rows =
           metastore.sql().query("SELECT id, bytes FROM trash WHERE evictable ORDER BY id DESC");
       rows.next();) {
    bytesLeft -= rows.integer(1);
    if ((--entriesLeft >= 0 && bytesLeft >= 0) || rows.integer(0) >= firstNewId) continue;
    Sqlite::Rows record =
        metastore.sql().query("SELECT record FROM trash WHERE id = ?", {rows.integer(0)});
    record.next();
    evicted.emplace_back(rows.integer(0),
                         decodeRecord<TrashContents>(record.bytes(0), warehouse_.locations));
  }
  for (const auto& [id, contents] : evicted) {
    forgetTrashEntry(metastore, id);
    for (const FileStep& move : contents.moves) {
      const std::string path = joinPath(warehouse_.store.trashFolder(), baseName(move.to));
      if (files_.exists(path)) files_.discard(path);
    }
  }
}

}  // namespace hqlc
