#include "cli/lint/rule_reference.h"

#include <fmt/format.h>

#include "lint-rules/engine/selection.h"

namespace hqlc::cli {
namespace {

std::string entryOf(const lint::Rule& rule) {
  const bool isOn = lint::RuleSelection().contains(rule.name);
  return fmt::format(
      "### {}\n\n{}\n\n{}\n\nSeverity: "
      "{}{}.{}{}{}\n\nBad:\n\n```sql\n{}\n```\n\nGood:\n\n```sql\n{}\n```\n",
      rule.name, rule.summary, rule.why, lint::nameOf(rule.severity),
      isOn ? "" : ", but off by default", rule.duringRun ? " Also shown when a script runs." : "",
      rule.fix.empty() ? "" : " ", rule.fix, rule.bad, rule.good);
}

std::string wholeReference() {
  std::string text = fmt::format(
      "# Lint rules\n\nThis page is the output of `hqlc lint --explain all`; edit the rules in "
      "`lint-rules/`. [lint.md](lint.md) says how to choose rules and apply fixes. The examples "
      "use "
      "these tables:\n\n```sql\n{}\n```\n",
      lint::exampleSchema());
  for (const lint::RuleGroup& group : lint::ruleGroups()) {
    text += fmt::format("\n## {} (`{}`)\n", group.title, group.name);
    for (const lint::Rule* rule : group.rules) text += '\n' + entryOf(*rule);
  }
  return text;
}

}  // namespace

std::string listRules() {
  std::string text;
  for (const lint::RuleGroup& group : lint::ruleGroups()) {
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", group.name, group.title);
    for (const lint::Rule* rule : group.rules) {
      text += fmt::format("  {:<31}{:<9}{}\n", rule->name,
                          group.onByDefault ? lint::nameOf(rule->severity) : "off", rule->summary);
    }
  }
  return text;
}

std::string explainRules(std::string_view name) {
  if (name == "all") return wholeReference();
  std::string text;
  for (const lint::Rule* rule : lint::rulesNamed(name))
    text += (text.empty() ? "" : "\n") + entryOf(*rule);
  return text;
}

}  // namespace hqlc::cli
