#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "frontend/script.h"

namespace hqlc::syntax {

/// Spelt as in the grammar.
namespace tok {
enum Kind : uint16_t {
  END_OF_TEXT,
#define TOKEN(name) name,
#define SYMBOL(name, spelling) name,
#define RESERVED TOKEN
#define CONTEXTUAL TOKEN
#define KEYWORD TOKEN
#include "frontend/lexer/tokens.def"
#undef TOKEN
#undef SYMBOL
#undef RESERVED
#undef CONTEXTUAL
#undef KEYWORD
};
}  // namespace tok

struct Token {
  tok::Kind kind = tok::END_OF_TEXT;
  /// A word that Hive 3 reserves and Hive 2 does not.
  bool newlyReserved = false;
  /// Offsets in the substituted text.
  uint32_t begin = 0;
  uint32_t end = 0;

  template <typename... Kinds>
  bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
};

enum class TokenClass : uint8_t { Other, Symbol, Reserved, Contextual, Keyword };

TokenClass classOf(tok::Kind kind);
/// A keyword or symbol as it is written.
std::string_view spellingOf(tok::Kind kind);
/// Whether the grammar takes the token as a name.
bool isName(tok::Kind kind);
/// Gives a word's token its kind, which is NAME if it is no keyword.
void classifyWord(std::string_view word, Token& token);

/// A statement's text with its tokens.
struct TokenizedText {
  std::string_view text;
  const SourceMap& map;
  bool tolerant = false;
  /// Ends with END_OF_TEXT.
  std::vector<Token> tokens;

  std::string_view textOf(const Token& token) const {
    return text.substr(token.begin, token.end - token.begin);
  }
  bool startsWithPlaceholder(const Token& token) const {
    return token.is(tok::OPAQUE) && (text[token.begin] == '$' || text[token.begin] == '{');
  }
  Span spanOf(const Token& token) const { return map.span(token.begin, token.end); }
  Span spanOf(const Token& first, const Token& last) const {
    return map.span(first.begin, last.end);
  }
};

}  // namespace hqlc::syntax
