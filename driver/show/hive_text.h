#pragma once

#include <initializer_list>

#include "common/catalog/records.h"

// The ways in which Hive's listings write things.
namespace hqlc::hive_text {

/// Filled with spaces to 20 characters.
std::string padded(std::string_view text);
/// A line of padded cells. Further lines of the last cell go under it.
std::string row(std::initializer_list<std::string_view> cells);
/// As a Java string literal has it. Without `asciiOnly`, only control characters are escaped.
std::string javaEscaped(std::string_view text, bool asciiOnly);
/// As java.util.Date prints it.
std::string date(int64_t seconds);
/// `[a, b]`
std::string list(const std::vector<std::string>& items);
/// `{a=1, b=2}`
std::string map(const Properties& properties);
/// `[Order(col:a, order:1)]`
std::string sortOrder(const Storage& storage);
std::string skewedValues(const Storage& storage);
std::string_view orNull(std::string_view text);

/// Without the keys that are hqlc's own.
Properties visibleProperties(const Properties& properties);
/// As Hive gets them from the SerDe, some of which replace the comments.
std::vector<Column> listedColumns(const Storage& storage);

}  // namespace hqlc::hive_text
