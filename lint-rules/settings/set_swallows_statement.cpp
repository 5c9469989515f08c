#include <algorithm>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

bool startsStatement(std::string_view text) {
  const size_t end = syntax::endOfWord(text, 0);
  if (end < text.size() && !syntax::isSpace(text[end])) return false;
  const std::string word = toLower(text.substr(0, end));
  if (word == "from") {
    const std::vector<std::string> rest = roughTokens(text, SIZE_MAX);
    return std::any_of(rest.begin(), rest.end(),
                       [](const std::string& each) { return each == "select"; });
  }
  return end < text.size() &&
         isAnyOf(word, {"select",  "with",   "insert", "update", "delete", "merge",    "load",
                        "export",  "import", "create", "alter",  "drop",   "truncate", "msck",
                        "analyze", "use",    "set",    "reset",  "show",   "describe", "desc",
                        "explain", "add",    "dfs",    "source", "grant",  "revoke"});
}

void checkSetSwallowsStatement(Context& lint) {
  const auto* set = lint.syntax.as<ast::Set>();
  if (set == nullptr) return;
  const std::vector<std::string> first = roughTokens(set->value.value, 1);
  const bool holdsQuery = !first.empty() && isAnyOf(first[0], {"select", "with", "("});
  const Span span = holdsQuery ? set->key.span : lint.syntax.span;
  const std::string_view text = span.text();
  size_t codeEnd = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t next = syntax::endOfBlank(text, at, false);
    if (text.substr(at, next - at).find_first_of("\r\n") != std::string_view::npos &&
        startsStatement(text.substr(next))) {
      const Span own{span.file, span.begin, static_cast<uint32_t>(span.begin + codeEnd)};
      lint.report(own, "this SET lacks its ';', so the statement after it never runs")
          .withFix(Safety::Unsafe, "add the ';'", {insertAfter(own, ";")});
      return;
    }
    codeEnd = at = next + 1;
  }
}

}  // namespace

extern const Rule kSetSwallowsStatement{
    .name = "set-swallows-statement",
    .severity = Severity::Error,
    .summary = "A SET lacks its semicolon, so the next statement is part of its value.",
    .why = "That statement never runs, and Hive still reports success.",
    .bad =
        "SET mapreduce.job.queuename=nightly\n"
        "INSERT INTO clicks SELECT * FROM clicks;",
    .good =
        "SET mapreduce.job.queuename=nightly;\n"
        "INSERT INTO clicks SELECT * FROM clicks;",
    .fix = "Unsafe fix: adds the semicolon.",
    .check = checkSetSwallowsStatement,
};

}  // namespace hqlc::lint
