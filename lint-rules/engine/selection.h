#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lint-rules/rule.h"

namespace hqlc::lint {

/// Which rules run, and how severe their findings are.
class RuleSelection {
 public:
  /// Each list holds names of rules and of groups, or "all".
  struct Choices {
    /// Empty for the rules that are on by default.
    std::vector<std::string> select;
    std::vector<std::string> extendSelect;
    std::vector<std::string> ignore;
    std::map<std::string, Severity, std::less<>> severities;
  };

  /// Throws Error for a name that it does not know.
  explicit RuleSelection(const Choices& choices = {});
  void keepThoseForRuns();

  const std::vector<const Rule*>& rules() const { return rules_; }
  bool contains(std::string_view rule) const;
  /// Only where the user has chosen one.
  std::optional<Severity> severityOf(std::string_view rule) const;

 private:
  std::vector<const Rule*> rules_;
  std::map<std::string, Severity, std::less<>> severities_;
};

/// The rule of that name, or those of that group. Throws Error if there are none.
std::vector<const Rule*> rulesNamed(std::string_view name);

std::string_view nameOf(Severity severity);
std::optional<Severity> severityNamed(std::string_view name);

}  // namespace hqlc::lint
