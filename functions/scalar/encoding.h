#pragma once

#include <string>
#include <string_view>

namespace hqlc::functions {

/// Two digits for each byte, taken from the sixteen given.
inline void appendHex(std::string& out, std::string_view bytes, std::string_view digits) {
  size_t at = out.size();
  out.resize(at + 2 * bytes.size());
  for (const char byte : bytes) {
    out[at++] = digits[byte >> 4 & 15];
    out[at++] = digits[byte & 15];
  }
}

inline constexpr std::string_view kUpperHex = "0123456789ABCDEF";
inline constexpr std::string_view kLowerHex = "0123456789abcdef";

/// The value of a digit in any base up to 36; more than that for any other character.
constexpr int digitValue(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  const int letter = (digit | 0x20) - 'a';
  return letter >= 0 && letter < 26 ? letter + 10 : 99;
}

}  // namespace hqlc::functions
