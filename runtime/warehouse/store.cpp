#include "runtime/warehouse/store.h"

#include <unistd.h>

#include <ctime>
#include <utility>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/scratch.h"

namespace hqlc {
namespace {

constexpr std::string_view kStagingPrefix = ".hqlc-staging-";
/// Files from private places pass through the staging folder and the trash.
constexpr uint32_t kOwnFolderMode = 0770;

}  // namespace

Store::Store(FileSystem& fileSystem, const Locations& locations,
             std::function<void(std::string)> warn)
    : fileSystem_(fileSystem),
      locations_(locations),
      warn_(std::move(warn)),
      journal_(fileSystem, locations) {}

Metastore* Store::metastore() {
  if (access_ == Access::None) fail("the warehouse was used outside a statement");
  if (!isBegun_) {
    open();
    if (metastore_) {
      access_ == Access::Write && locks_->isWritable() ? beginWriting() : beginReading();
    }
    isBegun_ = true;
  }
  return metastore_ ? &*metastore_ : nullptr;
}

Metastore& Store::writableMetastore() {
  Metastore* opened = metastore();
  if (!isWriter_) fail("the warehouse {} is read-only", locations_.root());
  return *opened;
}

void Store::endStatement() noexcept {
  if (metastore_) metastore_->sql().rollback();
  if (locks_) locks_->releaseAll();
  access_ = Access::None;
  isBegun_ = isWriter_ = false;
}

void Store::open() {
  // A read-only connection may have been opened as if the file could never change.
  if (metastore_ && locks_->isWritable() && !locks_->isStale()) return;
  metastore_.reset();
  const bool exists = hasKnownFormat();
  if (!exists && access_ != Access::Write) return;
  if (!exists) fileSystem_.makeFolders(locations_.stateFolder());
  locks_.emplace(joinPath(locations_.stateFolder(), "lock"), warn_);
  if (!exists) create();
  if (!metastore_) openMetastore();
}

Metastore& Store::openMetastore() {
  Metastore& opened = metastore_.emplace(metastorePath(), locks_->isWritable(), locations_);
  if (locks_->isWritable()) {
    opened.sql().runScript(fileSystem_.isDurable() ? "PRAGMA synchronous = FULL"
                                                   : "PRAGMA synchronous = OFF");
  }
  return opened;
}

bool Store::hasKnownFormat() const {
  const std::string path = joinPath(locations_.stateFolder(), "version");
  const std::optional<std::string> text = readFile(path);
  if (!text) return false;
  const std::optional<int64_t> version = toInteger(trim(*text));
  if (!version || *version < 1) fail("{} is damaged: it should hold a format version", path);
  if (*version > kFormatVersion) {
    fail(
        "the warehouse {} is in format version {}, but this hqlc knows only version {}; use a "
        "newer hqlc",
        locations_.root(), *version, kFormatVersion);
  }
  return true;
}

/// The version file comes last, so a warehouse that has one is whole.
void Store::create() {
  if (!locks_->isWritable()) fail("the warehouse {} is read-only", locations_.root());
  locks_->takeWritersTurn();
  if (hasKnownFormat()) return;
  try {
    const std::string& folder = locations_.stateFolder();
    journal_.create();
    makeOwnFolders();
    fileSystem_.write(metastorePath(), 0, "");
    openMetastore().createSchema();
    const std::string staged = joinPath(stagingFolder(), "version");
    fileSystem_.write(staged, 0, std::to_string(kFormatVersion) + "\n");
    fileSystem_.sync(staged);
    fileSystem_.rename(staged, joinPath(folder, "version"));
    syncPaths(fileSystem_, {folder, parentPath(folder)});
    const std::string above = parentPath(locations_.realRoot());
    if (::access(above.c_str(), R_OK) == 0) fileSystem_.sync(above);
  } catch (...) {
    metastore_.reset();
    throw;
  }
}

/// Archives and version control drop empty folders, so any writer may have to make them again.
void Store::makeOwnFolders() {
  if (statusOf(stagingFolder()).exists() && statusOf(trashFolder()).exists()) return;
  fileSystem_.makeFolder(stagingFolder(), kOwnFolderMode);
  fileSystem_.makeFolder(trashFolder(), kOwnFolderMode);
  fileSystem_.sync(locations_.stateFolder());
}

void Store::beginReading() {
  locks_->shareFiles();
  while (locks_->isWritable() && !journal_.isBlank()) {
    locks_->releaseFiles();
    recover();
    locks_->shareFiles();
  }
  metastore_->sql().run("BEGIN");
  if (locks_->isWritable()) return;
  const std::optional<Intent> intent = journal_.read();
  if (intent && intent->commit > metastore_->commitCount()) {
    fail("a write to {} was cut short, and it takes write access to undo it", locations_.root());
  }
}

void Store::beginWriting() {
  locks_->takeWritersTurn();
  if (!journal_.isBlank()) recover();
  metastore_->sql().run("BEGIN IMMEDIATE");
  isWriter_ = true;
  makeOwnFolders();
  clearStaging();
  if (!std::exchange(hasWritten_, true)) ScratchFolder::removeAbandoned();
}

void Store::recover() {
  locks_->ownFiles();
  const std::optional<Intent> intent = journal_.read();
  if (intent && intent->commit > metastore_->commitCount()) {
    journal_.rollBack(*intent);
  } else {
    // The writer may have died between writing its commit and syncing it.
    syncPaths(fileSystem_, {metastorePath() + "-wal"});
    journal_.clear();
  }
  locks_->releaseFiles();
}

void Store::commit() {
  if (isWriter_) metastore_->sql().commit();
}

void Store::commit(const std::vector<FileStep>& steps) {
  const Intent intent{writableMetastore().commitCount() + 1, steps};
  metastore_->setCommitCount(intent.commit);
  locks_->ownFiles();
  checkCancelled();
  try {
    journal_.record(intent);
    takeSteps(fileSystem_, steps);
    syncPaths(fileSystem_, foldersChangedBy(steps, locations_));
    metastore_->sql().commit();
  } catch (...) {
    metastore_->sql().rollback();
    try {
      journal_.rollBack(intent);
    } catch (const Error&) {
      // The journal stays, so whoever comes next recovers. The first error is the one to report.
    }
    throw;
  }
  try {
    journal_.clear();
  } catch (const Error&) {
    // The statement has happened, as whoever comes next will see.
  }
  locks_->releaseFiles();
}

bool Store::isStagingFolderName(std::string_view name) { return name.starts_with(kStagingPrefix); }

std::string Store::makeStagingFolderIn(const std::string& folder) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const std::string name =
      std::string(kStagingPrefix) + std::to_string(getpid()) + "-" + std::to_string(now.tv_nsec);
  std::string path = joinPath(folder, name);
  fileSystem_.makeLink(joinPath(stagingFolder(), name), path);
  fileSystem_.sync(stagingFolder());
  fileSystem_.makeFolder(path, kOwnFolderMode);
  fileSystem_.sync(folder);
  return path;
}

void Store::clearStaging() {
  if (!isWriter_) return;
  try {
    const std::vector<std::string> names = namesIn(stagingFolder());
    if (names.empty() || !journal_.isBlank()) return;
    for (const std::string& name : names) {
      const std::string path = joinPath(stagingFolder(), name);
      if (isStagingFolderName(name)) {
        const std::string elsewhere = realPath(path);
        if (elsewhere != path && baseName(elsewhere) == name) {
          fileSystem_.removeTree(elsewhere);
          fileSystem_.sync(parentPath(elsewhere));
        }
      }
      fileSystem_.removeTree(path);
    }
  } catch (const Error&) {
    // Debris harms no table, and the next writer tries again.
  }
}

}  // namespace hqlc
