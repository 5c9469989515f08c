#include "cli/lint/file_changes.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "common/diagnostic.h"
#include "runtime/warehouse/file_system.h"

namespace hqlc::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kContextLines = 3;

using Lines = std::vector<std::string_view>;

/// Lines [oldBegin, oldEnd) became [newBegin, newEnd).
struct Change {
  size_t oldBegin, oldEnd, newBegin, newEnd;
};

/// With their line breaks.
Lines linesOf(std::string_view text) {
  Lines lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// Ends at the nearest place where the texts agree again, which suits changes as small as fixes.
Change changeAt(const Lines& before, const Lines& after, size_t i, size_t j) {
  for (size_t distance = 1; distance < before.size() - i + after.size() - j; ++distance) {
    for (size_t removed = 0; removed <= distance; ++removed) {
      const Change change{i, i + removed, j, j + distance - removed};
      if (change.oldEnd < before.size() && change.newEnd < after.size() &&
          before[change.oldEnd] == after[change.newEnd])
        return change;
    }
  }
  return {i, before.size(), j, after.size()};
}

std::vector<Change> changesBetween(const Lines& before, const Lines& after) {
  std::vector<Change> changes;
  for (size_t i = 0, j = 0; i < before.size() || j < after.size(); ++i, ++j) {
    if (i < before.size() && j < after.size() && before[i] == after[j]) continue;
    changes.push_back(changeAt(before, after, i, j));
    i = changes.back().oldEnd;
    j = changes.back().newEnd;
  }
  return changes;
}

void appendLines(std::string& out, char mark, const Lines& lines, size_t begin, size_t end) {
  for (size_t i = begin; i < end; ++i) {
    (out += mark) += lines[i];
    if (!lines[i].ends_with('\n')) out += "\n\\ No newline at end of file\n";
  }
}

}  // namespace

std::string unifiedDiff(const std::string& path, std::string_view oldText,
                        std::string_view newText) {
  if (oldText == newText) return "";
  const Lines before = linesOf(oldText);
  const Lines after = linesOf(newText);
  const std::vector<Change> changes = changesBetween(before, after);
  std::string out = fmt::format("--- {0}\n+++ {0}\n", path);
  for (auto first = changes.begin(); first != changes.end();) {
    auto last = first;
    while (last + 1 != changes.end() && last[1].oldBegin - last->oldEnd <= 2 * kContextLines)
      ++last;
    const size_t lead = std::min(first->oldBegin, kContextLines);
    const size_t trail = std::min(before.size() - last->oldEnd, kContextLines);
    out += fmt::format("@@ -{},{} +{},{} @@\n", first->oldBegin - lead + 1,
                       last->oldEnd - first->oldBegin + lead + trail, first->newBegin - lead + 1,
                       last->newEnd - first->newBegin + lead + trail);
    size_t shown = first->oldBegin - lead;
    for (; first <= last; ++first) {
      appendLines(out, ' ', before, shown, first->oldBegin);
      appendLines(out, '-', before, first->oldBegin, shown = first->oldEnd);
      appendLines(out, '+', after, first->newBegin, first->newEnd);
    }
    appendLines(out, ' ', before, shown, shown + trail);
  }
  return out;
}

void replaceFile(const std::string& path, std::string_view text) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const bool exists = fs::exists(target);
  if (exists && !fs::is_regular_file(target))
    fail("cannot replace {}: it is not a regular file", path);
  const fs::path staged = target.parent_path() / fmt::format(".hqlc-{}.tmp", getpid());
  FileSystem& files = FileSystem::local();
  try {
    files.remove(staged);
    files.write(staged, 0, text);
    if (exists) fs::permissions(staged, fs::status(target).permissions());
    files.sync(staged);
    fs::rename(staged, target);
  } catch (const std::exception&) {
    files.remove(staged);
    throw;
  }
}

}  // namespace hqlc::cli
