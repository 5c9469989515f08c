#include "cli/shell/tab_key.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "cli/output/escapes.h"
#include "cli/terminal.h"
#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/utf8.h"
#include "driver/completion.h"
#include "runtime/warehouse/warehouse.h"

namespace hqlc::cli {
namespace {

constexpr size_t kMaxListedLines = 12;
constexpr size_t kDefaultWidth = 80;

Completions completionsAt(std::string_view text, size_t cursor, Connection& connection) {
  try {
    const ReadScope scope(connection.warehouse());
    return complete(text, cursor, connection.catalog(), connection.session().database);
  } catch (const Error&) {
    return {cursor};  // The next statement will say what is wrong with the warehouse.
  }
}

/// Keywords follow the case of what was typed. A word that is also a name appears once.
std::vector<std::string> wordsOf(const Completions& completions, std::string_view typed) {
  const bool isLowerCase = typed != toUpper(typed);
  std::vector<std::string> words;
  std::set<std::string> seen;
  for (const Completion& candidate : completions.candidates) {
    const std::string lower = toLower(candidate.text);
    if (!seen.insert(lower).second) continue;
    const bool isKeyword = candidate.kind == Completion::Kind::Keyword;
    words.push_back(isKeyword && isLowerCase ? lower : candidate.text);
  }
  return words;
}

std::string_view commonPrefix(const std::vector<std::string>& words) {
  std::string_view prefix = words.front();
  for (const std::string_view word : words) {
    while (!equalsIgnoreCase(prefix, word.substr(0, prefix.size())))
      prefix = firstCharacters(prefix, countCharacters(prefix) - 1);
  }
  return prefix;
}

std::string inColumns(const std::vector<std::string>& words) {
  size_t width = 0;
  for (const std::string& word : words) width = std::max(width, displayWidth(word) + 2);
  const size_t columns =
      std::max<size_t>(terminalWidth(STDIN_FILENO).value_or(kDefaultWidth) / width, 1);
  const size_t shown = std::min(words.size(), columns * kMaxListedLines);
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    appendVisible(text, words[i]);
    const bool endsLine = (i + 1) % columns == 0 || i + 1 == shown;
    text += endsLine ? "\n" : std::string(width - displayWidth(words[i]), ' ');
  }
  if (shown < words.size()) text += fmt::format("... and {} more\n", words.size() - shown);
  return text;
}

}  // namespace

TabAction onTab(std::string_view text, size_t cursor, Connection& connection) {
  const std::string_view before = text.substr(0, cursor);
  if (trim(before.substr(before.rfind('\n') + 1)).empty()) return {.insert = "  "};

  const Completions completions = completionsAt(text, cursor, connection);
  const std::string_view typed = before.substr(completions.begin);
  const std::vector<std::string> words = wordsOf(completions, typed);
  if (words.empty()) return {};
  const std::string_view prefix = commonPrefix(words);
  if (words.size() > 1 && prefix.size() <= typed.size()) return {.choices = inColumns(words)};
  return {.erase = countCharacters(typed), .insert = std::string(prefix)};
}

}  // namespace hqlc::cli
