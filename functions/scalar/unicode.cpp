#include "functions/scalar/unicode.h"

#include <utf8proc.h>

#include "common/values/utf8.h"

namespace hqlc::functions {
namespace {

void appendShiftingAscii(std::string& out, std::string_view text, char first) {
  const size_t start = out.size();
  out.append(text);
  char* bytes = out.data() + start;
  for (size_t i = 0; i < text.size(); ++i)
    bytes[i] ^= static_cast<uint8_t>(bytes[i] - first) < 26 ? 0x20 : 0;
}

bool isCased(char32_t character) { return classOf(character) <= CharacterClass::Lower; }

}  // namespace

CharacterClass classOf(char32_t character) {
  if ((character >= '\t' && character <= '\r') || (character >= 0x1C && character <= ' '))
    return CharacterClass::Space;
  if (character < 0x80) {
    return character - 'a' < 26   ? CharacterClass::Lower
           : character - 'A' < 26 ? CharacterClass::Upper
           : character - '0' < 10 ? CharacterClass::Digit
                                  : CharacterClass::Other;
  }
  if (character == U'\u00A0' || character == U'\u2007' || character == U'\u202F')
    return CharacterClass::Other;
  switch (utf8proc_category(static_cast<int32_t>(character))) {
    case UTF8PROC_CATEGORY_LU: return CharacterClass::Upper;
    case UTF8PROC_CATEGORY_LL: return CharacterClass::Lower;
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO: return CharacterClass::OtherLetter;
    case UTF8PROC_CATEGORY_ND: return CharacterClass::Digit;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME: return CharacterClass::Mark;
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return CharacterClass::Space;
    default: return CharacterClass::Other;
  }
}

char32_t toTitleCase(char32_t character) {
  return character == U'ß' ? character : utf8proc_totitle(static_cast<int32_t>(character));
}

char32_t toLowerCase(char32_t character) {
  if (character < 0x80) return character - 'A' < 26 ? character | 0x20 : character;
  return utf8proc_tolower(static_cast<int32_t>(character));
}

void appendUpperCase(std::string& out, std::string_view text) {
  if (isAscii(text)) return appendShiftingAscii(out, text, 'a');
  for (size_t at = 0; at < text.size();) {
    const char32_t character = readCharacter(text, at);
    // A few letters, such as ß and the ligatures, become several, which case folding spells out.
    int32_t parts[4] = {static_cast<int32_t>(character)};
    const auto count =
        classOf(character) != CharacterClass::Lower
            ? 1
            : utf8proc_decompose_char(parts[0], parts, 4, UTF8PROC_CASEFOLD, nullptr);
    for (int i = 0; i < count; ++i) appendCharacter(out, utf8proc_toupper(parts[i]));
  }
}

void appendLowerCase(std::string& out, std::string_view text) {
  if (isAscii(text)) return appendShiftingAscii(out, text, 'A');
  char32_t previous = ' ';
  for (size_t at = 0; at < text.size();) {
    const char32_t character = readCharacter(text, at);
    size_t ahead = at;
    const bool isFinalSigma = character == U'Σ' && isCased(previous) &&
                              (at == text.size() || !isCased(readCharacter(text, ahead)));
    appendCharacter(out, isFinalSigma ? U'ς' : toLowerCase(character));
    if (character == U'İ') appendCharacter(out, U'\u0307');
    previous = character;
  }
}

}  // namespace hqlc::functions
