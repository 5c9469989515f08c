#pragma once

#include <cstdint>
#include <string_view>

// Finds where strings, comments and templates end, for both the statement splitter and the lexer.
// A function named `endOf...` gives the offset after what starts at `at`, or `at` if none does.
namespace hqlc::syntax {

constexpr size_t kUnclosed = std::string_view::npos;

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool isWordCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_'; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool isQuote(char c) { return c == '\'' || c == '"' || c == '`'; }
constexpr bool isAscii(char c) { return (c & 0x80) == 0; }

/// NUL past the end.
constexpr char charAt(std::string_view text, size_t at) {
  return at < text.size() ? text[at] : '\0';
}

constexpr size_t endOfWord(std::string_view text, size_t at) {
  while (at < text.size() && isWordCharacter(text[at])) ++at;
  return at;
}

constexpr size_t endOfSpace(std::string_view text, size_t at) {
  while (at < text.size() && isSpace(text[at])) ++at;
  return at;
}

/// A string or a name in backticks; kUnclosed if it has no end.
size_t endOfQuoted(std::string_view text, size_t at, bool tolerant);
/// `-- ...` without its line break, or `/* ... */`, which may be kUnclosed. If `tolerant`, also
/// Jinja's `{# ... #}` and `{% ... %}`.
size_t endOfComment(std::string_view text, size_t at, bool tolerant);
/// White space, byte order marks and closed comments.
size_t endOfBlank(std::string_view text, size_t at, bool tolerant);
/// `${...}`, `$name` or `{{ ... }}`.
size_t endOfPlaceholder(std::string_view text, size_t at);
bool hasPlaceholder(std::string_view text);

struct CodePoint {
  char32_t value = 0;
  /// 0 if the bytes are not UTF-8.
  uint32_t length = 0;
};
CodePoint decodeAt(std::string_view text, size_t at);

}  // namespace hqlc::syntax
