#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/lint/baseline.h"
#include "cli/lint/file_changes.h"
#include "cli/lint/project_options.h"
#include "cli/lint/rule_reference.h"
#include "cli/terminal.h"
#include "common/strings.h"
#include "driver/lint/find_scripts.h"
#include "driver/lint/lint_project.h"
#include "lint-rules/engine/fixes.h"

namespace hqlc::cli {
namespace {

/// A fix may uncover another fault, and of two that touch only one is applied at a time.
constexpr int kMaxFixPasses = 50;

void appendNames(const Arguments& arguments, std::string_view option,
                 std::vector<std::string>& names) {
  for (const std::string& list : arguments.all(option)) {
    for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  }
}

ProjectConfig lintedProjectOf(const Arguments& arguments) {
  ProjectConfig project = projectOf(arguments);
  LintConfig& config = project.lint;
  if (arguments.has("--select")) config.select = config.extendSelect = config.ignore = {};
  appendNames(arguments, "--select", config.select);
  appendNames(arguments, "--extend-select", config.extendSelect);
  appendNames(arguments, "--ignore", config.ignore);
  if (const auto severity = arguments.value("--fail-on"))
    config.failOn = lint::severityNamed(*severity).value();
  config.baseline = arguments.value("--baseline").value_or(config.baseline);
  return project;
}

/// Lints the same project again and again, as fixes change its files.
class LintRun {
 public:
  LintRun(const Arguments& arguments, const ProjectConfig& project,
          const std::vector<Script>& scripts)
      : options_(lintOptionsOf(arguments, project)),
        schema_(findSchemaScripts(project, scripts)),
        baseline_(arguments.has("--write-baseline") ? "" : project.lint.baseline) {}

  LintedFiles check(const std::vector<Script>& scripts) {
    for (Script& file : schema_) {
      const auto isSame = [&](const Script& each) { return each->path() == file->path(); };
      if (const auto same = std::find_if(scripts.begin(), scripts.end(), isSame);
          same != scripts.end())
        file = *same;
    }
    const lint::SourceFiles files = filesOf(scripts);
    std::vector<Diagnostics> findings =
        lint::Linter(options_, files, filesOf(schema_)).lintAll(files);
    LintedFiles linted;
    for (size_t i = 0; i < scripts.size(); ++i)
      linted.push_back({scripts[i], std::move(findings[i])});
    if (!baseline_.empty()) applyBaseline(baseline_, linted);
    return linted;
  }

  /// The files once nothing is left to fix, with the findings that remain.
  LintedFiles fix(std::vector<Script> scripts, Safety allowed) {
    for (int pass = 1;; ++pass) {
      LintedFiles linted = check(scripts);
      bool changed = false;
      for (size_t i = 0; i < scripts.size() && pass < kMaxFixPasses; ++i) {
        std::optional<std::string> text =
            lint::applyFixes(*scripts[i], linted[i].findings, allowed);
        if (text) scripts[i] = makeScript(scripts[i]->path(), std::move(*text));
        changed |= text.has_value();
      }
      if (!changed) return linted;
    }
  }

 private:
  lint::Options options_;
  std::vector<Script> schema_;
  std::string baseline_;
};

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t countFindings(const LintedFiles& files, const std::function<bool(const Diagnostic&)>& test) {
  size_t count = 0;
  for (const LintedFile& file : files)
    count += std::count_if(file.findings.begin(), file.findings.end(), test);
  return count;
}

std::string summaryOf(const LintedFiles& files) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const size_t count =
        countFindings(files, [&](const Diagnostic& each) { return each.severity == severity; });
    if (count > 0) counts.push_back(counted(count, lint::nameOf(severity)));
  }
  const size_t fixable = countFindings(
      files, [](const Diagnostic& each) { return each.fix && each.fix->safety == Safety::Safe; });
  return fmt::format("Checked {}: {}.{}\n", counted(files.size(), "file"),
                     counts.empty() ? "no findings" : join(counts, ", "),
                     fixable > 0 ? fmt::format(" --fix would fix {}.", fixable) : "");
}

int showDiff(const std::vector<Script>& before, const LintedFiles& after) {
  std::string diff;
  for (size_t i = 0; i < before.size(); ++i)
    diff += unifiedDiff(before[i]->path(), before[i]->text(), after[i].script->text());
  writeOutput(diff);
  return diff.empty() ? 0 : 1;
}

void saveFixes(const std::vector<Script>& before, const LintedFiles& after) {
  for (size_t i = 0; i < before.size(); ++i) {
    const std::string& path = before[i]->path();
    if (before[i]->text() == after[i].script->text()) continue;
    if (readTextFile(path) != before[i]->text()) fail("{} changed while it was being fixed", path);
    replaceFile(path, after[i].script->text());
    writeError(fmt::format("Fixed {}\n", path));
  }
}

int saveBaseline(const LintedFiles& files, const std::string& path) {
  if (path.empty()) fail("name the baseline's file with --baseline, or in hqlc.yaml");
  replaceFile(path, baselineText(files, path));
  const size_t count = countFindings(files, [](const Diagnostic&) { return true; });
  writeError(fmt::format("Accepted {} in {}\n", counted(count, "finding"), path));
  return 0;
}

int runLint(const Arguments& arguments) {
  if (arguments.has("--list-rules") || arguments.has("--explain")) {
    writeOutput(arguments.has("--explain") ? explainRules(*arguments.value("--explain"))
                                           : listRules());
    return 0;
  }
  const ProjectConfig project = lintedProjectOf(arguments);
  const std::vector<std::string>& paths = project.lint.paths;
  const bool fixes = arguments.has("--fix") || arguments.has("--diff");
  const bool filters = arguments.has("--fix") && std::count(paths.begin(), paths.end(), "-") > 0;
  if (arguments.has("--unsafe-fixes") && !fixes) fail("--unsafe-fixes goes with --fix or --diff");
  if (filters && paths.size() > 1) fail("--fix takes standard input or files, not both");

  const std::vector<Script> scripts = findScripts(paths, project);
  LintRun run(arguments, project, scripts);
  const Safety allowed = arguments.has("--unsafe-fixes") ? Safety::Unsafe : Safety::Safe;
  const LintedFiles files = fixes ? run.fix(scripts, allowed) : run.check(scripts);
  if (arguments.has("--diff")) return showDiff(scripts, files);
  filters ? writeOutput(files[0].script->text()) : saveFixes(scripts, files);
  if (arguments.has("--write-baseline")) return saveBaseline(files, project.lint.baseline);

  const std::string format = arguments.value("--format").value_or("text");
  (filters ? writeError : writeOutput)(
      renderReport(files, format, usesColor(filters ? STDERR_FILENO : STDOUT_FILENO)));
  if (format == "text") writeError(summaryOf(files));
  const auto fails = [&](const Diagnostic& each) { return each.severity >= project.lint.failOn; };
  return countFindings(files, fails) > 0 ? 1 : 0;
}

}  // namespace

Command lintCommand() {
  return {.summary = "Find what would fail, lose data, give wrong rows or waste a scan",
          .options = withProjectOptions({
              {"--format", "FORMAT", "Default: text", false, reportFormats()},
              {"--select", "RULES", "Run only these rules and groups, separated by commas", true},
              {"--extend-select", "RULES", "Run these too, such as upgrades", true},
              {"--ignore", "RULES", "Do not run these", true},
              {"--fail-on",
               "SEVERITY",
               "Exit with 1 only from this severity up",
               false,
               {"note", "warning", "error"}},
              {"--fix", "", "Apply the safe fixes"},
              {"--diff", "", "Show what --fix would change, and change nothing"},
              {"--unsafe-fixes", "", "Include the fixes that change results or guess"},
              {"--baseline", "FILE", "Leave out the findings that this file accepts"},
              {"--write-baseline", "", "Accept all current findings in the baseline"},
              {"--list-rules", "", "List the rules"},
              {"--explain", "RULE", "Say why a rule exists, with examples"},
          }),
          .examples =
              "  hqlc lint .\n"
              "  hqlc lint --fix jobs/daily.hql\n"
              "  hqlc lint --schema ddl --format sarif jobs > lint.sarif\n"
              "  hqlc lint --explain not-in-nullable",
          .run = runLint};
}

}  // namespace hqlc::cli
