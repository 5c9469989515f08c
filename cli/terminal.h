#pragma once

#include "common/diagnostic.h"

namespace hqlc::cli {

/// Unbuffered. Throws Error if standard output does not take it all.
void writeOutput(std::string_view text);
/// Whether a write found that the reader has gone, as `head` does; there is no need to say so.
bool outputWasClosed();
void writeError(std::string_view text);

/// On a terminal, unless NO_COLOR is set.
bool usesColor(int descriptor);
/// Whether it is a terminal that can draw over what it has shown.
bool movesCursor(int descriptor);
/// In columns; nothing if it is no terminal.
std::optional<size_t> terminalWidth(int descriptor);
/// To standard error.
void printDiagnostic(const Diagnostic& diagnostic);

}  // namespace hqlc::cli
