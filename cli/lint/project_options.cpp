#include "cli/lint/project_options.h"

#include "cli/session_options.h"
#include "common/strings.h"
#include "driver/lint/lint_project.h"

namespace hqlc::cli {

std::vector<Option> withProjectOptions(std::vector<Option> own) {
  own.insert(own.end(),
             {
                 {"paths", "PATH", "Files and folders; - is standard input (default: .)", true},
                 {"--schema", "PATH", "Read table definitions from here too", true},
                 {"--warehouse", "DIR", "Read table definitions from this warehouse too"},
                 {"--database", "NAME", "The database that scripts start in"},
                 {"-d,--define,--hivevar", "NAME=VALUE", "Set the variable ${NAME}", true},
                 {"--hiveconf", "KEY=VALUE", "A setting of the cluster", true},
                 {"--hive-version",
                  "N",
                  "The cluster's major version (default: 3)",
                  false,
                  {"2", "3", "4"}},
                 {"--threads", "N", "Use this many threads (default: one for each core)"},
             });
  return own;
}

ProjectConfig projectOf(const Arguments& arguments) {
  ProjectConfig project = connectionOptionsOf(arguments).project;
  for (const std::string& path : arguments.all("--schema")) project.schema.push_back(path);
  if (const auto version = arguments.value("--hive-version"))
    project.hiveVersion = std::stoi(*version);
  if (arguments.has("paths")) project.lint.paths = arguments.all("paths");
  if (project.lint.paths.empty()) project.lint.paths = {"."};
  return project;
}

lint::Options lintOptionsOf(const Arguments& arguments, const ProjectConfig& project) {
  lint::Options options = hqlc::lintOptionsOf(project);
  options.database = toLower(arguments.value("--database").value_or(options.database));
  if (arguments.has("--warehouse")) options.warehouse = readWarehouseCatalog(project);
  return options;
}

}  // namespace hqlc::cli
