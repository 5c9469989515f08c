#include "cli/shell/shell.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "cli/cancel_on_signal.h"
#include "cli/shell/line_editor.h"
#include "cli/shell/tab_key.h"
#include "cli/terminal.h"
#include "common/strings.h"

namespace hqlc::cli {
namespace {

constexpr std::string_view kGreeting =
    "End a statement with a semicolon. Type help for the keys, quit to leave.\n";

constexpr std::string_view kHelp =
    R"(Enter      Run what ends with a semicolon, or start another line
Alt-Enter  Start another line
Tab        Complete a keyword, table, column or function
Up, Down   Move between lines, then through the history
Ctrl-R     Search the history
Ctrl-C     Cancel the statement, or discard what was typed
Ctrl-D     Leave

SHOW TABLES;  DESCRIBE name;  DESCRIBE FUNCTION name;  SOURCE file;  !command
SET hqlc.output.format=vertical;  or hive, table, csv, jsonl, markdown
)";

bool isHelp(std::string_view text) {
  const std::string word = toLower(trim(text));
  return word == "help" || word == "help;" || word == "!help" || word == "?";
}

/// With beeline's spellings too, which would otherwise run as programs.
bool isQuit(std::string_view text) {
  const std::string word = toLower(trim(text));
  return word == "quit" || word == "exit" || word == "!quit" || word == "!q" || word == "!exit";
}

bool isComplete(std::string_view text) {
  if (isHelp(text) || isQuit(text) || trim(text).starts_with('!')) return true;
  // A Chinese keyboard's semicolon should bring the error that explains it, not another line.
  if (trim(text).ends_with("；")) return true;
  const SourceFile file("", std::string(text));
  ScriptReader reader(file, {});
  bool isTerminated = true;
  while (const std::optional<StatementText> statement = reader.next())
    isTerminated = static_cast<bool>(statement->terminator);
  return isTerminated;
}

std::string promptOf(const Session& session) {
  const std::string_view name = session.settings.text("hive.cli.prompt");
  return session.settings.flag("hive.cli.print.current.db")
             ? fmt::format("{} ({})> ", name, session.database)
             : fmt::format("{}> ", name);
}

std::unique_ptr<LineEditor> loadEditor(Connection& connection) {
  void* library = dlopen("libhqlc_editor.so", RTLD_LAZY);
  void* entry = library != nullptr ? dlsym(library, "hqlcMakeLineEditor") : nullptr;
  if (entry == nullptr) fail("cannot load the module for line editing: {}", dlerror());
  const char* home = std::getenv("HOME");
  return std::unique_ptr<LineEditor>(reinterpret_cast<decltype(&hqlcMakeLineEditor)>(entry)({
      .historyPath = home != nullptr ? std::string(home) + "/.hqlc_history" : "",
      .isComplete = isComplete,
      .onTab = [&](std::string_view text,
                   size_t cursor) { return onTab(text, cursor, connection); },
  }));
}

}  // namespace

void runShell(Connection& connection, Client& client, bool silent) {
  const std::unique_ptr<LineEditor> editor = loadEditor(connection);
  const CancelOnSignal cancelOnSignal(connection, CancelOnSignal::Mode::Shell);
  if (!silent) writeError(kGreeting);
  while (!connection.hasQuit() && !outputWasClosed()) {
    std::optional<std::string> text = editor->read(promptOf(connection.session()));
    if (!text || isQuit(*text)) return;
    if (isHelp(*text)) {
      writeError(kHelp);
    } else {
      connection.run(makeScript("<shell>", std::move(*text)), client);
    }
  }
}

}  // namespace hqlc::cli
