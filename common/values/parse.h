#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include "common/values/datum.h"

// Reads values from text by Hive's rules. Each gives nothing where Hive gives NULL.
namespace hqlc {

inline bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

/// Java's String.trim, which takes every control character for a blank.
inline std::string_view javaTrim(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

/// A sign, digits, and a fraction that is dropped. Blanks are refused, as in a text table; CAST
/// trims them first.
inline std::optional<int64_t> parseBigInt(std::string_view text) {
  const char* next = text.data();
  const char* end = next + text.size();
  const bool negative = next != end && *next == '-';
  if (next != end && (negative || *next == '+')) ++next;
  if (next == end || text == ".") return std::nullopt;
  int64_t negated = 0;  // The negative range is the wider.
  // Eighteen digits cannot overflow.
  for (const char* safe = end - next > 18 ? next + 18 : end; next != safe && isDigit(*next); ++next)
    negated = negated * 10 - (*next - '0');
  for (; next != end && isDigit(*next); ++next) {
    if (__builtin_mul_overflow(negated, 10, &negated) ||
        __builtin_sub_overflow(negated, *next - '0', &negated)) {
      return std::nullopt;
    }
  }
  if (next != end && *next++ != '.') return std::nullopt;
  while (next != end && isDigit(*next)) ++next;
  if (next != end || (!negative && negated == INT64_MIN)) return std::nullopt;
  return negative ? negated : -negated;
}

/// The same for int8_t, int16_t and int32_t: nothing if the value does not fit.
template <typename T>
std::optional<T> parseInteger(std::string_view text) {
  const std::optional<int64_t> value = parseBigInt(text);
  if (!value || static_cast<T>(*value) != *value) return std::nullopt;
  return static_cast<T>(*value);
}

/// "true" or "false" in any case.
std::optional<bool> parseBoolean(std::string_view text);

/// As Java reads them: blanks around, an optional d or f after, "NaN" and "Infinity".
std::optional<double> parseDouble(std::string_view text);
std::optional<float> parseFloat(std::string_view text);

/// The unscaled value, rounded half up to `scale`; nothing if it needs more than `precision`
/// digits. Takes blanks around and an exponent.
std::optional<Int128> parseDecimal(std::string_view text, int precision, int scale);

/// Days since 1970, from y-m-d; a time after it is ignored. Like Hive 3.1 it is lenient, so the
/// 30th of February is a day in March.
std::optional<int32_t> parseDate(std::string_view text);

/// Nanoseconds since 1970, from "y-m-d h:m:s[.f]" or ISO's "y-m-dTh:m[:s[.f]]". A date alone is
/// refused, as in a text table; CAST tries `parseDate` next.
std::optional<Int128> parseTimestamp(std::string_view text);

/// Months, from "[-]y-m".
std::optional<int32_t> parseYearMonthInterval(std::string_view text);
/// Nanoseconds, from "[-]d h:m:s[.f]".
std::optional<Int128> parseDayTimeInterval(std::string_view text);

}  // namespace hqlc
