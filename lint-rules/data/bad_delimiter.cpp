#include <algorithm>
#include <set>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

bool isOneByte(std::string_view delimiter) {
  const std::optional<int64_t> code = toInteger(delimiter);
  return code ? *code >= INT8_MIN && *code <= INT8_MAX
              : delimiter.size() == 1 && syntax::isAscii(delimiter[0]);
}

void reportLongDelimiter(const ast::Text& delimiter, Context& lint) {
  const std::string& value = delimiter.value;
  Diagnostic& finding = lint.report(
      delimiter.span, "this delimiter is {} bytes, and Hive uses exactly one", value.size());
  finding.withHelp("use one ASCII character, or MultiDelimitSerDe for more");
  const std::string_view escape = std::string_view(value).substr(std::min<size_t>(1, value.size()));
  if ((value.starts_with('/') || value.starts_with('\\')) &&
      isAnyOf(escape, {"t", "001", "002", "003", "u0001"})) {
    const std::string meant = fmt::format("'\\{}'", escape);
    finding.withHelp("write " + meant)
        .withFix(Safety::Unsafe, finding.help, {{delimiter.span, meant}});
  }
}

void checkBadDelimiter(Context& lint) {
  for (const ast::RowFormat* format : lint.written.rowFormats) {
    std::set<char> taken;
    for (const ast::Text* each :
         {&format->fieldDelimiter, &format->itemDelimiter, &format->keyDelimiter}) {
      if (!*each || each->opaque) continue;
      if (!isOneByte(each->value)) {
        reportLongDelimiter(*each, lint);
      } else if (!taken.insert(delimiterByte(each->value)).second) {
        lint.report(each->span, "an earlier delimiter is the same character")
            .withHelp("give each level its own");
      }
    }
    const ast::Text& lines = format->lineDelimiter;
    if (lines && !lines.opaque && lines.value != "\n" && lines.value != "10" &&
        lint.ownFindings().empty())
      lint.report(lines.span, "lines can end only in '\\n'");
  }
}

}  // namespace

extern const Rule kBadDelimiter{
    .name = "bad-delimiter",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "ROW FORMAT DELIMITED has a delimiter that Hive cannot use.",
    .why =
        "Hive keeps only the first byte of a delimiter, cannot tell two equal ones apart, and ends "
        "lines only with a newline.",
    .bad =
        "CREATE TABLE pairs (a STRING, b STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '/t';",
    .good =
        "CREATE TABLE pairs (a STRING, b STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';",
    .fix = "Unsafe fix: corrects a mistyped escape.",
    .check = checkBadDelimiter,
};

}  // namespace hqlc::lint
