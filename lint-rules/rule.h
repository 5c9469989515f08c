#pragma once

#include <span>
#include <string_view>

#include "common/diagnostic.h"

namespace hqlc::lint {

class Context;

/// A check with its documentation. The examples may use the tables of `exampleSchema`.
struct Rule {
  std::string_view name;
  Severity severity = Severity::Warning;
  /// Cheap and sure enough to be shown before a statement runs.
  bool duringRun = false;
  /// What it reports, in one sentence.
  std::string_view summary;
  std::string_view why;
  std::string_view bad;
  std::string_view good;
  /// What its fix does, starting "Safe: " or "Unsafe: "; empty if it has none.
  std::string_view fix;
  /// A broader rule that takes over the parser's or binder's findings when this one is off.
  std::string_view fallback;
  /// Sees each statement before it takes effect. Null if parser and binder find everything.
  void (*check)(Context&) = nullptr;
};

struct RuleGroup {
  /// Stands for all its rules in a selection.
  std::string_view name;
  std::string_view title;
  std::span<const Rule* const> rules;
  bool onByDefault = true;
};

std::span<const RuleGroup> ruleGroups();
/// Null if there is none.
const Rule* findRule(std::string_view name);
std::string_view exampleSchema();

}  // namespace hqlc::lint
