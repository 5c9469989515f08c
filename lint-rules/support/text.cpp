#include "lint-rules/support/text.h"

#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/lexer/scan.h"

namespace hqlc::lint {

std::string stringLiteral(std::string_view value) {
  std::string literal = "'";
  for (const char c : value) {
    if (c == '\t') {
      literal += "\\t";
    } else if (c >= 0 && c < ' ') {
      literal += fmt::format("\\{:03o}", c);
    } else {
      literal.append(c == '\\' || c == '\'' ? 1 : 0, '\\') += c;
    }
  }
  return literal + "'";
}

bool isPlainLiteral(Span span) {
  const std::string_view text = span.text();
  return !text.empty() && syntax::isQuote(text[0]) && !syntax::hasPlaceholder(text) &&
         syntax::endOfQuoted(text, 0, false) == text.size();
}

char delimiterByte(std::string_view delimiter) {
  const std::optional<int64_t> code = toInteger(delimiter);
  return code && *code == static_cast<int8_t>(*code) ? static_cast<char>(*code)
                                                     : syntax::charAt(delimiter, 0);
}

std::vector<std::string> roughTokens(std::string_view text, size_t limit) {
  std::vector<std::string> tokens;
  size_t at = 0;
  while (tokens.size() < limit && (at = syntax::endOfBlank(text, at, true)) < text.size()) {
    const bool isString = text[at] == '\'' || text[at] == '"';
    const size_t end = isString ? syntax::endOfQuoted(text, at, true)
                                : std::max(syntax::endOfWord(text, at), at + 1);
    if (text[at] != '`') tokens.push_back(toLower(text.substr(at, end - at)));
    at = std::min(end, text.size());
  }
  return tokens;
}

}  // namespace hqlc::lint
