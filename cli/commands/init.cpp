#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/starter_project.h"
#include "cli/terminal.h"
#include "common/render_diagnostic.h"
#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::cli {
namespace {

/// A new repository often has these already, and the project works without its own.
bool isOptional(std::string_view path) { return path == "README.md" || path == ".gitignore"; }

/// The file, or whatever stands where one of its folders should be. Empty if the way is clear.
std::string obstacleTo(const std::string& path) {
  const std::string parent = parentPath(path);
  if (statusOf(parent).isFolder()) return statusOf(path, Links::Keep).exists() ? path : "";
  return obstacleTo(parent);
}

/// Half of this project mixed into another would not work, so all is checked before any is written.
void requireRoom(const std::string& folder) {
  for (const StarterFile& file : starterFiles()) {
    if (isOptional(file.path)) continue;
    const std::string obstacle = obstacleTo(joinPath(folder, file.path));
    if (!obstacle.empty()) fail("{} exists, so nothing was written; name a new folder", obstacle);
  }
}

int startProject(const Arguments& arguments) {
  const std::string folder = normalPath(arguments.value("folder").value_or("."));
  requireRoom(folder);
  FileSystem& files = FileSystem::local();
  for (const StarterFile& file : starterFiles()) {
    const std::string path = joinPath(folder, file.path);
    if (statusOf(path, Links::Keep).exists()) {
      writeOutput(fmt::format("Kept your {}\n", file.path));
      continue;
    }
    files.makeFolders(parentPath(path));
    files.write(path, 0, file.text);
    if (!file.text.starts_with("#!")) continue;
    const uint32_t mode = statusOf(path).mode;
    files.setMode(path, mode | (mode & 0444) >> 2);  // Whoever may read it may run it.
  }
  writeOutput(fmt::format("Started a project in {}. There, try:\n  hqlc lint .\n  hqlc test\n",
                          printable(folder)));
  return 0;
}

}  // namespace

Command initCommand() {
  return {.summary = "Start a small layered warehouse project, with tests; overwrites nothing",
          .options = {{"folder", "DIR", "Where to put it (default: .)"}},
          .examples = "  hqlc init shop",
          .run = startProject};
}

}  // namespace hqlc::cli
