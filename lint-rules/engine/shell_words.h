#pragma once

#include <vector>

#include "common/source.h"

// Enough of the shell's grammar to find the text that a script hands to a program.
namespace hqlc::lint {

struct HereDocument {
  Span body;
  /// Its delimiter was quoted, so the shell leaves its text alone.
  bool isLiteral = false;
};

/// A simple command, or a whole pipeline.
struct ShellCommand {
  /// With their quotes.
  std::vector<Span> words;
  /// Its own, or that of a command substituted into one of its words.
  HereDocument input;
};

/// In the order that they run: those inside `$(...)` and backticks before the one around them.
std::vector<ShellCommand> readShellCommands(const SourceFile& file);

}  // namespace hqlc::lint
