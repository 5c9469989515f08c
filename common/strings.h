#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Helpers for names and settings. Case means ASCII case.
namespace hqlc {

std::string toLower(std::string_view text);
std::string toUpper(std::string_view text);
bool equalsIgnoreCase(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
/// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// The whole text as a decimal integer.
std::optional<int64_t> toInteger(std::string_view text);
size_t editDistance(std::string_view a, std::string_view b);
/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> closestMatch(std::string_view name,
                                        const std::vector<std::string>& candidates);

}  // namespace hqlc
