#include "lint-rules/engine/shell_words.h"

#include <algorithm>
#include <utility>

#include "common/strings.h"
#include "frontend/lexer/scan.h"

namespace hqlc::lint {
namespace {

constexpr int kMaxShellNesting = 100;

class ShellReader {
 public:
  explicit ShellReader(const SourceFile& file)
      : file_(file), text_(file.text()), at_(file.lineStart(1)) {}

  /// Reads up to and including `closer`, and gives the last here-document that it met.
  HereDocument readCommands(char closer) {
    HereDocument last;
    ShellCommand command;
    const auto finish = [&] {
      if (command.input.body) last = command.input;
      if (!command.words.empty()) commands.push_back(std::exchange(command, {}));
    };
    for (int open = 0; at_ < text_.size() && (peek() != closer || open > 0);) {
      if (std::string_view("\n;&()").find(peek()) != std::string_view::npos || startsWith("||")) {
        if (closer == ')') open += (peek() == '(') - (peek() == ')');
        finish();
        at_ = peek() == '\n' ? std::max(at_ + 1, afterDocuments_) : at_ + 1;
      } else {
        readPiece(command, closer);
      }
    }
    finish();
    at_ = std::min(at_ + 1, text_.size());
    return last;
  }

  std::vector<ShellCommand> commands;

 private:
  char peek() const { return syntax::charAt(text_, at_); }
  bool startsWith(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }
  size_t endOfLine(size_t from) const { return std::min(text_.find('\n', from), text_.size()); }
  void skip(size_t count) { at_ = std::min(at_ + count, text_.size()); }
  Span spanOf(size_t begin, size_t end) const {
    return {&file_, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }

  void readPiece(ShellCommand& command, char closer) {
    if (peek() == '#') {
      at_ = endOfLine(at_);
    } else if (startsWith("\\\n") || startsWith("\\\r\n")) {
      at_ = endOfLine(at_) + 1;
    } else if (startsWith("<<<")) {
      command.words.push_back(spanOf(at_, at_ + 3));
      skip(3);
    } else if (startsWith("<<")) {
      readHereDocument(command, closer);
    } else if (syntax::isSpace(peek()) || peek() == '<' || peek() == '>' || peek() == '|') {
      skip(startsWith(">&") ? 2 : 1);
    } else {
      command.words.push_back(readWord(command, closer));
    }
  }

  Span readWord(ShellCommand& command, char closer) {
    const size_t begin = at_;
    for (bool isQuoted = false; at_ < text_.size();) {
      const char c = peek();
      const bool separates = syntax::isSpace(c) || c == closer ||
                             std::string_view(";&|<>()").find(c) != std::string_view::npos;
      if (separates && !isQuoted) break;
      if (c == '\'' && !isQuoted) {
        at_ = std::min(text_.find('\'', at_ + 1), text_.size());
        skip(1);
      } else if (startsWith("$((")) {
        at_ = std::min(text_.find("))", at_), text_.size());
        skip(2);
      } else if (((c == '`' && closer != '`') || startsWith("$(")) && depth_ < kMaxShellNesting) {
        skip(c == '`' ? 1 : 2);
        ++depth_;
        if (const HereDocument inner = readCommands(c == '`' ? c : ')'); inner.body)
          command.input = inner;
        --depth_;
      } else {
        isQuoted ^= c == '"';
        skip(c == '\\' ? 2 : 1);
      }
    }
    return spanOf(begin, at_);
  }

  void readHereDocument(ShellCommand& command, char closer) {
    skip(startsWith("<<-") ? 3 : 2);
    while (peek() == ' ' || peek() == '\t') skip(1);
    std::string delimiter(readWord(command, closer).text());
    const bool isLiteral =
        std::erase_if(delimiter, [](char c) { return c == '\'' || c == '"' || c == '\\'; }) > 0;
    const size_t begin = std::min(std::max(endOfLine(at_) + 1, afterDocuments_), text_.size());
    size_t line = begin;
    while (line < text_.size() && trim(text_.substr(line, endOfLine(line) - line)) != delimiter)
      line = std::min(endOfLine(line) + 1, text_.size());
    command.input = {spanOf(begin, line), isLiteral};
    afterDocuments_ = endOfLine(line);
  }

  const SourceFile& file_;
  const std::string_view text_;
  size_t at_;
  /// Where commands go on after the here-documents of the current line.
  size_t afterDocuments_ = 0;
  int depth_ = 0;
};

}  // namespace

std::vector<ShellCommand> readShellCommands(const SourceFile& file) {
  ShellReader reader(file);
  reader.readCommands('\0');
  return std::move(reader.commands);
}

}  // namespace hqlc::lint
