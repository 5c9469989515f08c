#pragma once

#include "common/catalog/records.h"

namespace hqlc {

/// What `hqlc.yaml` says. Relative paths in it start from its folder.
struct ProjectConfig {
  /// Empty if there is no such file.
  std::string path;
  std::string warehouse = "warehouse";
  int hiveVersion = 3;
  /// URI prefixes and the local folders that stand for them.
  Properties mounts;
  Properties variables;
  Properties settings;
  /// Java functions that the cluster has, some with a SQL expression to run in their place.
  std::vector<UserFunction> functions;
};

/// Reads the nearest `hqlc.yaml` in or above the folder. Throws Error if it is invalid.
ProjectConfig findProjectConfig(const std::string& start = ".");
ProjectConfig readProjectConfig(const std::string& path);

}  // namespace hqlc
