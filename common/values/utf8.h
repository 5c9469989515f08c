#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// Hive counts characters by their first bytes, so malformed text is never an error.
namespace hqlc {

constexpr bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

inline bool isAscii(std::string_view text) {
  const auto word = [&](size_t at) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + at, 8);
    return bytes;
  };
  uint64_t seen = 0;
  if (text.size() < 8) {
    for (const char byte : text) seen |= static_cast<uint8_t>(byte);
  } else {
    seen = word(text.size() - 8);
    for (size_t at = 0; at + 8 < text.size(); at += 8) seen |= word(at);
  }
  return (seen & 0x8080'8080'8080'8080) == 0;
}

inline size_t countCharacters(std::string_view text) {
  if (isAscii(text)) return text.size();
  size_t count = 0;
  for (const char byte : text) count += startsCharacter(byte) ? 1 : 0;
  return count;
}

/// Where the character after the one at `at` begins.
constexpr size_t nextCharacter(std::string_view text, size_t at) {
  for (++at; at < text.size() && !startsCharacter(text[at]);) ++at;
  return at;
}

/// The first `count` characters, or all there are.
inline std::string_view firstCharacters(std::string_view text, size_t count) {
  if (count >= text.size()) return text;
  if (isAscii(text.substr(0, count))) return text.substr(0, count);
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = nextCharacter(text, end);
  return text.substr(0, end);
}

/// Reads the character at `at` and moves past it. A malformed one is U+FFFD.
constexpr char32_t readCharacter(std::string_view text, size_t& at) {
  const auto first = static_cast<uint8_t>(text[at++]);
  if (first < 0x80) return first;
  if (first < 0xC2 || first > 0xF4) return 0xFFFD;
  const int following = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
  char32_t character = first & (0x3F >> following);
  for (int i = 0; i < following; ++i) {
    if (at == text.size() || startsCharacter(text[at])) return 0xFFFD;
    character = character << 6 | (text[at++] & 0x3F);
  }
  return character;
}

inline void appendCharacter(std::string& out, char32_t character) {
  if (character < 0x80) return out.push_back(static_cast<char>(character));
  const int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>(0xFF80 >> following | character >> (6 * following)));
  for (int i = following - 1; i >= 0; --i)
    out.push_back(static_cast<char>(0x80 | (character >> (6 * i) & 0x3F)));
}

/// Without the spaces at its end, as a CHAR is held.
constexpr std::string_view withoutPadding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace hqlc
