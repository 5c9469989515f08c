#include "cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "common/diagnostic.h"
#include "driver/hadoop_shell.h"
#include "driver/large_stack.h"

namespace hqlc::cli {
namespace {

constexpr int kMisuse = 2;

std::string commandList() {
  std::string text = "Commands (see hqlc COMMAND --help):\n";
  for (const NamedCommand& command : namedCommands())
    text += fmt::format("  {:<12}{}\n", command.name, command.make().summary);
  return text + '\n';
}

CLI::Option* declare(const Option& option, CLI::App& app) {
  const std::string names(option.names);
  const std::string help(option.help);
  if (option.valueName.empty()) return app.add_flag(names, help);
  CLI::Option* declared =
      app.add_option(names, CLI::callback_t(), help)->type_name(std::string(option.valueName));
  if (option.repeats) declared->take_all();
  if (option.repeats && !names.starts_with('-')) declared->expected(0, -1)->allow_extra_args();
  if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
  return declared;
}

/// Gives the exit status if there is nothing left to do, as after --help.
std::optional<int> parse(const std::string& name, const Command& command,
                         std::vector<std::string> words, Arguments& arguments) {
  CLI::App app(std::string(command.summary), name.empty() ? "hqlc" : "hqlc " + name);
  app.set_help_flag("-h,-H,--help", "Show this help");
  app.set_version_flag("--version", "hqlc " HQLC_VERSION);
  app.footer([&] {
    return fmt::format("{}Examples:\n{}", name.empty() ? commandList() : "", command.examples);
  });
  app.get_formatter()->enable_footer_formatting(false);
  app.prefix_command(command.takesRest);
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(option, app));

  // The hive CLI takes these with one dash too.
  for (std::string& word : words) {
    if (word == "-hiveconf" || word == "-hivevar" || word == "-database" || word == "-define")
      word.insert(0, "-");
  }
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    const std::string_view names = command.options[i].names;
    arguments.slot(names.substr(names.rfind(',') + 1)) = declared[i]->results();
  }
  arguments.slot("rest") = app.remaining();
  return std::nullopt;
}

/// `hive --service NAME` starts one of the servers.
void translateService(std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || arguments[0] != "--service") return;
  if (arguments[1] == "hiveserver2") {
    arguments.erase(arguments.begin());
    arguments[0] = "serve";
  } else if (arguments[1] == "metastore") {
    arguments[0] = "serve";
    arguments[1] = "--metastore";
  }
}

}  // namespace

int runCommandLine(std::vector<std::string> arguments) {
  const std::string program = arguments[0].substr(arguments[0].rfind('/') + 1);
  if (isHadoopShell(program, arguments.size() > 1 ? arguments[1] : "")) {
    arguments[1] = "dfs";
  } else if (program == "hdfs" || program == "hadoop") {
    printDiagnostic({.message = "hqlc stands in only for `hdfs dfs` and `hadoop fs`"});
    return kMisuse;
  }
  arguments.erase(arguments.begin());
  translateService(arguments);

  const auto commands = namedCommands();
  const auto named =
      std::find_if(commands.begin(), commands.end(), [&](const NamedCommand& command) {
        return !arguments.empty() && command.name == arguments[0];
      });
  const bool isNamed = named != commands.end();
  if (isNamed) arguments.erase(arguments.begin());
  const Command command = isNamed ? named->make() : scriptCommand();

  Arguments parsed;
  if (const auto status =
          parse(isNamed ? std::string(named->name) : "", command, std::move(arguments), parsed))
    return *status;
  int status = kMisuse;
  try {
    runOnLargeStack([&] { status = command.run(parsed); });
  } catch (const Error& error) {
    printDiagnostic(error.diagnostic);
  } catch (const std::exception& error) {
    printDiagnostic({.message = error.what()});
  }
  return status;
}

}  // namespace hqlc::cli
