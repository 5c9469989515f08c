#pragma once

#include "common/catalog/records.h"

// The names of partitions, which are also their folders: `year=2024/time=03%3A04`.
namespace hqlc {

/// Hive's percent escapes for what a folder's name cannot hold. The empty text becomes
/// kDefaultPartitionName.
std::string escapePathName(std::string_view text);
std::string unescapePathName(std::string_view name);

/// Fewer values than keys name the folder that holds all the partitions that start with them.
std::string partitionName(const std::vector<Column>& keys, const std::vector<std::string>& values);

/// The values of a name, or of the leading part of one. Null unless it has the keys in their order,
/// in any case, each with a value.
std::optional<std::vector<std::string>> parsePartitionName(const std::vector<Column>& keys,
                                                           std::string_view name);

}  // namespace hqlc
