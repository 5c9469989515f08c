#pragma once

#include <map>

#include "lint-rules/engine/selection.h"

namespace hqlc::lint {

/// The `-- noqa` and `-- noqa: rule, rule` comments of a file. One after code covers its line; one
/// on a line of its own covers the next line. If a statement starts or ends on the covered line,
/// the whole statement is covered.
class Suppressions {
 public:
  explicit Suppressions(const SourceFile& file);
  /// Only those that could cover a finding in this statement.
  explicit Suppressions(Span statement);

  bool covers(const Diagnostic& finding, Span statement);
  /// Reports each named rule that ran and was never covered, and each name that is no rule.
  void reportUnused(const RuleSelection& rules, Diagnostics& findings) const;

 private:
  struct Entry {
    /// A rule's name; empty for a bare `-- noqa`.
    Span name;
    /// What to delete if it is not needed.
    Span removable;
    bool used = false;
  };

  void readLine(const SourceFile& file, uint32_t line);

  std::multimap<uint32_t, Entry> byCoveredLine_;
};

}  // namespace hqlc::lint
