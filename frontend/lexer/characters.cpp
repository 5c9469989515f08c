// Bytes and characters that cannot stand in a script.
#include <fmt/format.h>

#include "frontend/lexer/lexer.h"
#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

/// What was meant by a character that a CJK keyboard or a word processor typed.
std::optional<std::string> asciiFor(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) return std::string(1, static_cast<char>(c - 0xFF01 + '!'));
  switch (c) {
    case 0x00A0:
    case 0x3000: return " ";
    case 0x200B: return "";
    case 0x3001: return ",";
    case 0x3002: return ".";
    case 0x2018:
    case 0x2019: return "'";
    case 0x201C:
    case 0x201D: return "\"";
    default: return std::nullopt;
  }
}

std::string describe(char32_t c, std::string_view written, std::string_view ascii) {
  const auto number = static_cast<uint32_t>(c);
  if (ascii.empty())
    return fmt::format("an invisible character (U+{:04X}) stands in the code", number);
  if (ascii == " ")
    return fmt::format("U+{:04X} looks like a space, but Hive does not take it as one", number);
  return fmt::format("{} (U+{:04X}) stands where Hive needs {}", written, number, ascii);
}

}  // namespace

Diagnostic syntaxError(Span span, std::string message) {
  return {.phase = Phase::Parse, .rule = "syntax", .span = span, .message = std::move(message)};
}

void refuse(Span span, std::string message, std::string help) {
  throw Error(syntaxError(span, std::move(message)).withHelp(std::move(help)));
}

void requireUtf8(std::string_view text, const SourceMap& map, size_t begin, size_t end) {
  for (size_t at = begin; at < end;) {
    const size_t length = isAscii(text[at]) ? 1 : decodeAt(text, at).length;
    if (length == 0) {
      const bool utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
      refuse(map.span(at, at + 1),
             utf16 ? "the script is in UTF-16, not UTF-8"
                   : fmt::format("the byte 0x{:02X} is not UTF-8", static_cast<uint8_t>(text[at])),
             "save the script as UTF-8");
    }
    at += length;
  }
}

void refuseFullWidth(std::string_view text, const SourceMap& map, bool tolerant) {
  std::string message;
  std::vector<Edit> edits;
  char openQuote = 0;  // Punctuation between curly quotes is data, and stays.
  for (size_t at = 0; at < text.size();) {
    if (openQuote == 0) {
      const size_t end =
          isQuote(text[at]) ? endOfQuoted(text, at, tolerant) : endOfComment(text, at, tolerant);
      if (end != at) {
        at = end;
        continue;
      }
    } else if (text[at] == openQuote) {
      openQuote = 0;
    }
    const CodePoint c = decodeAt(text, at);
    const std::optional<std::string> ascii = asciiFor(c.value);
    const char meant = ascii ? charAt(*ascii, 0) : '\0';
    if (ascii && (openQuote == 0 || meant == openQuote)) {
      if (edits.empty()) message = describe(c.value, text.substr(at, c.length), *ascii);
      edits.push_back({map.span(at, at + c.length), *ascii});
      if (isQuote(meant)) openQuote = openQuote == 0 ? meant : '\0';
    }
    at += std::max(c.length, 1U);
  }
  if (edits.empty()) return;
  Diagnostic error = syntaxError(edits.front().span, std::move(message));
  error.rule = "fullwidth-punctuation";
  error.withFix(Safety::Safe, "use ASCII characters", std::move(edits));
  throw Error(std::move(error));
}

}  // namespace hqlc::syntax
