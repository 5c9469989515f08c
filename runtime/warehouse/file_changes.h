#pragma once

#include <map>
#include <mutex>
#include <set>

#include "runtime/formats/file_format.h"
#include "runtime/warehouse/paths.h"
#include "runtime/warehouse/stored_records.h"

namespace hqlc {

struct WarehouseState;

/// What a transaction will do to files. New files are staged out of sight on the device that they
/// are meant for, so that committing takes nothing but renames. Questions are answered as of after
/// the commit. Paths are real paths (see `realEntryPath`). It knows nothing of tables or guards.
class FileChanges {
 public:
  explicit FileChanges(WarehouseState& warehouse) : warehouse_(warehouse) {}
  /// Removes whatever is still staged, and what was discarded.
  ~FileChanges();
  FileChanges(const FileChanges&) = delete;
  FileChanges& operator=(const FileChanges&) = delete;

  FileStatus status(const std::string& path, Links links = Links::Follow) const;
  bool exists(const std::string& path) const { return status(path, Links::Keep).exists(); }
  std::vector<std::string> names(const std::string& folder) const;
  /// As `dataFilesIn`.
  std::vector<FileInfo> dataFiles(const std::string& folder) const;
  /// Where the file that will be at this path is now.
  std::string currentPath(const std::string& path) const;

  /// A path at which to write a file that is meant for the folder. Any thread may call it.
  std::string stage(const std::string& folder);
  void writeFile(const std::string& path, std::string_view bytes);
  /// Copies a file or folder, as it will be after the changes so far.
  void copy(const std::string& from, const std::string& to);
  /// The first half of `copy`: gives the staged path.
  std::string stageCopy(const std::string& from, const std::string& folder);

  void makeFolders(const std::string& path);
  /// Nothing may be at `to`; its parents are made. Between devices it copies and discards.
  void move(const std::string& from, const std::string& to);
  /// Removes a file or folder for good.
  void discard(const std::string& path);

  /// Makes the changes and commits the metastore's with them.
  void commit();

 private:
  struct Planned {
    enum class Kind : uint8_t { Gone, NewFolder, Existing };
    Kind kind = Kind::Gone;
    std::string source;
  };

  Planned resolve(const std::string& path) const;
  void planRename(const std::string& from, const std::string& to);
  std::string nearestFolder(std::string path) const;
  uint64_t deviceOf(const std::string& folder) const;
  std::string stagingFolderFor(const std::string& folder, std::string_view leaving);
  std::string newStagedPath(const std::string& folder, std::string_view leaving = "");
  void copyTree(const std::string& from, const std::string& staged, Links links);
  void copyFile(const std::string& from, const std::string& staged, Links links);
  void collectDataFiles(const std::string& path, std::vector<FileInfo>& files) const;

  WarehouseState& warehouse_;
  std::vector<FileStep> steps_;
  /// The paths that the steps change. What lies below one follows it, unless it is here too.
  std::map<std::string, Planned> planned_;
  std::mutex stagingMutex_;
  std::multimap<uint64_t, std::string> stagingFolders_;
  std::string scratchStaging_;
  size_t stagedCount_ = 0;
  /// What must be synced before the first step.
  std::set<std::string> staged_;
};

}  // namespace hqlc
