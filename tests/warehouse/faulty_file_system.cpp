#include "warehouse/faulty_file_system.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace hqlc::test {
namespace {

uint64_t inodeOf(const std::string& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return status.st_ino;
}

bool exists(const std::string& path) { return statusOf(path, Links::Keep).exists(); }

}  // namespace

FaultyFileSystem::FaultyFileSystem(std::string otherDevice, std::string graveyard)
    : otherDevice_(std::move(otherDevice)), graveyard_(std::move(graveyard)) {
  local().makeFolders(graveyard_);
}

void FaultyFileSystem::arm(Fault fault, size_t count) {
  fault_ = fault;
  operationsLeft_ = count;
  hasStruck_ = false;
}

void FaultyFileSystem::step(const std::string& path) {
  const bool isDead = hasStruck_ && fault_ != Fault::FailOnce;
  if (!isDead && operationsLeft_-- != 0) return;
  hasStruck_ = true;
  errno = ENOSPC;
  failOnFile("change", path);
}

void FaultyFileSystem::restart() {
  if (fault_ == Fault::PowerCut || fault_ == Fault::PowerCutKeepingNames) {
    for (const auto& [inode, durable] : durableBytes_) {
      REQUIRE(ftruncate(durable.file.get(), 0) == 0);
      REQUIRE(pwrite(durable.file.get(), durable.bytes.data(), durable.bytes.size(), 0) >= 0);
    }
    for (; !nameChanges_.empty(); nameChanges_.pop_back()) {
      const NameChange& change = nameChanges_.back();
      if (fault_ != Fault::PowerCut || change.unsyncedFolders.empty()) continue;
      if (change.from.empty()) {
        local().removeTree(change.to);
      } else if (exists(change.to)) {
        local().rename(change.to, change.from);
      }
    }
    durableBytes_.clear();
  }
  arm(fault_, SIZE_MAX);
}

void FaultyFileSystem::noteCreation(const std::string& path) {
  if (!exists(path)) nameChanges_.push_back({"", path, {inodeOf(parentPath(path))}});
}

void FaultyFileSystem::rememberBytes(const std::string& path) {
  if (durableBytes_.contains(inodeOf(path))) return;
  durableBytes_[inodeOf(path)] = {Descriptor(open(path.c_str(), O_WRONLY)), *readFile(path)};
}

void FaultyFileSystem::makeFolder(const std::string& path, uint32_t mode) {
  const std::lock_guard lock(mutex_);
  step(path);
  noteCreation(path);
  FileSystem::makeFolder(path, mode);
}

void FaultyFileSystem::makeLink(const std::string& path, const std::string& target) {
  const std::lock_guard lock(mutex_);
  step(path);
  noteCreation(path);
  FileSystem::makeLink(path, target);
}

void FaultyFileSystem::write(const std::string& path, uint64_t offset, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  step(path);
  noteCreation(path);
  FileSystem::write(path, offset, "");
  if (bytes.empty()) return;
  rememberBytes(path);
  FileSystem::write(path, offset, bytes.substr(0, bytes.size() / 2));
  step(path);
  FileSystem::write(path, offset, bytes);
}

void FaultyFileSystem::truncate(const std::string& path) {
  const std::lock_guard lock(mutex_);
  step(path);
  rememberBytes(path);
  FileSystem::truncate(path);
}

void FaultyFileSystem::rename(const std::string& from, const std::string& to) {
  const std::lock_guard lock(mutex_);
  REQUIRE(deviceOf(from) == deviceOf(to));
  step(from);
  FileSystem::rename(from, to);
  nameChanges_.push_back({from, to, {inodeOf(parentPath(from)), inodeOf(parentPath(to))}});
}

void FaultyFileSystem::remove(const std::string& path) {
  const std::lock_guard lock(mutex_);
  step(path);
  if (!exists(path)) return;
  const std::string grave = joinPath(graveyard_, std::to_string(++buried_));
  FileSystem::rename(path, grave);
  nameChanges_.push_back({path, grave, {inodeOf(parentPath(path))}});
  // Names in a folder that is gone are as durable as its removal.
  for (NameChange& change : nameChanges_) {
    if (change.unsyncedFolders.erase(inodeOf(grave)) != 0) {
      change.unsyncedFolders.insert(inodeOf(parentPath(path)));
    }
  }
}

void FaultyFileSystem::sync(const std::string& path) {
  const std::lock_guard lock(mutex_);
  step(path);
  ++syncCount_;
  const uint64_t inode = inodeOf(path);
  durableBytes_.erase(inode);
  for (NameChange& change : nameChanges_) change.unsyncedFolders.erase(inode);
}

void FaultyFileSystem::syncDevice(const std::string& path) {
  const std::lock_guard lock(mutex_);
  step(path);
  ++syncCount_;
  durableBytes_.clear();
  nameChanges_.clear();
}

uint64_t FaultyFileSystem::deviceOf(const std::string& path) {
  return isWithin(path, otherDevice_) ? 2 : 1;
}

}  // namespace hqlc::test
