#pragma once

#include <string>

#include "common/values/value.h"

// Values as text, the way Hive writes and reads them.
namespace hqlc {

/// As the hive CLI prints a value that is not NULL: Java's floating-point digits, DECIMAL padded to
/// its scale, CHAR to its length, BINARY as its bytes, nested values as JSON.
void appendText(std::string& out, const Type& type, const Datum& datum);
/// The same, with "NULL" for NULL.
std::string toText(const Value& value);

void appendInteger(std::string& out, int64_t value);
/// With zeros before it, up to `width` digits.
void appendPadded(std::string& out, uint64_t value, int width);
/// With every digit of the scale.
void appendDecimal(std::string& out, Int128 unscaled, int scale);
void appendDouble(std::string& out, double value);
void appendDate(std::string& out, int32_t days);
/// In quotes, with JSON's escapes.
void appendJsonString(std::string& out, std::string_view text);

/// As a text table reads a primitive value, and a partition value: NULL if it does not parse or
/// fit. A result longer than 12 bytes points into `text`.
Datum parseText(const Type& type, std::string_view text);

}  // namespace hqlc
