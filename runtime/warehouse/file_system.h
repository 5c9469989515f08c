#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hqlc {

/// The one seam through which the warehouse changes files, so that tests can fail any step or cut
/// the power at it. This class is the machine's own file system. Every call may come from any
/// thread, holds no descriptor afterwards, and throws an Error that names the path and the cause.
class FileSystem {
 public:
  static FileSystem& local();
  /// The same, but it syncs nothing: for a warehouse that is about to be thrown away.
  static FileSystem& unsynced();
  virtual ~FileSystem() = default;

  /// Does nothing if the folder exists.
  virtual void makeFolder(const std::string& path, uint32_t mode);
  virtual void makeLink(const std::string& path, const std::string& target);
  /// Makes the file if there is none.
  virtual void write(const std::string& path, uint64_t offset, std::string_view bytes);
  virtual void truncate(const std::string& path);
  virtual void setMode(const std::string& path, uint32_t mode);
  /// Never replaces anything.
  virtual void rename(const std::string& from, const std::string& to);
  /// Removes a file, a link or an empty folder, if it is there.
  virtual void remove(const std::string& path);
  /// Makes a file's bytes, or a folder's entries, survive a loss of power.
  virtual void sync(const std::string& path);
  /// The same for everything on the path's device.
  virtual void syncDevice(const std::string& path);
  /// Starts a finished file on its way to the disk, so that `sync` has little to wait for.
  virtual void startWriteBack(const std::string& path);
  /// Whether what does not pass this seam, which is SQLite's writing, should sync.
  virtual bool isDurable() const { return true; }
  /// Equal for two existing paths if one can be renamed to the other.
  virtual uint64_t deviceOf(const std::string& path);

  void makeFolders(const std::string& path);
  /// Follows no link.
  void removeTree(const std::string& path);
};

/// Notes in an extended attribute that hqlc wrote the file, which lets the trash evict it. The note
/// is lost with a copy, or where there are no such attributes, and then the file is only safer.
void markAsWritten(const std::string& path, uint64_t size);
/// Whether the file is so marked, and still has that size.
bool isMarkedAsWritten(const std::string& path, uint64_t size);

}  // namespace hqlc
