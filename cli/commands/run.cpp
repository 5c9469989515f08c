#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session_options.h"
#include "cli/shell/shell.h"
#include "driver/lint/lint_project.h"

namespace hqlc::cli {
namespace {

std::vector<Option> withRunOptions(std::vector<Option> own) {
  own.push_back({"-S,--silent", "", "Print only rows, errors and warnings about data"});
  own.push_back({"-v,--verbose", "", "Print each statement before it runs"});
  own.push_back({"--format", "FORMAT", "How rows are printed (default: hive; in the shell, table)",
                 false, formatNames()});
  return withSessionOptions(std::move(own));
}

/// With no scripts, runs the shell.
int runAll(const Arguments& arguments, const std::vector<Script>& scripts) {
  ConnectionOptions options = connectionOptionsOf(arguments);
  Properties& settings = options.project.settings;
  if (const auto format = arguments.value("--format"))
    settings[std::string(kFormatSetting)] = *format;
  if (scripts.empty()) settings.emplace(kFormatSetting, "table");

  const bool silent = arguments.has("--silent");
  if (!silent) lintWhileRunning(options);
  Connection connection(std::move(options));
  Console console(connection.session(), {silent, arguments.has("--verbose")});
  const int status = runScripts(connection, arguments, scripts, console);
  if (status == 0 && scripts.empty()) runShell(connection, console, silent);
  return status;
}

int runLikeHive(const Arguments& arguments) {
  const auto text = arguments.value("-e");
  const auto path = arguments.value("-f");
  if (text && path) fail("-e and -f cannot be used together");
  if (text) return runAll(arguments, {makeScript("<-e>", *text)});
  if (!path && isatty(STDIN_FILENO) != 0) return runAll(arguments, {});
  return runAll(arguments, {readScript(path.value_or("-"))});
}

int runFiles(const Arguments& arguments) {
  std::vector<Script> scripts;
  for (const std::string& path : arguments.all("files")) scripts.push_back(readScript(path));
  if (scripts.empty()) fail("name one or more scripts; see hqlc run --help");
  return runAll(arguments, scripts);
}

}  // namespace

Command scriptCommand() {
  return {.summary = "Compile and run HiveQL on this machine. Takes the hive CLI's options.",
          .options = withRunOptions(
              {{"-e", "SQL", "Run these statements"}, {"-f", "FILE", "Run this script"}}),
          .examples =
              "  hqlc                      # the shell\n"
              "  hqlc -e 'SHOW TABLES'\n"
              "  hqlc --format csv -e 'SELECT * FROM sales' > sales.csv\n"
              "  hqlc -S -f daily.hql --hivevar day=2024-05-01",
          .run = runLikeHive};
}

Command runCommand() {
  return {.summary = "Run scripts one after another, in one session",
          .options = withRunOptions({{"files", "FILE", "Scripts; - is standard input", true}}),
          .examples = "  hqlc run schema.hql load.hql report.hql",
          .run = runFiles};
}

}  // namespace hqlc::cli
