#pragma once

#include <span>

#include "cli/command.h"

namespace hqlc::cli {

struct NamedCommand {
  std::string_view name;
  Command (*make)();
};

/// `hqlc` with no command's name.
Command scriptCommand();
std::span<const NamedCommand> namedCommands();

}  // namespace hqlc::cli
