#include "cli/lint/reports.h"

#include <fmt/format.h>

#include "cli/lint/baseline.h"
#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/text.h"
#include "common/values/utf8.h"
#include "lint-rules/engine/selection.h"

namespace hqlc::cli {
namespace {

struct Place {
  SourceFile::Position start;
  SourceFile::Position end;

  explicit Place(Span span)
      : start(span.file->position(span.begin)), end(span.file->position(span.end)) {}
};

/// Valid UTF-8, with each character that `escape` has a text for replaced.
std::string escaped(std::string_view text, std::string_view (*escape)(char32_t)) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const char32_t character = readCharacter(text, at);
    const std::string_view replacement = escape(character);
    replacement.empty() ? appendCharacter(result, character) : void(result += replacement);
  }
  return result;
}

std::string json(std::string_view text) {
  std::string result;
  appendJsonString(result, escaped(text, [](char32_t) { return std::string_view(); }));
  return result;
}

std::string jsonArray(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n  " + join(items, ",\n  ") + "\n]";
}

std::string withHelp(const Diagnostic& finding) {
  const std::string& help =
      finding.help.empty() && finding.fix ? finding.fix->description : finding.help;
  return help.empty() ? finding.message : finding.message + "\nhelp: " + help;
}

/// One text for each finding, which comes with its fingerprint.
std::vector<std::string> renderEach(const LintedFiles& files,
                                    std::string (*render)(const Diagnostic&, const std::string&)) {
  std::vector<std::string> items;
  for (const LintedFile& file : files) {
    const std::vector<std::string> prints = fingerprintsOf(file);
    for (size_t i = 0; i < prints.size(); ++i) items.push_back(render(file.findings[i], prints[i]));
  }
  return items;
}

std::string textReport(const LintedFiles& files, bool color) {
  std::string text;
  for (const LintedFile& file : files) {
    for (const Diagnostic& finding : file.findings) text += renderDiagnostic(finding, color) + '\n';
  }
  return text;
}

std::string jsonPlace(Span span) {
  const Place place(span);
  return fmt::format(R"("line": {}, "column": {}, "endLine": {}, "endColumn": {})",
                     place.start.line, place.start.column, place.end.line, place.end.column);
}

std::string jsonFinding(const Diagnostic& finding, const std::string&) {
  std::string text =
      fmt::format(R"({{"file": {}, {}, "rule": "{}", "severity": "{}", "message": {})",
                  json(finding.span.file->path()), jsonPlace(finding.span), finding.rule,
                  lint::nameOf(finding.severity), json(finding.message));
  if (!finding.help.empty()) text += R"(, "help": )" + json(finding.help);
  if (finding.fix) {
    std::vector<std::string> edits;
    for (const Edit& edit : finding.fix->edits)
      edits.push_back(
          fmt::format(R"({{{}, "text": {}}})", jsonPlace(edit.span), json(edit.replacement)));
    text += fmt::format(R"(, "fix": {{"description": {}, "safe": {}, "edits": [{}]}})",
                        json(finding.fix->description), finding.fix->safety == Safety::Safe,
                        join(edits, ", "));
  }
  return text + '}';
}

std::string sarifArtifact(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char c : path) {
    const bool isPlain = (c < 0x80 && std::isalnum(c) != 0) ||
                         std::string_view("/-._~").find(static_cast<char>(c)) != std::string::npos;
    uri += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return fmt::format(R"("artifactLocation": {{"uri": "{}"}})", uri);
}

std::string sarifRegion(Span span) {
  const Place place(span);
  return fmt::format(R"({{"startLine": {}, "startColumn": {}, "endLine": {}, "endColumn": {}}})",
                     place.start.line, place.start.column, place.end.line, place.end.column);
}

/// In a SARIF message, braces hold arguments and brackets hold links.
std::string sarifMessage(std::string_view text) {
  const auto escape = [](char32_t c) -> std::string_view {
    return c == '{' ? "{{" : c == '}' ? "}}" : c == '[' ? "\\[" : c == ']' ? "\\]" : "";
  };
  return fmt::format(R"({{"text": {}}})", json(escaped(text, escape)));
}

std::string sarifResult(const Diagnostic& finding, const std::string& fingerprint) {
  const std::string artifact = sarifArtifact(finding.span.file->path());
  std::string text = fmt::format(
      R"({{"ruleId": "{}", "level": "{}", "message": {}, "partialFingerprints": {{"hqlc/v1": "{}"}}, )"
      R"("locations": [{{"physicalLocation": {{{}, "region": {}}}}}])",
      finding.rule, lint::nameOf(finding.severity), sarifMessage(withHelp(finding)), fingerprint,
      artifact, sarifRegion(finding.span));
  if (finding.fix) {
    std::vector<std::string> edits;
    for (const Edit& edit : finding.fix->edits) {
      edits.push_back(fmt::format(R"({{"deletedRegion": {}, "insertedContent": {{"text": {}}}}})",
                                  sarifRegion(edit.span), json(edit.replacement)));
    }
    text += fmt::format(
        R"(, "fixes": [{{"description": {}, "artifactChanges": [{{{}, "replacements": [{}]}}]}}])",
        sarifMessage(finding.fix->description), artifact, join(edits, ", "));
  }
  return text + '}';
}

std::string sarifReport(const LintedFiles& files, bool) {
  std::vector<std::string> rules;
  for (const lint::Rule* rule : lint::rulesNamed("all")) {
    rules.push_back(fmt::format(
        R"({{"id": "{0}", "shortDescription": {1}, "fullDescription": {2}, "help": {2}, )"
        R"("defaultConfiguration": {{"level": "{3}"}}}})",
        rule->name, sarifMessage(rule->summary), sarifMessage(rule->why),
        lint::nameOf(rule->severity)));
  }
  return fmt::format(
      R"({{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{{)"
      R"("tool": {{"driver": {{"name": "hqlc", "rules": {}}}}}, "columnKind": "unicodeCodePoints", )"
      R"("results": {}}}]}})"
      "\n",
      jsonArray(rules), jsonArray(renderEach(files, sarifResult)));
}

std::string_view escapeGithubData(char32_t c) {
  return c == '%' ? "%25" : c == '\r' ? "%0D" : c == '\n' ? "%0A" : "";
}

std::string githubAnnotation(const Diagnostic& finding, const std::string&) {
  const auto escapeProperty = [](char32_t c) -> std::string_view {
    return c == ':' ? "%3A" : c == ',' ? "%2C" : escapeGithubData(c);
  };
  const auto [start, end] = Place(finding.span);
  const std::string columns =
      start.line == end.line ? fmt::format(",col={},endColumn={}", start.column, end.column) : "";
  return fmt::format("::{} file={},line={},endLine={}{},title={}::{}\n",
                     finding.severity == Severity::Note ? "notice" : lint::nameOf(finding.severity),
                     escaped(finding.span.file->path(), escapeProperty), start.line, end.line,
                     columns, finding.rule, escaped(withHelp(finding), escapeGithubData));
}

std::string gitlabIssue(const Diagnostic& finding, const std::string& fingerprint) {
  constexpr std::string_view kSeverities[] = {"info", "minor", "major"};
  return fmt::format(
      R"({{"description": {}, "check_name": "{}", "fingerprint": "{}", "severity": "{}", )"
      R"("location": {{"path": {}, "lines": {{"begin": {}}}}}}})",
      json(finding.message), finding.rule, fingerprint,
      kSeverities[static_cast<size_t>(finding.severity)], json(finding.span.file->path()),
      Place(finding.span).start.line);
}

std::string xml(std::string_view text) {
  return escaped(text, [](char32_t c) -> std::string_view {
    switch (c) {
      case '&': return "&amp;";
      case '<': return "&lt;";
      case '>': return "&gt;";
      case '"': return "&quot;";
      case '\n': return "&#10;";
      default: return (c < ' ' && c != '\t') || c == 0xFFFE || c == 0xFFFF ? "\uFFFD" : "";
    }
  });
}

/// A clean file is a test that passed, and each finding is one that failed.
std::string junitReport(const LintedFiles& files, bool) {
  std::string cases;
  size_t failures = 0;
  size_t passes = 0;
  for (const auto& [script, findings] : files) {
    const std::string path = xml(script->path());
    if (findings.empty())
      cases += fmt::format("    <testcase classname=\"{}\" name=\"lint\"/>\n", path);
    passes += findings.empty() ? 1 : 0;
    failures += findings.size();
    for (const Diagnostic& finding : findings) {
      const SourceFile::Position at = Place(finding.span).start;
      cases += fmt::format(
          "    <testcase classname=\"{0}\" name=\"{1} at {2}:{3}\" file=\"{0}\" line=\"{2}\">\n"
          "      <failure type=\"{4}\" message=\"{5}\">{6}</failure>\n    </testcase>\n",
          path, finding.rule, at.line, at.column, lint::nameOf(finding.severity),
          xml(finding.message), xml(renderDiagnostic(finding, false)));
    }
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"hqlc lint\" tests=\"{}\" failures=\"{}\">\n{}  "
      "</testsuite>\n</testsuites>\n",
      passes + failures, failures, cases);
}

constexpr std::pair<std::string_view, std::string (*)(const LintedFiles&, bool)> kFormats[] = {
    {"text", textReport},
    {"json", [](const LintedFiles& files,
                bool) { return jsonArray(renderEach(files, jsonFinding)) + '\n'; }},
    {"sarif", sarifReport},
    {"github",
     [](const LintedFiles& files, bool) { return join(renderEach(files, githubAnnotation), ""); }},
    {"gitlab", [](const LintedFiles& files,
                  bool) { return jsonArray(renderEach(files, gitlabIssue)) + '\n'; }},
    {"junit", junitReport},
};

}  // namespace

std::vector<std::string> reportFormats() {
  std::vector<std::string> names;
  for (const auto& [name, render] : kFormats) names.emplace_back(name);
  return names;
}

std::string renderReport(const LintedFiles& files, std::string_view format, bool color) {
  for (const auto& [name, render] : kFormats) {
    if (name == format) return render(files, color);
  }
  fail("no format named '{}'", format);
}

}  // namespace hqlc::cli
