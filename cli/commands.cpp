#include "cli/commands.h"

namespace hqlc::cli {

// These are in commands/.
Command runCommand();
Command explainCommand();
Command testCommand();
Command dfsCommand();
Command trashCommand();
Command checkCommand();

std::span<const NamedCommand> namedCommands() {
  static constexpr NamedCommand kCommands[] = {
      {"run", runCommand},  //
      {"explain", explainCommand}, {"test", testCommand},   {"dfs", dfsCommand},
      {"trash", trashCommand},     {"check", checkCommand},
  };
  return kCommands;
}

}  // namespace hqlc::cli
