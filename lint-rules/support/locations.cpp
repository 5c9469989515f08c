#include "lint-rules/support/locations.h"

#include "common/strings.h"

namespace hqlc::lint {

Location Location::of(std::string_view uri) {
  Location location;
  if (const size_t colon = uri.find(":/"); colon != std::string_view::npos) {
    const std::string scheme = toLower(uri.substr(0, colon));
    uri.remove_prefix(colon + 1);
    const size_t pathBegin = uri.starts_with("//") ? std::min(uri.find('/', 2), uri.size()) : 0;
    if (scheme != "hdfs" && scheme != "viewfs") {
      location.store = scheme.starts_with("s3") ? "s3:" : scheme + ":";
      if (pathBegin > 2) location.store += uri.substr(0, pathBegin);
    }
    uri = pathBegin < uri.size() ? uri.substr(pathBegin) : "/";
  }
  std::vector<std::string> parts;
  for (const std::string_view part : split(uri, '/')) {
    if (part == ".." && !parts.empty()) {
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.emplace_back(part);
    }
  }
  location.path = uri.starts_with('/') ? "/" : "./";
  for (const std::string& part : parts) location.path += part + '/';
  return location;
}

Location Location::of(const Table& table, const Catalog& catalog) {
  if (!table.storage.location.empty()) return of(table.storage.location);
  const std::optional<Database> database = catalog.database(table.database);
  if (database && !database->location.empty()) return of(database->location + "/" + table.name);
  return of("/user/hive/warehouse/" + (table.database == "default" ? "" : table.database + ".db/") +
            table.name);
}

void TableLocations::add(const Table& table, const Catalog& catalog) {
  const bool hasFolder = table.kind != TableKind::View && !table.temporary && !table.opaque;
  if (!hasFolder && table.storage.location.empty()) return;
  tables_.emplace(Location::of(table, catalog).key(), std::pair(table.database, table.name));
}

TablePtr TableLocations::find(const std::string& key, bool orBelow, const Catalog& catalog) const {
  for (auto at = tables_.lower_bound(key);
       at != tables_.end() && (orBelow ? at->first.starts_with(key) : at->first == key); ++at) {
    TablePtr table = catalog.table(at->second.first, at->second.second);
    if (table && Location::of(*table, catalog).key() == at->first) return table;
  }
  return base_ != nullptr ? base_->find(key, orBelow, catalog) : nullptr;
}

TablePtr TableLocations::findWithin(const Location& place, const Catalog& catalog) const {
  return find(place.key(), true, catalog);
}

TablePtr TableLocations::findAround(const Location& place, const Catalog& catalog) const {
  const std::string& path = place.path;
  for (size_t slash = path.find('/'); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    if (TablePtr table = find(place.store + path.substr(0, slash + 1), false, catalog))
      return table;
  }
  return nullptr;
}

}  // namespace hqlc::lint
