#include "frontend/script.h"

#include <algorithm>
#include <utility>

#include "frontend/commands.h"
#include "frontend/lexer/scan.h"
#include "frontend/substitution.h"

namespace hqlc {
namespace {

using namespace syntax;

struct Extent {
  /// After the last character that is no space or comment.
  size_t end;
  /// The text's size if there is none.
  size_t semicolon;
};

/// The end of the comment at `at`, or `at`. Jinja's tags are not among these: they mark the
/// statement as templated.
size_t endOfIgnored(std::string_view text, size_t at, bool tolerant) {
  const size_t end = charAt(text, at + 1) == '%' ? at : endOfComment(text, at, tolerant);
  return end == kUnclosed ? at : end;
}

size_t endOfSqlPiece(std::string_view text, size_t at, bool tolerant) {
  if (isQuote(text[at])) return endOfQuoted(text, at, tolerant);
  if (text[at] == '/') return endOfComment(text, at, tolerant);
  if (text[at] != '{' || !tolerant) return at;
  return std::max(endOfPlaceholder(text, at), endOfComment(text, at, tolerant));
}

Extent sqlExtent(std::string_view text, size_t at, bool tolerant) {
  size_t end = at;
  while (at < text.size() && text[at] != ';') {
    const char c = text[at];
    if (isWordCharacter(c)) {
      end = at = endOfWord(text, at);
    } else if (isSpace(c)) {
      ++at;
    } else if (const size_t next = endOfIgnored(text, at, tolerant); next != at) {
      at = next;
    } else {
      // What is never closed ends at the next semicolon, so that the rest can still be checked.
      const size_t pieceEnd = endOfSqlPiece(text, at, tolerant);
      end = at = pieceEnd == kUnclosed ? std::min(text.find(';', at), text.size())
                                       : std::max(pieceEnd, at + 1);
    }
  }
  return {end, at};
}

Extent commandExtent(std::string_view text, size_t at, bool tolerant) {
  const bool hasComments = text[at] != '!';
  size_t end = at;
  while (at < text.size() && text[at] != ';') {
    if (isSpace(text[at])) {
      ++at;
    } else if (hasComments && text.substr(at).starts_with("--")) {
      at = endOfComment(text, at, tolerant);
    } else {
      end = at = endOfCommandPiece(text, at);
    }
  }
  return {end, at};
}

}  // namespace

ScriptReader::ScriptReader(const SourceFile& file, ScriptOptions options)
    : ScriptReader(Span{&file, 0, static_cast<uint32_t>(file.text().size())}, std::move(options)) {}

ScriptReader::ScriptReader(Span range, ScriptOptions options)
    : range_(range), options_(std::move(options)) {
  if (options_.quoting == ScriptOptions::Quoting::None) return;
  SourceMap map(range);
  unescaped_ = unescapeShell(range, options_.quoting, map);
  unescapedMap_ = std::make_shared<const SourceMap>(std::move(map));
}

Span ScriptReader::spanOf(size_t begin, size_t end) const {
  return unescapedMap_ ? unescapedMap_->span(begin, end) : SourceMap(range_).span(begin, end);
}

std::optional<StatementText> ScriptReader::next() {
  const std::string_view text = unescapedMap_ ? unescaped_ : range_.text();
  while ((position_ = endOfBlank(text, position_, options_.tolerant)) < text.size()) {
    const size_t begin = position_;
    const auto [end, semicolon] =
        (isCommand(text.substr(begin)) ? commandExtent : sqlExtent)(text, begin, options_.tolerant);
    position_ = std::min(semicolon + 1, text.size());
    if (end == begin) continue;

    const Span terminator = semicolon < text.size() ? spanOf(semicolon, position_) : Span{};
    const Span origin =
        unescapedMap_ ? Span{nullptr, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}
                      : spanOf(begin, end);
    StatementText statement{.span = spanOf(begin, end),
                            .terminator = terminator,
                            .previousTerminator = std::exchange(lastTerminator_, terminator),
                            .text = std::string(text.substr(begin, end - begin)),
                            .map = SourceMap(origin, unescapedMap_),
                            .tolerant = options_.tolerant};
    try {
      substituteVariables(statement, origin, options_.variables);
    } catch (const Error& error) {
      statement.error = error.diagnostic;
    }
    if (statement.error || endOfBlank(statement.text, 0, false) < statement.text.size())
      return statement;
  }
  return std::nullopt;
}

}  // namespace hqlc
