#include "driver/lint/ignore_patterns.h"

#include <fnmatch.h>

#include <filesystem>

#include "common/strings.h"
#include "driver/script_file.h"

namespace hqlc {
namespace {

bool matches(const std::vector<std::string>& pattern, const std::vector<std::string_view>& path) {
  // For each count of the path's first parts, whether the pattern so far matches them.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& part : pattern) {
    std::vector<bool> next(reached.size());
    const bool mayBeEmpty = part == "**" && &part != &pattern.back();
    next[0] = mayBeEmpty && reached[0];
    for (size_t i = 0; i < path.size(); ++i) {
      next[i + 1] = part == "**"
                        ? next[i] || reached[i] || (mayBeEmpty && reached[i + 1])
                        : reached[i] && fnmatch(part.c_str(), std::string(path[i]).c_str(), 0) == 0;
    }
    reached = std::move(next);
  }
  return reached.back();
}

}  // namespace

void IgnorePatterns::add(std::string_view line, const std::string& folder) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return;
  Pattern pattern{folder.ends_with('/') ? folder : folder + '/',
                  {},
                  line.starts_with('!'),
                  line.ends_with('/')};
  line.remove_prefix(pattern.negated ? 1 : 0);
  line.remove_suffix(pattern.onlyFolders ? 1 : 0);
  if (line.find('/') == std::string_view::npos) pattern.parts.emplace_back("**");
  for (const std::string_view part : split(line, '/')) {
    if (!part.empty() && part != ".") pattern.parts.emplace_back(part);
  }
  patterns_.push_back(std::move(pattern));
}

void IgnorePatterns::addFileIn(const std::string& folder) {
  const std::string path = folder + "/.gitignore";
  if (!std::filesystem::is_regular_file(path)) return;
  const Script file = readScript(path);
  for (uint32_t line = 1; line <= file->lineCount(); ++line) add(file->line(line), folder);
}

bool IgnorePatterns::ignores(const std::string& path, bool isFolder) const {
  for (auto at = patterns_.rbegin(); at != patterns_.rend(); ++at) {
    if ((isFolder || !at->onlyFolders) && path.starts_with(at->folder) &&
        matches(at->parts, split(std::string_view(path).substr(at->folder.size()), '/')))
      return !at->negated;
  }
  return false;
}

}  // namespace hqlc
