#pragma once

#include <fmt/format.h>

#include <any>
#include <map>

#include "analyzer/analyze.h"
#include "analyzer/lineage/plan_index.h"
#include "lint-rules/engine/selection.h"
#include "lint-rules/rule.h"
#include "lint-rules/support/syntax_index.h"

namespace hqlc {
struct StatementText;
}

namespace hqlc::lint {

class TableLocations;

/// What lasts from one statement of a script to the next, beside its ScriptState.
struct ScriptFacts {
  /// Null while a script runs.
  const TableLocations* locations = nullptr;
  /// The caller has declared every variable that the script is given.
  bool allVariablesDeclared = false;
  /// `${x}` may be the shell's variable.
  bool isInShell = false;
  std::map<const Rule*, std::any> memories;
};

/// All that a rule may ask about one statement. Under EXPLAIN, that is the statement explained.
/// One that does not parse is an OpaqueStatement; one in error has as much plan as could be bound.
class Context {
 public:
  struct Input {
    const BoundStatement& statement;
    /// Null while a script runs.
    const StatementText* text;
    const ScriptState& state;
    ConstantEvaluator& constants;
    const RuleSelection& rules;
    ScriptFacts& script;
  };

  /// `findings` comes with those of the parser and the binder.
  Context(const Input& input, Diagnostics& findings);
  void runRules();

  const BoundStatement& bound;
  const ast::Statement& syntax;
  /// With its EXPLAIN, if any.
  const ast::Statement& outermost;
  const StatementText* const text;
  const ScriptState& state;
  const Catalog& catalog;
  const Settings& settings;
  const ScriptFacts& script;
  /// False under EXPLAIN, and for a statement that Hive rejects.
  const bool takesEffect;

  const PlanIndex plan;
  const SyntaxIndex written;
  /// The nodes of the plan that are not in views, whose faults belong to their definitions.
  std::vector<const PlanNode*> nodes;
  /// The expressions of those nodes, the same with all their parts, and the calls among these.
  std::vector<const Expr*> roots;
  std::vector<const Expr*> exprs;
  std::vector<const Expr*> calls;

  const std::string& databaseOf(const ast::QualifiedName& name) const {
    return name.database ? name.database.lower : state.session.database;
  }
  /// Null unless its definition is known.
  TablePtr findTable(const ast::QualifiedName& name) const;
  const std::string& nameOf(ColumnId column) const { return bound.columns[column].name; }
  /// The folded value, before any cast that the binder added. Nothing for NULL, and for what
  /// depends on the clock.
  std::optional<Value> constant(const Expr& expr) const;
  std::optional<std::string> constantText(const Expr& expr) const;
  bool isEnabled(std::string_view rule) const { return rules_.contains(rule); }

  /// The reference is valid until the next report. Of two at one place, the first is kept.
  template <typename... Args>
  Diagnostic& report(Span span, fmt::format_string<Args...> format, Args&&... args) {
    return add(span, format.get(), fmt::make_format_args(args...));
  }
  /// What has been found in this statement under the running rule's name, for it to add to.
  std::vector<Diagnostic*> ownFindings();
  /// The running rule's own notes on the script so far.
  template <typename T>
  T& memory() {
    std::any& kept = memories_[rule_];
    return kept.has_value() ? *std::any_cast<T>(&kept) : kept.emplace<T>();
  }

 private:
  Diagnostic& add(Span span, fmt::string_view format, fmt::format_args args);
  void collect(const Expr& expr);

  ConstantEvaluator& constants_;
  const RuleSelection& rules_;
  std::map<const Rule*, std::any>& memories_;
  Diagnostics& findings_;
  const Rule* rule_ = nullptr;
};

}  // namespace hqlc::lint
