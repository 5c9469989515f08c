#pragma once

#include <functional>

#include "common/catalog/records.h"

namespace hqlc::server {

using PartitionTest = std::function<bool(const std::vector<std::string>& values)>;

/// Reads the metastore's own filter language, such as `day >= "2024-05" and (h = 1 or h = 2)`:
/// comparisons and LIKE between a key and a literal. Throws Error for anything else.
PartitionTest parsePartitionFilter(std::string_view filter, const std::vector<Column>& keys);

}  // namespace hqlc::server
