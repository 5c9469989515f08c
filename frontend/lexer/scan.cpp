#include "frontend/lexer/scan.h"

#include <algorithm>

#include "common/values/utf8.h"

namespace hqlc::syntax {
namespace {

// Bounds the search for a closing mark, so that a text full of opening ones takes linear time.
constexpr size_t kLongestTemplate = 16384;

size_t endOfTemplate(std::string_view text, size_t at, std::string_view closing) {
  const size_t length = text.substr(at + 2, kLongestTemplate).find(closing);
  return length == std::string_view::npos ? at : at + 2 + length + closing.size();
}

size_t endOfBraces(std::string_view text, size_t at) {
  int depth = 0;
  for (size_t i = at + 1; i < std::min(text.size(), at + kLongestTemplate) && text[i] != '\n';
       ++i) {
    depth += (text[i] == '{') - (text[i] == '}');
    if (depth == 0) return i + 1;
  }
  return at;
}

/// Jinja may use the string's own quote, as in '{{ var('day') }}'.
size_t endOfTemplateInString(std::string_view text, size_t at, char quote) {
  const size_t end = endOfPlaceholder(text, at);
  const std::string_view inside = text.substr(at, end - at);
  const bool plausible = inside.find('\n') == std::string_view::npos &&
                         std::count(inside.begin(), inside.end(), quote) % 2 == 0 &&
                         endOfWord(text, endOfSpace(text, at + 2)) > endOfSpace(text, at + 2);
  return plausible ? end : at;
}

}  // namespace

size_t endOfQuoted(std::string_view text, size_t at, bool tolerant) {
  const char quote = text[at];
  for (size_t i = at + 1; i < text.size(); ++i) {
    const char c = text[i];
    if (c == quote) {
      if (quote != '`' || charAt(text, i + 1) != '`') return i + 1;
      ++i;
    } else if (c == '\\' && quote != '`') {
      ++i;
    } else if (c == '{' && tolerant) {
      i = std::max(i, endOfTemplateInString(text, i, quote) - 1);
    }
  }
  return kUnclosed;
}

size_t endOfComment(std::string_view text, size_t at, bool tolerant) {
  const char first = charAt(text, at);
  const char second = charAt(text, at + 1);
  if (first == '-' && second == '-') return std::min(text.find_first_of("\r\n", at), text.size());
  if (first == '/' && second == '*') {
    const size_t close = text.find("*/", at + 2);
    return close == std::string_view::npos ? kUnclosed : close + 2;
  }
  if (first == '{' && tolerant) {
    if (second == '#') return endOfTemplate(text, at, "#}");
    if (second == '%') return endOfTemplate(text, at, "%}");
  }
  return at;
}

size_t endOfBlank(std::string_view text, size_t at, bool tolerant) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  for (;;) {
    at = endOfSpace(text, at);
    const size_t end = text.substr(at).starts_with(kByteOrderMark)
                           ? at + kByteOrderMark.size()
                           : endOfComment(text, at, tolerant);
    if (end == at || end == kUnclosed) return at;
    at = end;
  }
}

size_t endOfPlaceholder(std::string_view text, size_t at) {
  const char first = charAt(text, at);
  const char second = charAt(text, at + 1);
  if (first == '{' && second == '{') return endOfTemplate(text, at, "}}");
  if (first != '$') return at;
  if (second == '{') return endOfBraces(text, at);
  return isLetter(second) || second == '_' ? endOfWord(text, at + 1) : at;
}

bool hasPlaceholder(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '$' && text[at] != '{') continue;
    if (endOfPlaceholder(text, at) != at || endOfComment(text, at, true) != at) return true;
  }
  return false;
}

CodePoint decodeAt(std::string_view text, size_t at) {
  size_t end = at;
  const char32_t value = readCharacter(text, end);
  // Malformed and overlong bytes do not come back the same.
  std::string encoded;
  appendCharacter(encoded, value);
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (encoded != text.substr(at, end - at) || value > 0x10FFFF || surrogate) return {};
  return {value, static_cast<uint32_t>(end - at)};
}

}  // namespace hqlc::syntax
