#pragma once

#include "common/catalog/catalog.h"

namespace hqlc {

/// Those that match one of Hive's patterns, sorted. It is a regular expression in which `*` stands
/// for any text.
std::vector<std::string> namesMatching(std::vector<std::string> names, std::string_view pattern);
/// Built in and declared.
std::vector<std::string> allFunctionNames(const Catalog& catalog);

}  // namespace hqlc
