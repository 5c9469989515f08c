#include "runtime/warehouse/file_system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "runtime/warehouse/paths.h"

namespace hqlc {
namespace {

constexpr char kWrittenAttribute[] = "user.hqlc.size";
/// Each full stretch of this size starts for the disk at once, so that the final sync is short.
constexpr size_t kWriteBackBytes = 2 << 20;

Descriptor openToSync(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) failOnFile("sync", path);
  return file;
}

class UnsyncedFileSystem : public FileSystem {
 public:
  void sync(const std::string&) override {}
  void syncDevice(const std::string&) override {}
  void startWriteBack(const std::string&) override {}
  bool isDurable() const override { return false; }
};

}  // namespace

FileSystem& FileSystem::local() {
  static FileSystem machine;
  return machine;
}

FileSystem& FileSystem::unsynced() {
  static UnsyncedFileSystem machine;
  return machine;
}

void FileSystem::makeFolder(const std::string& path, uint32_t mode) {
  if (mkdir(path.c_str(), mode) != 0 && (errno != EEXIST || !statusOf(path).isFolder())) {
    failOnFile("make the folder", path);
  }
}

void FileSystem::makeLink(const std::string& path, const std::string& target) {
  if (symlink(target.c_str(), path.c_str()) != 0) failOnFile("make the link", path);
}

void FileSystem::write(const std::string& path, uint64_t offset, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file) failOnFile("write", path);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file.get(), bytes.data() + done, bytes.size() - done,
                                 static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) failOnFile("write", path);
    if (count > 0) done += count;
  }
  const auto begin = static_cast<off_t>(offset / kWriteBackBytes * kWriteBackBytes);
  const auto end = static_cast<off_t>((offset + bytes.size()) / kWriteBackBytes * kWriteBackBytes);
  if (end > begin && isDurable())
    sync_file_range(file.get(), begin, end - begin, SYNC_FILE_RANGE_WRITE);
}

void FileSystem::truncate(const std::string& path) {
  if (::truncate(path.c_str(), 0) != 0) failOnFile("truncate", path);
}

void FileSystem::setMode(const std::string& path, uint32_t mode) {
  if (chmod(path.c_str(), mode) != 0) failOnFile("change the mode of", path);
}

void FileSystem::rename(const std::string& from, const std::string& to) {
  // Network file systems have no RENAME_NOREPLACE.
  const bool isTaken = statusOf(to, Links::Keep).exists();
  if (isTaken) errno = EEXIST;
  if (isTaken || std::rename(from.c_str(), to.c_str()) != 0) {
    const int cause = errno;
    const std::string what = from + " to " + to;
    errno = cause;
    failOnFile("move", what);
  }
}

void FileSystem::remove(const std::string& path) {
  if (std::remove(path.c_str()) != 0 && errno != ENOENT) failOnFile("remove", path);
}

void FileSystem::sync(const std::string& path) {
  // EINVAL is from a file system that has nothing to sync for a folder.
  if (fdatasync(openToSync(path).get()) != 0 && errno != EINVAL) failOnFile("sync", path);
}

void FileSystem::syncDevice(const std::string& path) {
  if (syncfs(openToSync(path).get()) != 0) failOnFile("sync", path);
}

uint64_t FileSystem::deviceOf(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) failOnFile("look at", path);
  // Two bind mounts of one device, as containers have, refuse renames between them too.
  file_handle handle{};
  int mount = 0;
  name_to_handle_at(AT_FDCWD, path.c_str(), &handle, &mount, AT_SYMLINK_FOLLOW);
  return status.st_dev ^ static_cast<uint64_t>(mount) << 40;
}

void FileSystem::makeFolders(const std::string& path) {
  if (statusOf(path).isFolder()) return;
  makeFolders(parentPath(path));
  makeFolder(path, 0777);
}

void FileSystem::removeTree(const std::string& path) {
  if (statusOf(path, Links::Keep).isFolder()) {
    for (const std::string& name : namesIn(path)) removeTree(joinPath(path, name));
  }
  remove(path);
}

void FileSystem::startWriteBack(const std::string& path) {
  sync_file_range(openToSync(path).get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void markAsWritten(const std::string& path, uint64_t size) {
  lsetxattr(path.c_str(), kWrittenAttribute, &size, sizeof size, 0);
}

bool isMarkedAsWritten(const std::string& path, uint64_t size) {
  uint64_t marked = 0;
  return lgetxattr(path.c_str(), kWrittenAttribute, &marked, sizeof marked) > 0 && marked == size;
}

}  // namespace hqlc
