#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What Java's Character class says about a character.
namespace hqlc::functions {

enum class CharacterClass : uint8_t { Upper, Lower, OtherLetter, Digit, Mark, Space, Other };

CharacterClass classOf(char32_t character);
char32_t toTitleCase(char32_t character);
char32_t toLowerCase(char32_t character);
void appendUpperCase(std::string& out, std::string_view text);
void appendLowerCase(std::string& out, std::string_view text);

}  // namespace hqlc::functions
