#pragma once

#include "driver/connection_options.h"
#include "driver/script_file.h"
#include "lint-rules/engine/linter.h"

// What joins the linter to a project's configuration, its warehouse and this machine's cores.
namespace hqlc {

/// Throws Error if the configuration names a rule that does not exist.
lint::Options lintOptionsOf(const ProjectConfig& project);
/// The files of `schema:`. One that is among `files` too is given as that same script.
std::vector<Script> findSchemaScripts(const ProjectConfig& project,
                                      const std::vector<Script>& files);
/// A copy of the definitions in the project's warehouse, without partitions.
std::shared_ptr<const Catalog> readWarehouseCatalog(const ProjectConfig& project);
lint::SourceFiles filesOf(const std::vector<Script>& scripts);

/// Makes a connection show lint's surest warnings before each statement.
void lintWhileRunning(ConnectionOptions& options);

}  // namespace hqlc
