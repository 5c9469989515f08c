#pragma once

#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::test {

enum class Fault : uint8_t {
  /// One operation fails, as on a full disk.
  FailOnce,
  /// The process dies: no further operation happens, but none is lost.
  Kill,
  /// The same, and then all that was not synced is lost.
  PowerCut,
  /// The same, but the changes to folders had reached the disk.
  PowerCutKeepingNames,
};

/// The machine's file system, with a fault at a chosen operation. It remembers what is not yet
/// durable: a file's bytes until the file is synced, and a change of names until every folder that
/// it touched is.
class FaultyFileSystem : public FileSystem {
 public:
  /// Paths within `otherDevice` count as on another device. What is removed goes to `graveyard`.
  FaultyFileSystem(std::string otherDevice, std::string graveyard);

  /// Lets `count` more operations pass first.
  void arm(Fault fault, size_t count);
  bool hasStruck() const { return hasStruck_; }
  /// Loses what the fault loses, and works again.
  void restart();
  size_t syncCount() const { return syncCount_; }

  void makeFolder(const std::string& path, uint32_t mode) override;
  void makeLink(const std::string& path, const std::string& target) override;
  void write(const std::string& path, uint64_t offset, std::string_view bytes) override;
  void truncate(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void sync(const std::string& path) override;
  void syncDevice(const std::string& path) override;
  uint64_t deviceOf(const std::string& path) override;

 private:
  struct NameChange {
    /// Empty for something new.
    std::string from;
    std::string to;
    std::set<uint64_t> unsyncedFolders;
  };
  struct DurableBytes {
    Descriptor file;
    std::string bytes;
  };

  void step(const std::string& path);
  void noteCreation(const std::string& path);
  void rememberBytes(const std::string& path);

  std::string otherDevice_;
  std::string graveyard_;
  std::mutex mutex_;
  Fault fault_ = Fault::Kill;
  size_t operationsLeft_ = SIZE_MAX;
  bool hasStruck_ = false;
  size_t syncCount_ = 0;
  size_t buried_ = 0;
  std::vector<NameChange> nameChanges_;
  std::map<uint64_t, DurableBytes> durableBytes_;
};

}  // namespace hqlc::test
