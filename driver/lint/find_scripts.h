#pragma once

#include <string>
#include <vector>

#include "driver/project_config.h"
#include "driver/script_file.h"

namespace hqlc {

/// Reads the files that `paths` name, and below each folder the .hql, .sql, .q and .ddl files and
/// the shell scripts that call Hive, sorted, and each once. "-" is standard input. Leaves out what
/// the project excludes, and in folders what .gitignore does. Throws Error if a path cannot be
/// read.
std::vector<Script> findScripts(const std::vector<std::string>& paths,
                                const ProjectConfig& project);

}  // namespace hqlc
