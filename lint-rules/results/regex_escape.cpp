#include <algorithm>

#include "common/values/java_regex.h"
#include "frontend/lexer/scan.h"
#include "frontend/lexer/string_literal.h"
#include "frontend/script.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

constexpr std::string_view kBareMetacharacters = ".|*+?^$";

/// The string literals that hold a backslash, as Hive reads them after the shell and after
/// variables, by their offset in the file and their value.
using EscapedLiterals = std::map<std::pair<uint32_t, std::string>, std::string_view>;

EscapedLiterals escapedLiteralsOf(const StatementText& statement) {
  EscapedLiterals literals;
  const std::string_view text = statement.text;
  if (text.find('\\') == std::string_view::npos) return literals;
  for (size_t at = 0, end = 0; at < text.size(); at = std::max(end, at + 1)) {
    end = syntax::isQuote(text[at]) ? syntax::endOfQuoted(text, at, true)
                                    : syntax::endOfComment(text, at, true);
    if (end == syntax::kUnclosed) break;
    const std::string_view literal = text.substr(at, end - at);
    if (syntax::isQuote(text[at]) && text[at] != '`' &&
        literal.find('\\') != std::string_view::npos)
      literals[{statement.map.span(at, end).begin, syntax::unescapeString(literal)}] = literal;
  }
  return literals;
}

/// The literal with each backslash doubled that the pattern needs and does not get.
std::string withSwallowedBackslashes(std::string_view literal) {
  std::string fixed;
  bool inBrackets = false;
  bool isEscaped = false;
  for (size_t at = 0; at < literal.size(); ++at) {
    const bool hasBackslash = literal[at] == '\\';
    const char c = literal[at += hasBackslash ? 1 : 0];
    const bool isClass = std::string_view("dDsSwW").find(c) != std::string_view::npos;
    const bool isSpecial =
        !inBrackets && std::string_view(".|*+?^$()[]{}").find(c) != std::string_view::npos;
    const bool isSwallowed = hasBackslash && !isEscaped && (isClass || isSpecial);
    fixed.append(isSwallowed ? 2 : hasBackslash ? 1 : 0, '\\') += c;
    if (!hasBackslash && !isEscaped && (c == '[' || c == ']')) inBrackets = c == '[';
    isEscaped = c == '\\' && !isEscaped;
  }
  return fixed;
}

bool isMeantLiterally(const Expr& call, const std::string& pattern, const Context& lint) {
  const std::string_view name = functionOf(call);
  if (pattern.empty()) return false;
  if (name == "split" || name == "str_to_map")
    return pattern.find_first_not_of(kBareMetacharacters) == std::string::npos;
  if (name != "regexp_replace" || call.arguments.size() < 3) return false;
  return pattern.find_first_not_of('|') == std::string::npos ||
         (pattern == "." && lint.constantText(*call.arguments[2]) != "*");
}

void checkRegexArgument(const Expr& call, const Expr& argument, const EscapedLiterals& literals,
                        Context& lint) {
  const std::optional<std::string> pattern = lint.constantText(argument);
  if (!pattern) return;
  const auto report = [&](std::string_view problem, const std::string& meant) {
    Diagnostic& finding = lint.report(argument.span, "{}", problem).withHelp("write " + meant);
    if (isPlainLiteral(argument.span))
      finding.withFix(Safety::Unsafe, finding.help, {{argument.span, meant}});
  };
  const auto found = literals.lower_bound({argument.span.begin, *pattern});
  const bool isEscaped = found != literals.end() && found->first.first < argument.span.end &&
                         found->first.second == *pattern;
  const std::string_view literal = isEscaped ? found->second : "";
  if (const std::string fixed = withSwallowedBackslashes(literal); fixed != literal)
    return report(
        "the string takes this backslash for itself, so the regular expression does not get it",
        fixed);
  if (isMeantLiterally(call, *pattern, lint)) {
    std::string escaped;
    for (const char c : *pattern) (escaped += '\\') += c;
    return report(
        fmt::format("this is a regular expression, in which '{}' is not plain text", *pattern),
        stringLiteral(escaped));
  }
  try {
    const JavaRegex compiled(*pattern);
  } catch (const Error& error) {
    lint.report(argument.span, "{}", error.what());
  }
}

void checkRegexEscape(Context& lint) {
  const EscapedLiterals literals = escapedLiteralsOf(*lint.text);
  for (const Expr* call : lint.calls) {
    const std::string_view name = functionOf(*call);
    const size_t last = name == "str_to_map"                                                    ? 2
                        : isAnyOf(name, {"split", "regexp_replace", "regexp_extract", "rlike"}) ? 1
                                                                                                : 0;
    for (size_t i = 1; i <= last && i < call->arguments.size(); ++i)
      checkRegexArgument(*call, *call->arguments[i], literals, lint);
  }
}

}  // namespace

extern const Rule kRegexEscape{
    .name = "regex-escape",
    .severity = Severity::Warning,
    .summary = "A regular expression lacks a backslash, or does not compile.",
    .why =
        "The string literal takes one backslash for itself, so `'\\d'` matches the letter d. The "
        "separator of `split` is a regular expression too, in which `|` and `.` match everywhere.",
    .bad = "SELECT split(url, '.') FROM clicks;",
    .good = "SELECT split(url, '\\\\.') FROM clicks;",
    .fix = "Unsafe fix: adds the backslashes.",
    .check = checkRegexEscape,
};

}  // namespace hqlc::lint
