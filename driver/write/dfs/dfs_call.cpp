#include "driver/write/dfs/dfs_call.h"

#include <algorithm>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc::dfs {
namespace {

constexpr bool kReads = false;
constexpr bool kWrites = true;

struct Command {
  std::string_view name;
  void (*run)(Call&);
  bool writes;
  /// Those that it takes, and one that the name implies.
  std::string_view options;
  size_t fewestOperands;
  std::string_view operands;
  std::string_view impliedOption;
};

constexpr Command kCommands[] = {
    {"appendToFile", appendToFile, kWrites, "", 2, "LOCAL... FILE"},
    {"cat", concatenate, kReads, "ignoreCrc", 1, "FILE..."},
    {"chgrp", ignore, kReads, "R", 2, "GROUP PATH..."},
    {"chmod", changeMode, kReads, "R", 2, "MODE PATH..."},
    {"chown", ignore, kReads, "R", 2, "OWNER PATH..."},
    {"copyFromLocal", put, kWrites, "f p l d", 1, "LOCAL... PATH"},
    {"copyToLocal", get, kWrites, "f p ignoreCrc", 1, "PATH... LOCAL"},
    {"count", count, kReads, "h", 1, "PATH..."},
    {"cp", copy, kWrites, "f p d", 2, "PATH... PATH"},
    {"du", diskUsage, kReads, "s h", 0, "PATH..."},
    {"dus", diskUsage, kReads, "h", 0, "PATH...", "s"},
    {"get", get, kWrites, "f p ignoreCrc", 1, "PATH... LOCAL"},
    {"getmerge", getMerged, kWrites, "nl skip-empty-file", 2, "PATH... LOCAL"},
    {"head", printEnd, kReads, "", 1, "FILE"},
    {"ls", list, kReads, "C d h R", 0, "PATH..."},
    {"lsr", list, kReads, "C h", 0, "PATH...", "R"},
    {"mkdir", makeFolders, kWrites, "p", 1, "PATH..."},
    {"moveFromLocal", moveFromLocal, kWrites, "", 2, "LOCAL... PATH"},
    {"mv", move, kWrites, "", 2, "PATH... PATH"},
    {"put", put, kWrites, "f p l d", 1, "LOCAL... PATH"},
    {"rm", remove, kWrites, "f r R skipTrash", 1, "PATH..."},
    {"rmdir", removeEmptyFolders, kWrites, "-ignore-fail-on-non-empty", 1, "PATH..."},
    {"rmr", remove, kWrites, "f skipTrash", 1, "PATH...", "r"},
    {"setrep", ignore, kReads, "R w", 2, "COUNT PATH..."},
    {"tail", printEnd, kReads, "", 1, "FILE"},
    {"test", test, kReads, "d e f s z", 1, "PATH"},
    {"text", printDecoded, kReads, "ignoreCrc", 1, "FILE..."},
    {"touchz", touch, kWrites, "", 1, "FILE..."},
};

std::string usageOf(const Command& command) {
  std::string usage = "-" + std::string(command.name);
  for (const std::string_view option : split(command.options, ' ')) {
    if (!option.empty()) usage += " [-" + std::string(option) + "]";
  }
  return usage + " " + std::string(command.operands);
}

std::string usageOfAll() {
  std::string text;
  for (const Command& command : kCommands) text += "  " + usageOf(command) + "\n";
  return text;
}

const Command& findCommand(std::string_view word) {
  for (const Command& command : kCommands) {
    if (word.starts_with('-') && word.substr(1) == command.name) return command;
  }
  throw Error({.phase = Phase::Execution,
               .message = std::string(word) + ": Unknown command",
               .help = "dfs -help lists the commands"});
}

void readArguments(Call& call, const Command& command, std::vector<std::string> words) {
  const std::vector<std::string_view> known = split(command.options, ' ');
  auto word = words.begin();
  for (; word != words.end() && word->size() > 1 && word->starts_with('-'); ++word) {
    if (std::find(known.begin(), known.end(), word->substr(1)) == known.end()) {
      fail("{}: Illegal option {}; usage: {}", command.name, *word, usageOf(command));
    }
    call.options.push_back(word->substr(1));
  }
  call.options.emplace_back(command.impliedOption);
  call.operands.assign(word, words.end());
  if (call.operands.size() < command.fewestOperands) {
    fail("{}: Not enough arguments; usage: {}", command.name, usageOf(command));
  }
  if (call.operands.empty()) call.operands.emplace_back(".");
}

}  // namespace

Item Call::itemOf(const std::string& operand, Side side) const {
  const Locations& locations = warehouse.locations();
  const std::string location = side == Side::Default ? locations.qualify(operand)
                               : side == Side::Local ? locations.qualifyLocal(operand)
                                                     : locations.qualifyLocalSource(operand);
  return {operand, realEntryPath(locations.localPath(location))};
}

std::vector<Item> Call::find(const std::string& operand, Side side) const {
  const Item whole = itemOf(operand, side);
  const size_t wildcard = operand.find_first_of("*?[{");
  if (statusOf(whole.path, Links::Keep).exists()) return {whole};
  if (wildcard == std::string::npos) return {};

  const std::string prefix = operand.substr(0, operand.rfind('/', wildcard) + 1);
  const std::string folder = realPath(itemOf(prefix.empty() ? "." : prefix, side).path);
  std::vector<Item> items;
  for (const std::string& path : warehouse.locations().match(whole.path)) {
    items.push_back(
        {isWithin(path, folder) ? prefix + std::string(relativePath(path, folder)) : path,
         realEntryPath(path)});
  }
  return items;
}

std::vector<Item> Call::requireAll(size_t skipped, Side side) const {
  std::vector<Item> items;
  for (size_t index = 0; index + skipped < operands.size(); ++index) {
    const std::vector<Item> found = find(operands[index], side);
    if (found.empty()) refuse(operands[index], "No such file or directory");
    items.insert(items.end(), found.begin(), found.end());
  }
  return items;
}

bool Call::has(std::string_view option) const {
  return std::find(options.begin(), options.end(), option) != options.end();
}

void Call::refuse(std::string_view path, std::string_view problem) const {
  fail("{}: `{}': {}", name, path, problem);
}

}  // namespace hqlc::dfs

namespace hqlc {

bool runDfs(Warehouse& warehouse, const std::vector<std::string>& arguments,
            const PrintText& print) {
  // -Dkey=value tunes a cluster's client.
  auto word = arguments.begin();
  while (word != arguments.end() && word->starts_with("-D")) {
    word += *word == "-D" && word + 1 != arguments.end() ? 2 : 1;
  }
  if (word == arguments.end()) fail("dfs needs one of these commands:\n{}", dfs::usageOfAll());
  if (*word == "-help" || *word == "-usage") {
    print(dfs::usageOfAll());
    return true;
  }
  const dfs::Command& command = dfs::findCommand(*word);
  dfs::Call call{.warehouse = warehouse, .print = print, .name = command.name};
  dfs::readArguments(call, command, {word + 1, arguments.end()});

  std::optional<Transaction> transaction;
  if (command.writes) call.transaction = &transaction.emplace(warehouse);
  const ReadScope scope(warehouse);
  warehouse.state().store.metastore();  // Takes the locks, as looking up a table would.
  command.run(call);
  if (transaction) transaction->commit();
  return call.succeeded;
}

}  // namespace hqlc
