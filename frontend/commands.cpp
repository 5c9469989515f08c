#include "frontend/commands.h"

#include "common/strings.h"
#include "frontend/lexer/lexer.h"
#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

enum class Command : uint8_t { None, Set, Reset, Dfs, Shell, Source, Quit, Add, List, Delete };

std::string_view wordAt(std::string_view text, size_t at) {
  return text.substr(at, endOfWord(text, at) - at);
}

std::optional<ast::ResourceKind> resourceKind(std::string_view word) {
  std::string lower = toLower(word);
  if (lower.ends_with('s')) lower.pop_back();
  if (lower == "jar") return ast::ResourceKind::Jar;
  if (lower == "file") return ast::ResourceKind::File;
  if (lower == "archive") return ast::ResourceKind::Archive;
  return std::nullopt;
}

Command commandOf(std::string_view text) {
  const size_t begin = endOfSpace(text, 0);
  if (charAt(text, begin) == '!') return Command::Shell;
  const std::string_view first = wordAt(text, begin);
  const char after = charAt(text, begin + first.size());
  if (after != '\0' && after != ';' && !isSpace(after)) return Command::None;
  const size_t secondBegin = endOfSpace(text, begin + first.size());
  const std::string_view second = wordAt(text, secondBegin);

  if (equalsIgnoreCase(first, "set")) {
    const bool isSql =
        (equalsIgnoreCase(second, "role") || equalsIgnoreCase(second, "autocommit")) &&
        isSpace(charAt(text, secondBegin + second.size())) &&
        charAt(text, endOfSpace(text, secondBegin + second.size())) != '=';
    return isSql ? Command::None : Command::Set;
  }
  if (equalsIgnoreCase(first, "delete"))
    return resourceKind(second) ? Command::Delete : Command::None;
  static constexpr std::pair<std::string_view, Command> kCommands[] = {
      {"reset", Command::Reset}, {"dfs", Command::Dfs},   {"source", Command::Source},
      {"quit", Command::Quit},   {"exit", Command::Quit}, {"add", Command::Add},
      {"list", Command::List}};
  for (const auto& [word, command] : kCommands) {
    if (equalsIgnoreCase(first, word)) return command;
  }
  return Command::None;
}

class CommandParser {
 public:
  explicit CommandParser(const StatementText& statement)
      : statement_(statement),
        text_(statement.text),
        start_(endOfSpace(text_, 0)),
        rest_(endOfWord(text_, start_)) {}

  ast::Statement::Node parse() const {
    using Action = ast::ResourceCommand::Action;
    switch (commandOf(text_)) {
      case Command::Set: return set();
      case Command::Reset: return ast::Reset{words()};
      case Command::Dfs: return ast::Dfs{words()};
      case Command::Shell:
        return ast::Shell{required(part(start_ + 1, text_.size(), false), "a shell command")};
      case Command::Source:
        return ast::SourceCommand{required(part(rest_, text_.size()), "the path of a script")};
      case Command::Add: return resources(Action::Add);
      case Command::List: return resources(Action::List);
      case Command::Delete: return resources(Action::Delete);
      default:
        if (const ast::Text extra = part(rest_, text_.size()))
          refuse(extra.span, "expected ';' here");
        return ast::Quit{};
    }
  }

 private:
  /// The trimmed text, without comments and with `\;` as `;`.
  ast::Text part(size_t begin, size_t end, bool hasComments = true) const {
    const std::string_view text = text_.substr(0, end);
    begin = endOfSpace(text, begin);
    std::string value;
    size_t last = begin;
    for (size_t at = begin; at < end;) {
      if (hasComments && text.substr(at).starts_with("--")) {
        at = endOfComment(text, at, false);
        continue;
      }
      const size_t next = endOfCommandPiece(text, at);
      requireUtf8(text_, statement_.map, at, next);
      if (!isSpace(text[at])) last = next;
      for (; at < next; ++at) {
        if (!text.substr(at).starts_with("\\;") && !text.substr(at).starts_with("\r\n"))
          value += text[at];
      }
    }
    const bool opaque = statement_.tolerant && hasPlaceholder(value);
    return {statement_.map.span(begin, last), std::string(trim(value)), last != begin, opaque};
  }

  std::vector<ast::Text> words() const {
    std::vector<ast::Text> words;
    for (size_t at = endOfSpace(text_, rest_); at < text_.size(); at = endOfSpace(text_, at)) {
      if (text_.substr(at).starts_with("--")) {
        at = endOfComment(text_, at, false);
        continue;
      }
      const size_t begin = at;
      std::string unquoted;
      while (at < text_.size() && !isSpace(text_[at])) {
        const size_t next = endOfCommandPiece(text_, at);
        const size_t quote = isQuote(text_[at]) && next > at + 1 ? 1 : 0;
        unquoted += text_.substr(at).starts_with("\\;")
                        ? ";"
                        : text_.substr(at + quote, next - at - 2 * quote);
        at = next;
      }
      words.push_back(part(begin, at));
      words.back().value = std::move(unquoted);
    }
    return words;
  }

  ast::Text required(ast::Text text, std::string_view what) const {
    if (!text) refuse(statement_.span, "expected " + std::string(what));
    return text;
  }

  /// `SET TIME ZONE name` is another way to write a setting.
  std::optional<ast::Set> timeZone() const {
    const size_t time = endOfSpace(text_, rest_);
    const size_t zone = endOfSpace(text_, endOfWord(text_, time));
    if (!equalsIgnoreCase(wordAt(text_, time), "time") ||
        !equalsIgnoreCase(wordAt(text_, zone), "zone"))
      return std::nullopt;
    const size_t end = endOfWord(text_, zone);
    return ast::Set{{statement_.map.span(time, end), "hive.local.time.zone", true},
                    required(part(end, text_.size()), "a time zone")};
  }

  ast::Set set() const {
    if (std::optional<ast::Set> zone = timeZone()) return *zone;
    const size_t equals = std::min(text_.find('=', rest_), text_.size());
    refuseFullWidth(text_.substr(0, equals), statement_.map, statement_.tolerant);
    ast::Set set{.key = part(rest_, equals)};
    if (equals == text_.size()) return set;
    required(set.key, "the name of a setting before '='");
    set.value = part(equals + 1, text_.size());
    set.value.written = true;
    // A value may hold any character, but this one was meant to end the statement.
    if (set.value.value.ends_with("；") || set.value.value.find("；\n") != std::string::npos) {
      refuseFullWidth(text_, statement_.map, statement_.tolerant);
    }
    return set;
  }

  ast::ResourceCommand resources(ast::ResourceCommand::Action action) const {
    std::vector<ast::Text> paths = words();
    const auto kind = paths.empty() ? std::nullopt : resourceKind(paths.front().value);
    if (!kind)
      refuse(paths.empty() ? statement_.span : paths.front().span, "expected JAR, FILE or ARCHIVE");
    paths.erase(paths.begin());
    if (paths.empty() && action == ast::ResourceCommand::Action::Add)
      refuse(statement_.span, "expected a path");
    return {action, *kind, std::move(paths)};
  }

  const StatementText& statement_;
  std::string_view text_;
  size_t start_;
  /// After the command's name.
  size_t rest_;
};

}  // namespace

bool isCommand(std::string_view text) { return commandOf(text) != Command::None; }

size_t endOfCommandPiece(std::string_view text, size_t at) {
  if (text[at] == '\\' && charAt(text, at + 1) == ';') return at + 2;
  if (text[at] == '\'' || text[at] == '"') {
    const size_t end = endOfQuoted(text, at, false);
    if (end != kUnclosed && text.substr(at, end - at).find('\n') == std::string_view::npos)
      return end;
  }
  if (const size_t end = endOfPlaceholder(text, at); end != at) return end;
  return at + std::max(decodeAt(text, at).length, 1U);
}

ast::StatementPtr parseCommand(const StatementText& statement) {
  return std::make_unique<ast::Statement>(statement.span, CommandParser(statement).parse());
}

}  // namespace hqlc::syntax
