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

/// As a text table reads a primitive value, and a partition value: NULL if it does not parse or
/// fit. A result longer than 12 bytes points into `text`.
Datum parseText(const Type& type, std::string_view text);

}  // namespace hqlc
