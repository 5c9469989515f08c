#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hqlc {

/// Patterns as git reads them in .gitignore. All paths are absolute and normal.
class IgnorePatterns {
 public:
  /// One line, which speaks of what lies below `folder`. It overrides the lines before it.
  void add(std::string_view line, const std::string& folder);
  /// Adds the folder's .gitignore, if it has one.
  void addFileIn(const std::string& folder);
  /// Asks about the path itself, not about the folders above it.
  bool ignores(const std::string& path, bool isFolder) const;

 private:
  struct Pattern {
    std::string folder;
    std::vector<std::string> parts;
    bool negated = false;
    bool onlyFolders = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace hqlc
