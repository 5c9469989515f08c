#include "lint-rules/engine/linter.h"

#include <algorithm>
#include <tuple>

#include "analyzer/binder/binder.h"
#include "frontend/parser.h"
#include "lint-rules/context.h"
#include "lint-rules/engine/noqa.h"
#include "lint-rules/engine/project_catalog.h"
#include "lint-rules/engine/scripts.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

void sortAndDropRepeats(Diagnostics& findings) {
  const auto key = [](const Diagnostic& each) {
    return std::tie(each.span.begin, each.span.end, each.rule);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Diagnostic& a, const Diagnostic& b) { return key(a) < key(b); });
  const auto isRepeat = [&](const Diagnostic& a, const Diagnostic& b) { return key(a) == key(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), isRepeat), findings.end());
}

/// Whether the fix would do what it says in the user's file. It was made for the text that Hive
/// sees, after the shell and after variables.
bool survivesSubstitution(const Fix& fix, const StatementText& text, bool isInShell) {
  for (const Edit& edit : fix.edits) {
    if (!edit.span) return false;
    if (isInShell && edit.replacement.find_first_of("`\"'\\") != std::string::npos) return false;
    for (const VariableReference& reference : text.references) {
      const bool touches =
          edit.span.begin <= reference.span.end && reference.span.begin <= edit.span.end;
      const bool erases = edit.span.contains(reference.span);
      if (reference.resolved && (fix.safety == Safety::Safe ? touches : erases)) return false;
    }
  }
  return true;
}

/// Lints the statements of one session with Hive.
class ScriptLinter {
 public:
  ScriptLinter(const HiveCall& script, const Options& options, const ProjectCatalog& project,
               const Catalog& others)
      : options_(options),
        constants_(options.makeEvaluator()),
        locations_(&project.locations()),
        facts_{&locations_, options.allVariablesDeclared, script.isInShell},
        state_(initialState(script, options, others)),
        hasUnseenPart_(script.hasInitFile) {}

  const ScriptState& state() const { return state_; }

  Diagnostics lint(const StatementText& text, const StatementHook& hook) {
    Diagnostics findings;
    ast::StatementPtr statement = parseStatement(text, findings);
    if (!statement) statement = std::make_unique<ast::Statement>(text.span, ast::OpaqueStatement{});
    BoundStatement bound = analyzeTolerantly(*statement, state_, *constants_, findings);
    bound.failed = hasErrors(findings);
    bindSkippedQuery(bound, findings);
    const bool readsMissingTable =
        std::any_of(findings.begin(), findings.end(), [&](const Diagnostic& each) {
          return each.rule == "unknown-table" && !mayBeAnswered(each);
        });
    std::erase_if(findings, [&](Diagnostic& each) { return !adopt(each, text); });

    Context({bound, &text, state_, *constants_, options_.rules, facts_}, findings).runRules();
    for (Diagnostic& finding : findings) {
      if (finding.fix && !survivesSubstitution(*finding.fix, text, facts_.isInShell))
        finding.fix.reset();
    }
    if (hook) hook(*text.span.file, bound, state_);
    movePast(bound, text, readsMissingTable);
    return findings;
  }

 private:
  /// A fault in a CREATE must not hide those in its query.
  void bindSkippedQuery(BoundStatement& bound, Diagnostics& findings) {
    const ast::Query* query = definingQueryOf(*bound.syntax);
    if (query == nullptr || !writtenQueriesOf(bound).empty()) return;
    try {
      bound.node = BoundDdl{.query = bindQuery(*query, {state_.catalog, state_.session, *constants_,
                                                        bound.columns, findings, true})};
    } catch (const Error& error) {
      findings.push_back(error.diagnostic);
    }
  }

  /// Makes a mistake that the parser or binder found a finding. False if it is not to be reported.
  bool adopt(Diagnostic& mistake, const StatementText& text) const {
    const Rule* rule = findRule(mistake.rule.empty() ? "invalid-query" : mistake.rule);
    if (rule == nullptr) rule = findRule("invalid-query");
    if (!options_.rules.contains(rule->name) && !rule->fallback.empty())
      rule = findRule(rule->fallback);
    mistake.rule = rule->name;
    mistake.severity = std::min(mistake.severity, rule->severity);
    if (mistake.span.file != text.span.file) mistake.span = text.span;
    return options_.rules.contains(rule->name) && !mayBeAnswered(mistake);
  }

  /// Whether a statement that was in error, or that lint cannot see, may have prepared the way.
  bool mayBeAnswered(const Diagnostic& mistake) const {
    if (hasUnseenPart_ &&
        isAnyOf(mistake.rule, {"unknown-table", "unknown-function", "dynamic-partition-strict"}))
      return true;
    if (mistake.rule != "unknown-table") return false;
    const std::vector<std::string> name = roughTokens(mistake.span.text(), 3);
    return !name.empty() && doubtfulNames_.contains(name.back());
  }

  void movePast(const BoundStatement& bound, const StatementText& text, bool readsMissingTable) {
    advance(bound, state_);
    const ast::Statement& statement = *bound.syntax;
    const auto* create = statement.as<ast::CreateTable>();
    if (bound.failed) {
      // What is made from a table that cannot exist cannot exist either.
      if (!readsMissingTable) doubtfulNames_.insert(roughlyCreatedName(text.text));
    } else if (statement.as<ast::OpaqueStatement>() || statement.as<ast::SourceCommand>() ||
               statement.as<ast::Import>() || (create && create->name.opaque())) {
      hasUnseenPart_ = true;
    }
    const auto* ddl = bound.failed ? nullptr : bound.as<BoundDdl>();
    for (size_t i = 0; ddl != nullptr && i < ddl->changes.size(); ++i) {
      if (const auto* put = std::get_if<PutTable>(&ddl->changes[i]))
        locations_.add(put->table, state_.catalog);
      if (const auto* drop = std::get_if<DropTable>(&ddl->changes[i]))
        doubtfulNames_.erase(drop->table->name);
    }
  }

  const Options& options_;
  const std::unique_ptr<ConstantEvaluator> constants_;
  TableLocations locations_;
  ScriptFacts facts_;
  ScriptState state_;
  bool hasUnseenPart_;
  std::set<std::string> doubtfulNames_;
};

}  // namespace

Linter::Linter(Options options, const SourceFiles& files, const SourceFiles& schema)
    : options_(std::move(options)),
      project_(std::make_unique<const ProjectCatalog>(options_, files, schema)) {}

Linter::~Linter() = default;

Diagnostics Linter::lint(const SourceFile& file, const StatementHook& hook) const {
  const std::unique_ptr<Catalog> others = project_->seenFrom(file.path());
  Suppressions suppressions(file);
  Diagnostics findings;
  for (const HiveCall& script : scriptsIn(file)) {
    ScriptLinter linter(script, options_, *project_, *others);
    forEachStatement(script, linter.state(), [&](const StatementText& text) {
      for (Diagnostic& finding : linter.lint(text, hook)) {
        if (!suppressions.covers(finding, text.span)) findings.push_back(std::move(finding));
      }
    });
  }
  suppressions.reportUnused(options_.rules, findings);
  sortAndDropRepeats(findings);
  return findings;
}

std::vector<Diagnostics> Linter::lintAll(const SourceFiles& files,
                                         const StatementHook& hook) const {
  std::vector<Diagnostics> findings(files.size());
  options_.forEach(files.size(),
                   [&](size_t index) { findings[index] = lint(*files[index], hook); });
  return findings;
}

std::function<void(const BoundStatement&, const ScriptState&, Diagnostics&)> makeRunInspector(
    RuleSelection rules, std::unique_ptr<ConstantEvaluator> constants) {
  rules.keepThoseForRuns();
  return [rules = std::move(rules), constants = std::shared_ptr(std::move(constants))](
             const BoundStatement& statement, const ScriptState& state, Diagnostics& diagnostics) {
    ScriptFacts facts;
    Diagnostics findings;
    Context({statement, nullptr, state, *constants, rules, facts}, findings).runRules();
    const Span span = statement.syntax->span;
    if (findings.empty() || !span) return;
    sortAndDropRepeats(findings);
    Suppressions suppressions(span);
    for (Diagnostic& finding : findings) {
      // The statement does run, so nothing here is an error.
      finding.severity = std::min(finding.severity, Severity::Warning);
      if (!suppressions.covers(finding, span)) diagnostics.push_back(std::move(finding));
    }
  };
}

}  // namespace hqlc::lint
