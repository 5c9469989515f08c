#pragma once

#include <optional>

#include "runtime/warehouse/journal.h"
#include "runtime/warehouse/locks.h"
#include "runtime/warehouse/metastore.h"

namespace hqlc {

/// The folder `.hqlc` of a warehouse. Within a statement it opens, locks and recovers on first use.
class Store {
 public:
  enum class Access : uint8_t { None, Read, Write };
  static constexpr int kFormatVersion = 1;

  Store(FileSystem& fileSystem, const Locations& locations, std::function<void(std::string)> warn);

  Access access() const { return access_; }
  void beginStatement(Access access) { access_ = access; }
  /// Drops what was not committed, and frees the locks.
  void endStatement() noexcept;

  /// Null if there is no warehouse yet, which a statement that writes makes here.
  Metastore* metastore();
  /// Throws if the warehouse is read-only.
  Metastore& writableMetastore();

  /// Commits the metastore's changes, if it has any.
  void commit();
  /// Takes the steps and commits, so that after any failure or crash both or neither happened.
  /// Whatever the steps move must be durable already.
  void commit(const std::vector<FileStep>& steps);

  std::string stagingFolder() const { return joinPath(locations_.stateFolder(), "staging"); }
  std::string trashFolder() const { return joinPath(locations_.stateFolder(), "trash"); }
  /// Makes a folder to stage in on another device, which `clearStaging` finds even after a crash.
  std::string makeStagingFolderIn(const std::string& folder);
  static bool isStagingFolderName(std::string_view name);
  /// Removes all that is staged, unless a recovery still needs it. Only a writer may.
  void clearStaging();

 private:
  void open();
  Metastore& openMetastore();
  bool hasKnownFormat() const;
  void create();
  void makeOwnFolders();
  void recover();
  void beginReading();
  void beginWriting();
  std::string metastorePath() const { return joinPath(locations_.stateFolder(), "metastore.db"); }

  FileSystem& fileSystem_;
  const Locations& locations_;
  std::function<void(std::string)> warn_;
  Journal journal_;
  std::optional<Locks> locks_;
  std::optional<Metastore> metastore_;
  Access access_ = Access::None;
  bool isBegun_ = false;
  bool isWriter_ = false;
  bool hasWritten_ = false;
};

}  // namespace hqlc
