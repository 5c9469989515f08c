#include <algorithm>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// A run of one letter outside quotes.
struct PatternField {
  char letter;
  size_t begin;
  size_t size;
};

std::vector<PatternField> fieldsOfPattern(std::string_view pattern) {
  std::vector<PatternField> fields;
  bool isQuoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    isQuoted ^= c == '\'';
    if (isQuoted || (!syntax::isLetter(c) && c != '%')) continue;
    at > 0 && pattern[at - 1] == c ? void(++fields.back().size) : fields.push_back({c, at, 1});
  }
  return fields;
}

struct PatternFault {
  std::string problem;
  /// The letter that was meant, or 0.
  char meant = 0;
};

/// `letters` has one for each field.
std::optional<PatternFault> faultOfField(std::string_view letters, size_t index) {
  constexpr std::string_view kHours = "HhkK";
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  const auto isAt = [&](size_t at, std::string_view any) {
    return at < letters.size() && any.find(letters[at]) != std::string_view::npos;
  };
  const char letter = letters[index];
  if (letter == 'Y' && !has('w'))
    return {{"'Y' is the year of the week, which is wrong around New Year", 'y'}};
  if (letter == 'D' && has('M')) return {{"'D' is the day of the year, not of the month", 'd'}};
  if (letter == 'M' && isAt(index - 1, kHours)) return {{"'M' is the month, not minutes", 'm'}};
  if (letter == 'h' && !has('a'))
    return {{"'h' counts only to 12, and nothing says AM or PM", 'H'}};
  if (letter == 'm' && letters.find_first_of(kHours) > index &&
      (isAt(index - 1, "yYdD") || isAt(index + 1, "yYdD")))
    return {{"'m' is minutes, not the month", 'M'}};
  if (!isAt(index, "GyYMLwWDdFEuaHkKhmsSzZX"))
    return {
        {fmt::format("'{}' is not a letter of a date pattern; put text in single quotes", letter)}};
  return std::nullopt;
}

void checkDatePattern(const std::string& pattern, Span span, Context& lint) {
  const std::vector<PatternField> fields = fieldsOfPattern(pattern);
  std::string letters;
  for (const PatternField& field : fields) letters += field.letter;
  const auto isHour24 = [&](const PatternField& field) {
    return equalsIgnoreCase(pattern.substr(field.begin, 4), "HH24");
  };
  if (letters.find('%') != std::string::npos ||
      std::any_of(fields.begin(), fields.end(), isHour24)) {
    lint.report(span, "this is another database's kind of pattern")
        .withHelp("Hive's are like 'yyyy-MM-dd HH:mm:ss'");
    return;
  }
  std::string problem;
  std::string meant = pattern;
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<PatternFault> fault = faultOfField(letters, i);
    if (!fault) continue;
    if (problem.empty()) problem = fault->problem;
    if (fault->meant != 0)
      meant.replace(fields[i].begin, fields[i].size, fields[i].size, letters[i] = fault->meant);
  }
  if (problem.empty()) return;
  Diagnostic& finding = lint.report(span, "{}", problem);
  if (meant != pattern && isPlainLiteral(span))
    finding.withFix(Safety::Unsafe, "write " + stringLiteral(meant),
                    {{span, stringLiteral(meant)}});
}

void checkDateFormatPattern(Context& lint) {
  for (const Expr* call : lint.calls) {
    if (call->arguments.size() != 2 ||
        !isAnyOf(functionOf(*call),
                 {"date_format", "from_unixtime", "unix_timestamp", "to_unix_timestamp"}))
      continue;
    if (const auto pattern = lint.constantText(*call->arguments[1]))
      checkDatePattern(*pattern, call->arguments[1]->span, lint);
  }
}

}  // namespace

extern const Rule kDateFormatPattern{
    .name = "date-format-pattern",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "A date pattern uses a letter that does not mean what it seems to.",
    .why =
        "Patterns are Java's. `Y` is the year of the week, which is wrong around New Year; `D` is "
        "the day of the year; `m` is minutes and `M` months; `h` counts to 12.",
    .bad = "SELECT date_format(current_date, 'YYYY-mm-dd');",
    .good = "SELECT date_format(current_date, 'yyyy-MM-dd');",
    .fix = "Unsafe fix: corrects the letters.",
    .check = checkDateFormatPattern,
};

}  // namespace hqlc::lint
