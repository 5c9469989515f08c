#pragma once

#include <string>
#include <string_view>
#include <vector>

// Words are matched in any case.
namespace hqlc {

/// Whether Hive 3.1 takes the word as a name only in backticks.
bool isReserved(std::string_view word);
/// Whether Hive 3 reserves the word and Hive 2.3 does not. hqlc takes these as names.
bool isReservedSinceHive3(std::string_view word);
/// Every keyword, reserved or not, in upper case and sorted.
std::vector<std::string> allKeywords();
/// The name as a script must write it: in backticks if it is reserved or not a plain word.
std::string quoteIfNeeded(std::string_view name);

}  // namespace hqlc
