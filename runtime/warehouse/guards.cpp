#include "runtime/warehouse/guards.h"

#include <unistd.h>

#include <cstdlib>

#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {
namespace {

/// Stands for the database of a temporary table, which may hide a permanent one.
constexpr std::string_view kTemporaryMark = "#";

bool isUsualHomeFolder(const std::string& path) {
  return path == "/root" || path == "/home" || parentPath(path) == "/home";
}

}  // namespace

ProtectedFolders::ProtectedFolders(const Locations& locations)
    : stateFolder_(locations.stateFolder()) {
  // The link to a folder is protected along with the folder.
  const auto protect = [&](std::string_view folder, std::string_view role) {
    folders_.emplace_back(realPath(normalPath(folder)), role);
    folders_.emplace_back(realEntryPath(normalPath(folder)), role);
  };
  protect("/", "the root folder");
  protect(locations.root(), "the warehouse");
  if (const char* home = std::getenv("HOME")) protect(home, "the home folder");
  protect(".", "the working directory");
}

std::string ProtectedFolders::objectionTo(const std::string& path) const {
  for (const auto& [folder, role] : folders_) {
    if (folder == path) return std::string(role);
  }
  for (const auto& [folder, role] : folders_) {
    if (isWithin(folder, path)) return "a parent of " + std::string(role);
  }
  if (isWithin(path, stateFolder_)) return "hqlc's own state";
  if (isUsualHomeFolder(path)) return "a home folder";
  if (statusOf(joinPath(path, ".hqlc/version"), Links::Keep).exists()) return "another warehouse";
  return "";
}

FolderUsers::FolderUsers(WarehouseState& warehouse) : warehouse_(warehouse) {
  std::vector<LocationUser> users = warehouse.store.metastore()->locationUsers();
  for (const TablePtr& table : warehouse.catalog.temporaryTables()) {
    users.push_back(
        {table->storage.location, table->database, table->name, std::string(kTemporaryMark)});
  }
  std::map<std::string, std::string> realParents;
  for (LocationUser& user : users) {
    const std::string path = warehouse.locations.localPath(user.location);
    const auto [parent, isNew] = realParents.try_emplace(parentPath(path));
    if (isNew) parent->second = realPath(parent->first);
    user.location = joinPath(parent->second, baseName(path));
    users_.emplace(user.location, user);
    char ignored = 0;
    if (readlink(user.location.c_str(), &ignored, 1) < 0) continue;
    user.location = realPath(user.location);
    users_.emplace(user.location, user);
  }
}

TablePtr FolderUsers::tableOf(const LocationUser& user) const {
  return user.partition == kTemporaryMark
             ? warehouse_.catalog.table(user.database, user.table)
             : warehouse_.catalog.permanentTable(user.database, user.table);
}

bool FolderUsers::remains(const LocationUser& user) const {
  if (user.partition != kTemporaryMark) return warehouse_.store.metastore()->contains(user);
  const TablePtr table = tableOf(user);
  return table && table->temporary;
}

std::vector<LocationUser> FolderUsers::around(const std::string& path) const {
  std::vector<LocationUser> found;
  for (std::string above = path; above != "/";) {
    above = parentPath(above);
    for (auto [at, end] = users_.equal_range(above); at != end; ++at) {
      if (remains(at->second)) found.push_back(at->second);
    }
  }
  return found;
}

std::vector<LocationUser> FolderUsers::within(const std::string& path) const {
  std::vector<LocationUser> found;
  for (auto at = users_.lower_bound(path); at != users_.end() && at->first.starts_with(path);
       ++at) {
    if (isWithin(at->first, path) && remains(at->second)) found.push_back(at->second);
  }
  for (const LocationUser& table : around(path)) {
    if (!table.partition.empty()) continue;
    for (const std::string& name :
         warehouse_.store.metastore()->partitionsUnder(table, relativePath(path, table.location))) {
      found.push_back({joinPath(table.location, name), table.database, table.table, name});
    }
  }
  return found;
}

}  // namespace hqlc
