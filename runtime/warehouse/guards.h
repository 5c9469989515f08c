#pragma once

#include <map>

#include "runtime/warehouse/metastore.h"

// What may not be removed. Paths are real paths.
namespace hqlc {

struct WarehouseState;

/// The folders that nothing replaces or drops, and neither their parents.
class ProtectedFolders {
 public:
  explicit ProtectedFolders(const Locations& locations);
  /// Why the path may not be removed or emptied, such as "the home folder"; empty if it may.
  std::string objectionTo(const std::string& path) const;

 private:
  std::vector<std::pair<std::string, std::string_view>> folders_;
  std::string stateFolder_;
};

/// Which tables and partitions lie where.
class FolderUsers {
 public:
  explicit FolderUsers(WarehouseState& warehouse);

  /// Those in the catalog now whose folders are the path or lie below it, with real locations.
  std::vector<LocationUser> within(const std::string& path) const;
  /// The same for tables, and partitions outside their default places, that the path lies below.
  std::vector<LocationUser> around(const std::string& path) const;
  TablePtr tableOf(const LocationUser& user) const;

 private:
  bool remains(const LocationUser& user) const;

  WarehouseState& warehouse_;
  std::multimap<std::string, LocationUser> users_;
};

}  // namespace hqlc
