#include "cli/lint/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "common/strings.h"
#include "common/values/utf8.h"

namespace hqlc::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader =
    "# hqlc lint baseline 1: file, rule and line of each accepted finding";
constexpr size_t kLongestLine = 200;

/// The rule and the line, with each run of white space as one space.
std::string identityOf(const Diagnostic& finding) {
  const SourceFile& file = *finding.span.file;
  const std::string_view line = trim(file.line(file.position(finding.span.begin).line));
  std::string text;
  for (size_t at = 0; at < line.size() && text.size() < kLongestLine;) {
    const char32_t character = std::max(readCharacter(line, at), U' ');
    if (character != ' ' || !text.ends_with(' ')) appendCharacter(text, character);
  }
  return finding.rule + '\t' + std::string(trim(text));
}

fs::path folderOf(const std::string& baseline) {
  return fs::absolute(baseline).lexically_normal().parent_path();
}

std::string nameIn(const fs::path& folder, const SourceFile& file) {
  std::string name = fs::absolute(file.path()).lexically_normal().lexically_relative(folder);
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
  return name;
}

std::multiset<std::string> readEntries(const std::string& path) {
  const Script file = readScript(path);
  if (file->line(1) != kHeader)
    fail("{} is not a baseline; hqlc lint --write-baseline makes one", path);
  std::multiset<std::string> entries;
  for (uint32_t line = 2; line <= file->lineCount(); ++line) {
    if (!file->line(line).empty()) entries.emplace(file->line(line));
  }
  return entries;
}

/// FNV-1a, since a fingerprint must be the same on every machine and in every release.
uint64_t stableHash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001b3;
  return hash;
}

}  // namespace

std::vector<std::string> fingerprintsOf(const LintedFile& file) {
  std::vector<std::string> fingerprints;
  std::map<uint64_t, int> seen;
  for (const Diagnostic& finding : file.findings) {
    const uint64_t hash = stableHash(file.script->path() + '\t' + identityOf(finding));
    fingerprints.push_back(fmt::format("{:016x}-{}", hash, ++seen[hash]));
  }
  return fingerprints;
}

std::string baselineText(const LintedFiles& files, const std::string& path) {
  const fs::path folder = folderOf(path);
  std::set<std::string> linted;
  for (const LintedFile& file : files) linted.insert(nameIn(folder, *file.script));
  std::multiset<std::string> entries;
  if (fs::exists(path) && !fs::is_empty(path)) entries = readEntries(path);
  std::erase_if(entries, [&](const std::string& entry) {
    const std::string name = entry.substr(0, entry.find('\t'));
    return linted.contains(name) || !fs::exists(folder / name);
  });
  for (const auto& [script, findings] : files) {
    const std::string name = nameIn(folder, *script);
    for (const Diagnostic& finding : findings) entries.insert(name + '\t' + identityOf(finding));
  }
  std::string text = std::string(kHeader) + '\n';
  for (const std::string& entry : entries) text += entry + '\n';
  return text;
}

void applyBaseline(const std::string& path, LintedFiles& files) {
  std::multiset<std::string> entries = readEntries(path);
  const fs::path folder = folderOf(path);
  for (LintedFile& file : files) {
    const std::string name = nameIn(folder, *file.script);
    std::erase_if(file.findings, [&](const Diagnostic& finding) {
      return !entries.extract(name + '\t' + identityOf(finding)).empty();
    });
  }
}

}  // namespace hqlc::cli
