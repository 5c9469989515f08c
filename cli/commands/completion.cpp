#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "common/strings.h"

// The scripts are written from the table of commands, so they cannot fall behind it.
namespace hqlc::cli {
namespace {

struct Entry {
  /// Empty for `hqlc` alone.
  std::string name;
  Command command;
};

/// `hqlc` alone comes last, where a shell's `case` wants its default.
std::vector<Entry> allCommands() {
  std::vector<Entry> entries;
  for (const NamedCommand& named : namedCommands())
    entries.push_back({std::string(named.name), named.make()});
  entries.push_back({"", scriptCommand()});
  for (Entry& entry : entries) entry.command.options.push_back({"--help", "", "Show the options"});
  entries.back().command.options.push_back({"--version", "", "Show the version"});
  return entries;
}

bool isPositional(const Option& option) { return !option.names.starts_with('-'); }

bool takesPath(const Option& option) {
  return option.valueName == "FILE" || option.valueName == "PATH" || option.valueName == "DIR";
}

std::vector<std::string> namesOf(const Option& option) {
  const std::vector<std::string_view> names = split(option.names, ',');
  return {names.begin(), names.end()};
}

std::string withBackslashBefore(std::string_view special, std::string_view text) {
  std::string result;
  for (const char c : text) result.append(special.find(c) != special.npos ? "\\" : "") += c;
  return result;
}

/// For all three shells: fish too reads `\'` outside quotes.
std::string quoted(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

/// Where a case offers no words, bash falls back to file names.
std::string bashCase(const Entry& entry) {
  std::vector<std::string> flags;
  std::vector<std::string> words;
  std::string values;
  for (const Option& option : entry.command.options) {
    if (isPositional(option)) {
      words.insert(words.end(), option.choices.begin(), option.choices.end());
      continue;
    }
    flags.push_back(join(namesOf(option), " "));
    if (option.valueName.empty()) continue;
    values += fmt::format("        {}) words={} ;;\n", join(namesOf(option), "|"),
                          quoted(join(option.choices, " ")));
  }
  if (entry.name.empty()) {
    for (const NamedCommand& named : namedCommands()) words.emplace_back(named.name);
  }
  return fmt::format(
      "    {})\n      [[ $2 == -* ]] && words={} || words={}\n      case $3 in\n{}      esac ;;\n",
      entry.name.empty() ? "*" : entry.name, quoted(join(flags, " ")), quoted(join(words, " ")),
      values);
}

std::string bashScript() {
  std::string cases;
  for (const Entry& entry : allCommands()) cases += bashCase(entry);
  return fmt::format(R"sh(_hqlc() {{
  local words command=
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  case $command in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _hqlc hqlc
)sh",
                     cases);
}

std::vector<std::string> zshSpecifications(const Option& option) {
  std::string value;
  if (!option.valueName.empty()) {
    value = fmt::format(":{}:{}", withBackslashBefore(":", option.valueName),
                        !option.choices.empty() ? '(' + join(option.choices, " ") + ')'
                        : takesPath(option)     ? "_files"
                                                : " ");
  }
  const char* repeats = option.repeats ? "*" : "";
  if (isPositional(option)) return {repeats + value};
  std::vector<std::string> specifications;
  for (const std::string& name : namesOf(option)) {
    specifications.push_back(
        fmt::format("{}{}[{}]{}", repeats, name, withBackslashBefore("[]", option.help), value));
  }
  return specifications;
}

std::string zshScript() {
  std::string commands;
  std::string cases;
  for (const Entry& entry : allCommands()) {
    if (entry.name.empty()) {
      cases +=
          "  *)\n    [[ $CURRENT == 2 && $PREFIX != -* ]] && { _describe command commands; return "
          "}\n"
          "    _arguments";
    } else {
      commands +=
          fmt::format("  {}\n", quoted(fmt::format("{}:{}", entry.name, entry.command.summary)));
      cases += fmt::format("  {})\n    shift words; ((CURRENT--))\n    _arguments", entry.name);
    }
    for (const Option& option : entry.command.options) {
      for (const std::string& each : zshSpecifications(option))
        cases += " \\\n      " + quoted(each);
    }
    cases += entry.command.takesRest ? " '*:argument:_files' ;;\n" : " ;;\n";
  }
  return fmt::format(
      "#compdef hqlc\n\nlocal -a commands=(\n{})\nlocal command=\n"
      "((CURRENT > 2)) && command=$words[2]\ncase $command in\n{}esac\n",
      commands, cases);
}

std::string fishArguments(const Option& option) {
  std::string text;
  if (!isPositional(option)) {
    for (const std::string& name : namesOf(option))
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.valueName.empty()) text += takesPath(option) ? " -r" : " -x";
  }
  if (takesPath(option)) text += " -F";
  if (!option.choices.empty()) text += " -a " + quoted(join(option.choices, " "));
  return text + " -d " + quoted(option.help);
}

std::string fishScript() {
  std::string text = "complete -c hqlc -f\n";
  std::string named;
  for (const Entry& entry : allCommands()) {
    if (!entry.name.empty()) {
      named += ' ' + entry.name;
      text += fmt::format("complete -c hqlc -n __fish_is_first_arg -a {} -d {}\n", entry.name,
                          quoted(entry.command.summary));
    }
    const std::string start = fmt::format("complete -c hqlc -n '{}__fish_seen_subcommand_from{}'",
                                          entry.name.empty() ? "not " : "",
                                          entry.name.empty() ? named : ' ' + entry.name);
    for (const Option& option : entry.command.options) text += start + fishArguments(option) + '\n';
    if (entry.command.takesRest) text += start + " -F\n";
  }
  return text;
}

int printCompletion(const Arguments& arguments) {
  const auto shell = arguments.value("shell");
  if (!shell) fail("name a shell: bash, zsh or fish");
  writeOutput(shell == "bash" ? bashScript() : shell == "zsh" ? zshScript() : fishScript());
  return 0;
}

}  // namespace

Command completionCommand() {
  return {.summary = "Print the script that lets a shell complete hqlc's options",
          .options = {{"shell", "SHELL", "Whose script to print", false, {"bash", "zsh", "fish"}}},
          .examples =
              "  source <(hqlc completion bash)\n"
              "  hqlc completion fish > ~/.config/fish/completions/hqlc.fish",
          .run = printCompletion};
}

}  // namespace hqlc::cli
