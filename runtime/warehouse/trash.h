#pragma once

#include <map>

#include "runtime/warehouse/stored_records.h"

namespace hqlc {

class FileChanges;
class Metastore;
struct WarehouseState;

namespace trash_causes {
constexpr std::string_view kDropDatabase = "drop database";
constexpr std::string_view kDropTable = "drop table";
constexpr std::string_view kDropPartition = "drop partition";
constexpr std::string_view kOverwrite = "overwrite";
constexpr std::string_view kRemove = "remove";
}  // namespace trash_causes

struct TrashEntry {
  int64_t id = 0;
  int64_t time = 0;
  std::string cause;
  /// Of the database, table or path.
  std::string name;
  int64_t bytes = 0;
  /// False if it holds a file that hqlc did not write.
  bool evictable = true;
  TrashContents contents;
};

/// Oldest first.
std::vector<TrashEntry> trashEntries(const Metastore& metastore, const Locations& locations);
void forgetTrashEntry(Metastore& metastore, int64_t id);

/// What one transaction puts in the trash.
class Trash {
 public:
  Trash(WarehouseState& warehouse, FileChanges& files) : warehouse_(warehouse), files_(files) {}

  /// The same one for the same cause and name.
  TrashEntry& entry(std::string_view cause, const std::string& name);
  void add(TrashEntry& entry, const std::string& path);
  /// Records the new entries, and evicts the oldest others that take the trash past its bounds.
  void finish();

 private:
  void measure(TrashEntry& entry, const std::string& path) const;
  void evictBefore(int64_t firstNewId);

  WarehouseState& warehouse_;
  FileChanges& files_;
  std::map<std::pair<std::string, std::string>, TrashEntry> entries_;
  std::string namePrefix_;
  size_t itemCount_ = 0;
};

}  // namespace hqlc
