#include <algorithm>
#include <set>

#include "frontend/script.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// Those of a statement that did not parse.
void addRoughCteNames(std::string_view text, std::set<std::string>& names) {
  const std::vector<std::string> tokens = roughTokens(text, text.size());
  const auto with = std::find(tokens.begin(), tokens.end(), "with");
  for (auto at = with; tokens.end() - at > 2; ++at) {
    if (at[1] == "as" && at[2] == "(") names.insert(*at);
  }
}

void checkMisplacedCte(Context& lint) {
  struct Names {
    std::set<std::string> ctes;
    /// Read as tables before any CTE had the name.
    std::set<std::string> tables;
  };
  auto& [ctes, tables] = lint.memory<Names>();
  for (const PlanNode* node : lint.nodes) {
    const auto* source = node->as<OpaqueSource>();
    if (source == nullptr) continue;
    const std::vector<std::string> name = roughTokens(node->span.text(), 2);
    if (name.size() != 1 || tables.contains(name[0])) continue;
    const auto isOwnCte = [&](const ast::Cte* cte) { return cte->name.lower == name[0]; };
    if (!ctes.contains(name[0])) {
      tables.insert(name[0]);
    } else if (std::none_of(lint.written.ctes.begin(), lint.written.ctes.end(), isOwnCte)) {
      lint.report(node->span, "'{}' was a CTE of an earlier statement, and ended with it", name[0])
          .withHelp("repeat the WITH clause here, or make a view or a temporary table");
    }
  }
  for (const ast::Cte* cte : lint.written.ctes) ctes.insert(cte->name.lower);
  if (lint.syntax.as<ast::OpaqueStatement>()) addRoughCteNames(lint.text->text, ctes);
}

}  // namespace

extern const Rule kMisplacedCte{
    .name = "misplaced-cte",
    .severity = Severity::Error,
    .summary =
        "WITH stands where Hive does not take it, or a CTE is read after its statement has ended.",
    .why =
        "WITH goes once, before SELECT, INSERT or FROM, or after the AS of a CREATE. Its names "
        "last for one statement.",
    .bad = "INSERT INTO customers WITH c AS (SELECT * FROM customers) SELECT * FROM c;",
    .good = "WITH c AS (SELECT * FROM customers) INSERT INTO customers SELECT * FROM c;",
    .fix = "Safe fix: moves the WITH, or adds the comma.",
    .fallback = "syntax",
    .check = checkMisplacedCte,
};

}  // namespace hqlc::lint
