#pragma once

#include "cli/command.h"
#include "driver/project_config.h"
#include "lint-rules/engine/linter.h"

// The options shared by the commands that read a project's scripts without running them.
namespace hqlc::cli {

/// The command's own options, then those that the functions below read.
std::vector<Option> withProjectOptions(std::vector<Option> own);

/// `hqlc.yaml` with the command line over it.
ProjectConfig projectOf(const Arguments& arguments);
lint::Options lintOptionsOf(const Arguments& arguments, const ProjectConfig& project);

}  // namespace hqlc::cli
