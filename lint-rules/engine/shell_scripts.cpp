#include "lint-rules/engine/shell_scripts.h"

#include <algorithm>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/engine/shell_words.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

using SqlPart = HiveCall::Part;

std::string withoutQuotes(std::string_view word) {
  std::string text(word);
  std::erase_if(text, [](char c) { return c == '"' || c == '\''; });
  return text;
}

std::string_view lastPathPart(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// `hive`, `/opt/bin/beeline`, or a variable such as `$HIVE` or `${beeline_cmd}`.
bool namesHiveClient(Span word) {
  constexpr size_t kLongestPath = 200;
  if (word.text().size() > kLongestPath || word.text().find_first_of("= \n") != std::string::npos)
    return false;
  const std::string path = toLower(withoutQuotes(word.text()));
  std::string_view name = lastPathPart(path);
  if (!name.starts_with('$')) return name == "hive" || name == "beeline";
  name.remove_prefix(name.starts_with("${") ? 2 : 1);
  name = name.substr(0, name.find('}'));
  for (const std::string_view client : {"hive", "beeline"}) {
    if (name.starts_with(client) &&
        isAnyOf(name.substr(client.size()),
                {"", "_cmd", "_bin", "_cli", "_exec", "_command", "_path"}))
      return true;
  }
  return false;
}

SqlPart partOf(const HereDocument& document) {
  using enum ScriptOptions::Quoting;
  return {document.body, document.isLiteral ? None : ShellHereDocument};
}

/// Follows a script's variables, and notes each call of Hive.
class HiveCallFinder {
 public:
  explicit HiveCallFinder(const std::vector<ShellCommand>& commands) {
    for (const ShellCommand& command : commands) {
      noteAssignments(command);
      noteCall(command);
    }
    for (HiveCall& call : calls) {
      for (const auto& [name, value] : plainValues_) {
        if (!value.empty()) call.variables.emplace(name, value);
      }
    }
  }

  std::vector<HiveCall> calls;

 private:
  void noteAssignments(const ShellCommand& command) {
    if (command.words[0].text() == "read" && command.input.body)
      values_[std::string(command.words.back().text())] = partOf(command.input);
    for (const Span word : command.words) {
      const std::string_view text = word.text();
      const size_t end = syntax::endOfWord(text, 0);
      const std::string name(text.substr(0, end));
      if (text.substr(end).starts_with("+=")) values_.erase(name);
      if (syntax::charAt(text, end) != '=') {
        if (isAnyOf(text, {"export", "local", "readonly", "declare", "then", "else", "do"}))
          continue;
        return;
      }
      const Span value{word.file, static_cast<uint32_t>(word.begin + end + 1), word.end};
      values_[name] = command.input.body && value.contains(command.input.body)
                          ? partOf(command.input)
                          : SqlPart{value, ScriptOptions::Quoting::ShellWord};
      // A name for a database or table, if nothing else is ever assigned.
      const std::string plain = withoutQuotes(value.text());
      const bool isName = !plain.empty() && syntax::isLetter(plain[0]) &&
                          syntax::endOfWord(plain, 0) == plain.size();
      const auto [entry, isFirst] = plainValues_.emplace(name, isName ? plain : "");
      if (!isFirst) entry->second.clear();
    }
  }

  /// The values of the variables that a word is made of; empty if it holds anything else.
  std::vector<SqlPart> valuesIn(Span word) const {
    const std::string text = withoutQuotes(word.text());
    std::vector<SqlPart> parts;
    for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n;", at)) != std::string::npos;) {
      const size_t begin = at + (syntax::charAt(text, at + 1) == '{' ? 2 : 1);
      const size_t end = syntax::endOfWord(text, begin);
      const auto value =
          text[at] == '$' ? values_.find(text.substr(begin, end - begin)) : values_.end();
      if (value == values_.end()) return {};
      parts.push_back(value->second);
      at = end + (syntax::charAt(text, end) == '}' ? 1 : 0);
      // Half a statement cannot be read alone.
      const bool isWhole = trim(withoutQuotes(parts.back().span.text())).ends_with(';') ||
                           trim(text.substr(at)).empty() || syntax::charAt(text, at) == ';';
      if (!isWhole) return {};
    }
    return parts;
  }

  void addSql(Span word, HiveCall& call) const {
    call.parts = valuesIn(word);
    if (call.parts.empty()) call.parts = {{word, ScriptOptions::Quoting::ShellWord}};
  }

  void noteOption(std::string_view option, Span argument, HiveCall& call) const {
    if (option == "-e" || option == "<<<") return addSql(argument, call);
    const std::string value = withoutQuotes(argument.text());
    const size_t equals = value.find('=');
    if (option == "-i") call.hasInitFile = true;
    if (option.ends_with("-database")) call.database = toLower(value);
    if (option == "-u") noteUrl(value, call);
    if (equals == std::string::npos) return;
    if (option.ends_with("-hiveconf"))
      call.settings[value.substr(0, equals)] = value.substr(equals + 1);
    if (isAnyOf(option, {"--hivevar", "-hivevar", "--define", "-d"}))
      call.variables[value.substr(0, equals)] = value.substr(equals + 1);
  }

  /// `jdbc:hive2://host:10000/database;...`. A URL in a variable may name any database.
  static void noteUrl(const std::string& url, HiveCall& call) {
    const size_t host = url.find("//");
    if (host == std::string::npos && url.starts_with('$')) call.database = url;
    const size_t slash = host == std::string::npos ? host : url.find('/', host + 2);
    if (slash == std::string::npos) return;
    const std::string name = url.substr(slash + 1, url.find_first_of(";?#", slash) - slash - 1);
    if (!name.empty()) call.database = toLower(name);
  }

  void noteCall(const ShellCommand& command) {
    const std::vector<Span>& words = command.words;
    const auto client = std::find_if(words.rbegin(), words.rend(), [&](const Span& word) {
      // In `beeline -n hive`, the last word is a user.
      const bool isArgument = &word != words.data() &&
                              isAnyOf((&word - 1)->text(), {"-n", "-p", "-u", "-D", "--database"});
      return !isArgument && namesHiveClient(word);
    });
    if (client == words.rend()) return;
    HiveCall call{.isInShell = true};
    bool readsFile = false;
    for (auto word = client.base(); word != words.end(); ++word) {
      readsFile |= word->text() == "-f";
      if (word + 1 != words.end()) noteOption(word->text(), word[1], call);
      // A subcommand, as in `sqoop import ... hive`, is not Hive's client.
      if (word == client.base() && syntax::isLetter(word->text()[0])) return;
    }
    const auto isPipedInto = [&] {
      const std::string_view before = words[0].file->text().substr(0, client->begin);
      return trim(before).ends_with('|');
    };
    const bool isFirst = client.base() - 1 == words.begin();
    if (call.parts.empty() && !readsFile) {
      if (command.input.body && (isFirst || words[0].text() != "cat" || isPipedInto())) {
        call.parts = {partOf(command.input)};
      } else if (words[0].text() == "echo" && client.base() - words.begin() == 3 && isPipedInto()) {
        addSql(words[1], call);
      }
    } else if (words[0].text() == "echo") {
      return;
    }
    if (!call.parts.empty()) calls.push_back(std::move(call));
  }

  std::map<std::string, SqlPart> values_;
  Properties plainValues_;
};

}  // namespace

bool isShellScript(const SourceFile& file) {
  const std::string name = toLower(lastPathPart(file.path()));
  const size_t dot = name.rfind('.');
  const std::string_view firstLine = file.line(1);
  if (dot != std::string::npos && isAnyOf(name.substr(dot), {".sh", ".bash", ".ksh", ".zsh"}))
    return true;
  if (firstLine.starts_with("#!")) return firstLine.find("sh") != std::string_view::npos;
  if (dot != std::string::npos) return false;
  const std::vector<HiveCall> calls = findHiveCalls(file);
  // A comment in HiveQL may show how to run it.
  return std::any_of(calls.begin(), calls.end(), [&](const HiveCall& call) {
    return !trim(file.line(file.position(call.parts[0].span.begin).line)).starts_with("--");
  });
}

std::vector<HiveCall> findHiveCalls(const SourceFile& file) {
  return HiveCallFinder(readShellCommands(file)).calls;
}

}  // namespace hqlc::lint
