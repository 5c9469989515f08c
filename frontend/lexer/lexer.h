#pragma once

#include "frontend/lexer/token.h"

namespace hqlc::syntax {

/// Throws Error for a character that starts no token, and for nesting beyond the limit.
TokenizedText tokenize(std::string_view text, const SourceMap& map, bool tolerant);

/// Settles the tokens whose kind depends on their neighbours, so the grammar need not look ahead.
void resolveByContext(TokenizedText& source);

/// Throws Error if `text` has bytes in [begin, end) that are not UTF-8.
void requireUtf8(std::string_view text, const SourceMap& map, size_t begin, size_t end);

/// Throws Error, with a fix, if `text` has full-width punctuation outside strings and comments.
void refuseFullWidth(std::string_view text, const SourceMap& map, bool tolerant);

Diagnostic syntaxError(Span span, std::string message);
[[noreturn]] void refuse(Span span, std::string message, std::string help = {});

}  // namespace hqlc::syntax
