#include "driver/lint/find_scripts.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/strings.h"
#include "driver/lint/ignore_patterns.h"
#include "lint-rules/engine/shell_scripts.h"

namespace hqlc {
namespace {

namespace fs = std::filesystem;

/// A larger file with no extension is data.
constexpr uintmax_t kLargestShellScript = 1 << 20;

fs::path absoluteOf(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// Those of the folders above, up to the top of the git repository. None outside one.
IgnorePatterns inheritedPatterns(const fs::path& folder) {
  std::vector<fs::path> above;
  for (fs::path at = folder; !fs::exists(at / ".git"); above.push_back(at = at.parent_path())) {
    if (!at.has_relative_path()) return {};
  }
  IgnorePatterns patterns;
  for (auto at = above.rbegin(); at != above.rend(); ++at) patterns.addFileIn(*at);
  return patterns;
}

class ScriptFinder {
 public:
  explicit ScriptFinder(const ProjectConfig& project) {
    for (const std::string& pattern : project.lint.exclude)
      excluded_.add(pattern, absoluteOf(project.path).parent_path());
  }

  void addPath(const std::string& path) {
    if (path == "-") return scripts.push_back(readScript(path));
    const fs::path absolute = absoluteOf(path);
    const bool isFolder = fs::is_directory(absolute);
    for (fs::path at = absolute; at.has_relative_path(); at = at.parent_path()) {
      if (excluded_.ignores(at, isFolder || at != absolute)) return;
    }
    if (isFolder) return addFolder(path, absolute, inheritedPatterns(absolute));
    if (seen_.insert(absolute).second) scripts.push_back(readScript(path));
  }

  std::vector<Script> scripts;

 private:
  void addFolder(const fs::path& shown, const fs::path& folder, IgnorePatterns ignored) {
    ignored.addFileIn(folder);
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path& path = entry.path();
      const bool isFolder = !entry.is_symlink() && entry.is_directory();
      if (path.filename().string().starts_with('.') || ignored.ignores(path, isFolder) ||
          excluded_.ignores(path, isFolder))
        continue;
      const fs::path name = (shown / path.filename()).lexically_normal();
      std::error_code unreadable;
      if (isFolder && !fs::exists(path / ".hqlc")) addFolder(name, path, ignored);
      if (!isFolder && entry.is_regular_file(unreadable)) addFile(name, entry);
    }
  }

  void addFile(const fs::path& shown, const fs::directory_entry& entry) {
    const std::string extension = toLower(shown.extension().string());
    const bool isSql =
        extension == ".hql" || extension == ".sql" || extension == ".q" || extension == ".ddl";
    const bool mayBeShell = extension.empty() || extension.ends_with("sh");
    if (!isSql && (!mayBeShell || entry.file_size() > kLargestShellScript)) return;
    if (seen_.contains(entry.path())) return;
    Script script = readScript(shown);
    if (!isSql && (!lint::isShellScript(*script) || lint::findHiveCalls(*script).empty())) return;
    seen_.insert(entry.path());
    scripts.push_back(std::move(script));
  }

  IgnorePatterns excluded_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<Script> findScripts(const std::vector<std::string>& paths,
                                const ProjectConfig& project) {
  ScriptFinder finder(project);
  for (const std::string& path : paths) finder.addPath(path);
  return std::move(finder.scripts);
}

}  // namespace hqlc
