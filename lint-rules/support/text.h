#pragma once

#include <string>
#include <vector>

#include "common/diagnostic.h"

namespace hqlc::lint {

inline Edit insertBefore(Span span, std::string text) {
  return {{span.file, span.begin, span.begin}, std::move(text)};
}
inline Edit insertAfter(Span span, std::string text) {
  return {{span.file, span.end, span.end}, std::move(text)};
}

/// A string literal with that value.
std::string stringLiteral(std::string_view value);
/// Whether the span is one whole string literal with no variable in it, so that a fix may rewrite
/// it.
bool isPlainLiteral(Span span);
/// The byte that Hive takes a delimiter for: a small number is its code, else the first counts.
char delimiterByte(std::string_view delimiter);
/// The first words and symbols of a text that may not parse, in lower case, without backticks.
std::vector<std::string> roughTokens(std::string_view text, size_t limit);

}  // namespace hqlc::lint
