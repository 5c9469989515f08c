#pragma once

#include <set>

#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/stored_records.h"

namespace hqlc {

/// The file that says which moves are under way, so that a crash among them can be undone. It is
/// blank except while someone owns the files (see Locks), or after that someone died.
class Journal {
 public:
  Journal(FileSystem& fileSystem, const Locations& locations);

  /// Makes it, blank, if there is none. Not yet durable.
  void create();
  bool isBlank() const;
  /// Null if it is blank or half written, when no step was taken.
  std::optional<Intent> read() const;
  /// Durable on return.
  void record(const Intent& intent);
  /// Need not be durable after a commit, since the metastore tells that the intent was met.
  void clear();
  /// Undoes as many steps as were taken and clears the journal, durably. May be repeated.
  void rollBack(const Intent& intent);

 private:
  FileSystem& fileSystem_;
  const Locations& locations_;
  std::string path_;
};

void takeSteps(FileSystem& fileSystem, const std::vector<FileStep>& steps);
/// Undoes, last first, those that the files show to have been taken.
void undoSteps(FileSystem& fileSystem, const std::vector<FileStep>& steps);
/// The folders whose entries the steps change, with their parents inside the warehouse: CREATE
/// TABLE leaves its empty folder unsynced.
std::set<std::string> foldersChangedBy(const std::vector<FileStep>& steps,
                                       const Locations& locations);
/// Skips those that do not exist.
void syncPaths(FileSystem& fileSystem, const std::set<std::string>& paths);

}  // namespace hqlc
