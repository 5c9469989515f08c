#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hqlc::syntax {

/// The value of a string literal, given with its quotes.
std::string unescapeString(std::string_view literal);

/// The value of `_charset 'text'` or `_charset 0x41`; nothing if the charset or bytes are wrong.
std::optional<std::string> decodeCharsetLiteral(std::string_view charset, std::string_view literal);

}  // namespace hqlc::syntax
