#include "lint-rules/engine/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/strings.h"

namespace hqlc::lint {
namespace {

constexpr std::string_view kSeverityNames[] = {"note", "warning", "error"};

std::set<const Rule*> rulesInList(const std::vector<std::string>& names) {
  std::set<const Rule*> rules;
  for (const std::string& name : names) {
    for (const Rule* rule : rulesNamed(name)) rules.insert(rule);
  }
  return rules;
}

}  // namespace

std::vector<const Rule*> rulesNamed(std::string_view name) {
  std::vector<const Rule*> rules;
  std::vector<std::string> names;
  for (const RuleGroup& group : ruleGroups()) {
    names.emplace_back(group.name);
    for (const Rule* rule : group.rules) {
      if (name == "all" || name == group.name || name == rule->name) rules.push_back(rule);
      names.emplace_back(rule->name);
    }
  }
  if (!rules.empty()) return rules;
  const std::optional<std::string> nearest = closestMatch(name, names);
  fail("no rule named '{}'; {}", name,
       nearest ? fmt::format("did you mean '{}'?", *nearest) : "see hqlc lint --list-rules");
}

RuleSelection::RuleSelection(const Choices& choices) {
  const std::set<const Rule*> selected = rulesInList(choices.select);
  const std::set<const Rule*> added = rulesInList(choices.extendSelect);
  const std::set<const Rule*> ignored = rulesInList(choices.ignore);
  for (const RuleGroup& group : ruleGroups()) {
    for (const Rule* rule : group.rules) {
      const bool isOn = selected.empty() ? group.onByDefault : selected.contains(rule);
      if ((isOn || added.contains(rule)) && !ignored.contains(rule)) rules_.push_back(rule);
    }
  }
  for (const auto& [name, severity] : choices.severities) {
    // What is said of one rule wins over what is said of its group.
    if (findRule(name) != nullptr) severities_[name] = severity;
    for (const Rule* rule : rulesNamed(name)) severities_.emplace(rule->name, severity);
  }
}

void RuleSelection::keepThoseForRuns() {
  std::erase_if(rules_, [](const Rule* rule) { return !rule->duringRun; });
}

bool RuleSelection::contains(std::string_view rule) const {
  return std::any_of(rules_.begin(), rules_.end(),
                     [&](const Rule* each) { return each->name == rule; });
}

std::optional<Severity> RuleSelection::severityOf(std::string_view rule) const {
  const auto found = severities_.find(rule);
  return found != severities_.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view nameOf(Severity severity) { return kSeverityNames[static_cast<size_t>(severity)]; }

std::optional<Severity> severityNamed(std::string_view name) {
  const auto* found = std::find(std::begin(kSeverityNames), std::end(kSeverityNames), name);
  if (found == std::end(kSeverityNames)) return std::nullopt;
  return static_cast<Severity>(found - kSeverityNames);
}

}  // namespace hqlc::lint
