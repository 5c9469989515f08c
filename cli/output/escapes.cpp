#include "cli/output/escapes.h"

#include <fmt/format.h>

#include "common/values/text.h"
#include "common/values/utf8.h"
#include "frontend/lexer/scan.h"

namespace hqlc::cli {
namespace {

char32_t readValidCharacter(std::string_view text, size_t& at) {
  const char32_t character = readCharacter(text, at);
  return (character >= 0xD800 && character < 0xE000) || character > 0x10FFFF ? 0xFFFD : character;
}

/// C0 and C1 controls, Unicode's line separators, and what turns the direction of writing.
bool isControl(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

void appendVisibleCharacter(std::string& out, char32_t character) {
  if (!isControl(character)) return appendCharacter(out, character);
  switch (character) {
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default: out += fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
  }
}

bool isMarkup(char32_t character) {
  constexpr std::u32string_view kMarkup = U"\\`*_[]<>|&~$";
  return kMarkup.find(character) != std::u32string_view::npos;
}

/// An underscore between two letters or digits starts no emphasis, so names stay readable.
bool isUnderscoreInWord(std::string_view text, size_t at) {
  const auto isAlphanumeric = [](char c) { return syntax::isLetter(c) || syntax::isDigit(c); };
  return text[at] == '_' && at > 0 && isAlphanumeric(text[at - 1]) &&
         isAlphanumeric(syntax::charAt(text, at + 1));
}

bool looksLikeFormula(std::string_view text) {
  if (text.substr(0, 1).find_first_of("=@\t\r") == 0) return true;
  const bool isSigned = text.starts_with('+') || text.starts_with('-');
  return isSigned && text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

}  // namespace

void appendVisible(std::string& out, std::string_view text) {
  for (size_t at = 0; at < text.size();) appendVisibleCharacter(out, readValidCharacter(text, at));
}

void appendMarkdown(std::string& out, std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const bool isExempt = isUnderscoreInWord(text, at);
    const char32_t character = readValidCharacter(text, at);
    if (character == '\n') {
      out += "<br>";
    } else {
      if (isMarkup(character) && !isExempt) out += '\\';
      appendVisibleCharacter(out, character);
    }
  }
}

void appendCsv(std::string& out, std::string_view text) {
  // Some spreadsheets cut at semicolons or tabs. Quotes also tell the empty string from NULL.
  const bool isQuoted = text.empty() || text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (isQuoted) out += '"';
  if (looksLikeFormula(text)) out += '\'';
  for (const char byte : text) out.append(byte == '"' ? 2 : 1, byte);
  if (isQuoted) out += '"';
}

void appendJsonText(std::string& out, std::string_view text) {
  if (isAscii(text)) return appendJsonString(out, text);
  std::string valid;
  for (size_t at = 0; at < text.size();) appendCharacter(valid, readValidCharacter(text, at));
  appendJsonString(out, valid);
}

}  // namespace hqlc::cli
