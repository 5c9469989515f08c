#include "lint-rules/engine/noqa.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/strings.h"
#include "frontend/lexer/scan.h"

namespace hqlc::lint {
namespace {

/// Where the line's comment starts, or its size. A quote that the line does not close is the
/// shell's, or belongs to a string of several lines.
size_t commentStart(std::string_view line) {
  size_t at = 0;
  while (at < line.size() && !line.substr(at).starts_with("--")) {
    const size_t end = syntax::isQuote(line[at]) ? syntax::endOfQuoted(line, at, false) : at + 1;
    at = end == syntax::kUnclosed ? at + 1 : end;
  }
  return at;
}

uint32_t nextLineOfCode(const SourceFile& file, uint32_t line) {
  while (line < file.lineCount()) {
    const std::string_view text = trim(file.line(++line));
    if (!text.empty() && !text.starts_with("--")) break;
  }
  return line;
}

}  // namespace

Suppressions::Suppressions(const SourceFile& file) {
  if (file.text().find("noqa") == std::string_view::npos) return;
  for (uint32_t line = 1; line <= file.lineCount(); ++line) readLine(file, line);
}

Suppressions::Suppressions(Span statement) {
  const SourceFile& file = *statement.file;
  uint32_t line = file.position(statement.begin).line;
  while (line > 1 && trim(file.line(line - 1)).starts_with("--")) --line;
  for (const uint32_t last = file.position(statement.end).line; line <= last; ++line)
    readLine(file, line);
}

void Suppressions::readLine(const SourceFile& file, uint32_t line) {
  const std::string_view text = file.line(line);
  const size_t comment = commentStart(text);
  const size_t word = syntax::endOfSpace(text, std::min(comment + 2, text.size()));
  size_t at = syntax::endOfWord(text, word);
  if (text.substr(word, at - word) != "noqa") return;
  const auto spanOf = [&](size_t begin, size_t end) {
    const uint32_t start = file.lineStart(line);
    return Span{&file, static_cast<uint32_t>(start + begin), static_cast<uint32_t>(start + end)};
  };
  const size_t codeEnd = text.substr(0, comment).find_last_not_of(" \t") + 1;
  const uint32_t covered = codeEnd > 0 ? line : nextLineOfCode(file, line);
  if (syntax::charAt(text, at) != ':') {
    byCoveredLine_.emplace(covered, Entry{});
    return;
  }
  for (char before = ':'; syntax::charAt(text, at) == before; before = ',') {
    const size_t separator = at;
    const size_t begin = at = syntax::endOfSpace(text, at + 1);
    while (syntax::isWordCharacter(syntax::charAt(text, at)) || syntax::charAt(text, at) == '-')
      ++at;
    if (at == begin) return;
    Span removable = spanOf(separator, at);
    if (before == ':')
      removable = syntax::charAt(text, at) == ',' ? spanOf(separator + 1, at + 1)
                                                  : spanOf(codeEnd, text.size());
    byCoveredLine_.emplace(covered, Entry{spanOf(begin, at), removable});
  }
}

bool Suppressions::covers(const Diagnostic& finding, Span statement) {
  if (byCoveredLine_.empty()) return false;
  bool isCovered = false;
  for (const uint32_t offset : {finding.span.begin, statement.begin, statement.end}) {
    auto [at, end] = byCoveredLine_.equal_range(statement.file->position(offset).line);
    for (; at != end; ++at) {
      Entry& entry = at->second;
      if (!entry.name || entry.name.text() == finding.rule) isCovered = entry.used = true;
    }
  }
  return isCovered;
}

void Suppressions::reportUnused(const RuleSelection& rules, Diagnostics& findings) const {
  const Rule& self = *findRule("unused-noqa");
  if (!rules.contains(self.name)) return;
  for (const auto& [line, entry] : byCoveredLine_) {
    const std::string_view name = entry.name.text();
    const bool isRule = findRule(name) != nullptr;
    // Other linters read these comments too, and their codes are like LT05.
    const bool isOurs = isRule ? rules.contains(name) : name.find('-') != std::string_view::npos;
    if (entry.used || !isOurs) continue;
    Diagnostic& finding = findings.emplace_back(
        Diagnostic{.severity = rules.severityOf(self.name).value_or(self.severity),
                   .rule = std::string(self.name),
                   .span = entry.name,
                   .message = isRule ? fmt::format("'{}' finds nothing here", name)
                                     : fmt::format("no rule is named '{}'", name)});
    if (isRule) finding.withFix(Safety::Unsafe, "remove it", {{entry.removable, ""}});
  }
}

}  // namespace hqlc::lint
