#pragma once

#include <map>

#include "common/catalog/catalog.h"

namespace hqlc::lint {

/// A place on the cluster, spelt so that two ways to write it compare equal.
struct Location {
  /// Such as "s3://bucket"; empty for the cluster's own file system.
  std::string store;
  /// With a slash after every part.
  std::string path;

  static Location of(std::string_view uri);
  /// The table's LOCATION, or else the place that Hive gives it.
  static Location of(const Table& table, const Catalog& catalog);
  std::string key() const { return store + path; }
  bool contains(const Location& other) const { return other.key().starts_with(key()); }
};

/// Finds tables by their folders. What was added may since have moved or gone, so each answer is
/// checked against a catalog.
class TableLocations {
 public:
  explicit TableLocations(const TableLocations* base = nullptr) : base_(base) {}

  void add(const Table& table, const Catalog& catalog);
  /// A table whose folder is `place` or lies below it; null if there is none.
  TablePtr findWithin(const Location& place, const Catalog& catalog) const;
  /// A table whose folder is `place` or lies above it.
  TablePtr findAround(const Location& place, const Catalog& catalog) const;

 private:
  TablePtr find(const std::string& key, bool orBelow, const Catalog& catalog) const;

  const TableLocations* base_;
  std::multimap<std::string, std::pair<std::string, std::string>> tables_;
};

}  // namespace hqlc::lint
