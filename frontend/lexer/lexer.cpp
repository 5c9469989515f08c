#include "frontend/lexer/lexer.h"

#include <fmt/format.h>

#include <utility>

#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

using namespace tok;

// A token costs up to 400 bytes while its statement is parsed.
constexpr size_t kMaxTokens = 2'000'000;

size_t endOfDigits(std::string_view text, size_t at) {
  while (isDigit(charAt(text, at))) ++at;
  return at;
}

/// With its exponent and its type suffix.
size_t endOfNumber(std::string_view text, size_t at) {
  const auto lowerAt = [&](size_t i) { return static_cast<char>(charAt(text, i) | 0x20); };
  const size_t integerEnd = endOfDigits(text, at);
  size_t end = charAt(text, integerEnd) == '.' ? endOfDigits(text, integerEnd + 1) : integerEnd;
  if (lowerAt(end) == 'e') {
    const size_t digits = end + 1 + (charAt(text, end + 1) == '+' || charAt(text, end + 1) == '-');
    if (isDigit(charAt(text, digits))) end = endOfDigits(text, digits);
  }
  const char suffix = lowerAt(end);
  if (suffix == 'b' && lowerAt(end + 1) == 'd') return end + 2;
  const bool integerSuffix = end == integerEnd && (suffix == 'l' || suffix == 's' || suffix == 'y');
  return end + (integerSuffix || suffix == 'd');
}

class Lexer {
 public:
  explicit Lexer(TokenizedText& out) : out_(out), text_(out.text) {}

  void run() {
    out_.tokens.reserve(std::min<size_t>(text_.size() / 3 + 2, 4096));
    while ((at_ = endOfSpace(text_, at_)) < text_.size()) {
      if (out_.tokens.size() == kMaxTokens) {
        fail(at_ + 1, fmt::format("the statement has more than {} words and symbols", kMaxTokens),
             "put long lists of values in a file, and read it as a table");
      }
      const char c = text_[at_];
      if (isLetter(c)) {
        word();
      } else if (isDigit(c)) {
        number();
      } else if (isQuote(c)) {
        quoted();
      } else {
        other(c);
      }
    }
    at_ = out_.tokens.empty() ? 0 : out_.tokens.back().end;
    add(END_OF_TEXT, at_);
  }

 private:
  Token& add(Kind kind, size_t end) {
    const auto begin = static_cast<uint32_t>(std::exchange(at_, end));
    return out_.tokens.emplace_back(Token{kind, false, begin, static_cast<uint32_t>(end)});
  }

  bool follows(std::string_view expected) const { return text_.substr(at_).starts_with(expected); }

  /// Takes a word such as `sales_${day}_tmp` whole, if a placeholder stands at `end`.
  bool opaqueWord(size_t end) {
    const char next = charAt(text_, end);
    if (!out_.tolerant || (next != '$' && next != '{') || endOfPlaceholder(text_, end) == end)
      return false;
    for (size_t before = kUnclosed; before != end;) {
      before = end;
      end = endOfWord(text_, endOfPlaceholder(text_, end));
    }
    add(OPAQUE, end);
    return true;
  }

  void word() {
    const size_t end = endOfWord(text_, at_);
    if (opaqueWord(end)) return;
    Token& token = add(NAME, end);
    classifyWord(out_.textOf(token), token);
  }

  // A name may start with digits, so the longer reading wins: `7d` is a number, `7d_key` a name.
  void number() {
    const size_t numberEnd = endOfNumber(text_, at_);
    const size_t wordEnd = endOfWord(text_, at_);
    if (!opaqueWord(wordEnd))
      add(wordEnd > numberEnd ? NAME : NUMBER, std::max(wordEnd, numberEnd));
  }

  void quoted() {
    const bool isBacktick = text_[at_] == '`';
    const size_t end = endOfQuoted(text_, at_, out_.tolerant);
    if (end == kUnclosed) {
      fail(at_ + 1,
           fmt::format("this {} has no closing {}", isBacktick ? "name" : "string", text_[at_]),
           isBacktick ? "" : "a quote inside a string needs a backslash before it");
    }
    if (isBacktick && end == at_ + 2) fail(end, "a name cannot be empty");
    requireUtf8(text_, out_.map, at_, end);
    add(isBacktick ? NAME : STRING, end);
  }

  // Hive reads any word that starts with an underscore as the name of a character set.
  void underscore() {
    const size_t wordEnd = endOfWord(text_, at_);
    if (opaqueWord(wordEnd)) return;
    size_t end = wordEnd;
    while (charAt(text_, end) == '-' || charAt(text_, end) == '.' || charAt(text_, end) == ':') {
      end = endOfWord(text_, end + 1);
    }
    const std::string_view rest = text_.substr(endOfSpace(text_, end));
    if (!rest.starts_with('\'') && !rest.starts_with('"') && !rest.starts_with("0x") &&
        !rest.starts_with("0X")) {
      fail(wordEnd, "a name that starts with an underscore needs backticks",
           fmt::format("write `{:.80}`", text_.substr(at_, wordEnd - at_)));
    }
    add(CHARSET, end);
  }

  bool comment() {
    const size_t end = endOfComment(text_, at_, out_.tolerant);
    if (end == at_) return false;
    if (end == kUnclosed) fail(at_ + 2, "this comment has no closing */");
    if (follows("/*+") && !out_.tokens.empty() && out_.tokens.back().is(SELECT)) add(HINT, end);
    at_ = end;
    return true;
  }

  /// `$elem$` and its like name the parts of a collection in DESCRIBE.
  bool collectionPart() {
    for (const std::string_view part : {"$elem$", "$key$", "$value$"}) {
      if (!follows(part)) continue;
      add(NAME, at_ + part.size());
      return true;
    }
    return false;
  }

  void other(char c) {
    const auto symbol = [&](Kind kind, size_t length = 1) { add(kind, at_ + length); };
    const char next = charAt(text_, at_ + 1);
    if ((c == '-' || c == '/' || c == '{') && comment()) return;
    switch (c) {
      case '(': return symbol(OPEN);
      case ')': return symbol(CLOSE);
      case '[': return symbol(OPEN_BRACKET);
      case ']': return symbol(CLOSE_BRACKET);
      case ',': return symbol(COMMA);
      case ':': return symbol(COLON);
      case '+': return symbol(PLUS);
      case '-': return symbol(DASH);
      case '*': return symbol(STAR);
      case '/': return symbol(SLASH);
      case '%': return symbol(MODULO);
      case '&': return symbol(AMPERSAND);
      case '^': return symbol(CARET);
      case '~': return symbol(TILDE);
      case '.': {
        const size_t star = endOfSpace(text_, at_ + 1);
        return charAt(text_, star) == '*' ? symbol(DOT_STAR, star + 1 - at_) : symbol(DOT);
      }
      case '=': return symbol(EQUAL, next == '=' ? 2 : 1);
      case '!': return next == '=' ? symbol(NOT_EQUAL, 2) : symbol(NOT);
      case '|': return next == '|' ? symbol(DOUBLE_BAR, 2) : symbol(BAR);
      case '>': return next == '=' ? symbol(GREATER_OR_EQUAL, 2) : symbol(GREATER_THAN);
      case '<':
        if (follows("<=>")) return symbol(NULL_SAFE_EQUAL, 3);
        if (next == '=') return symbol(LESS_OR_EQUAL, 2);
        return next == '>' ? symbol(NOT_EQUAL, 2) : symbol(LESS_THAN);
      case '_': return underscore();
      default:
        if (!collectionPart() && !opaqueWord(at_)) strayCharacter();
    }
  }

  [[noreturn]] void strayCharacter() const {
    requireUtf8(text_, out_.map, at_, at_ + 1);
    const char c = text_[at_];
    if (const size_t end = endOfPlaceholder(text_, at_); end != at_) {
      const std::string_view written = text_.substr(at_, std::min<size_t>(end - at_, 80));
      if (follows("${")) {
        fail(end, fmt::format("the variable {} is not set", written),
             "give it a value with --hivevar name=value or SET hivevar:name=value");
      }
      fail(end, fmt::format("{} was not filled in", written),
           "Hive's own variables are written ${name}");
    }
    const CodePoint character = decodeAt(text_, at_);
    const size_t end = at_ + character.length;
    if (character.value < ' ')
      fail(end, fmt::format("unexpected control character 0x{:02X}", int{c}));
    fail(end, fmt::format("unexpected character '{}'", text_.substr(at_, character.length)),
         !isAscii(c) ? "put a name with such characters in backticks, and a string in quotes"
         : c == '#'  ? "a comment starts with --"
                     : "");
  }

  [[noreturn]] void fail(size_t end, std::string message, std::string help = {}) const {
    refuseFullWidth(text_, out_.map, out_.tolerant);  // The likelier cause, if there is any.
    refuse(out_.map.span(at_, end), std::move(message), std::move(help));
  }

  TokenizedText& out_;
  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

TokenizedText tokenize(std::string_view text, const SourceMap& map, bool tolerant) {
  TokenizedText source{text, map, tolerant};
  Lexer(source).run();
  resolveByContext(source);
  return source;
}

}  // namespace hqlc::syntax
