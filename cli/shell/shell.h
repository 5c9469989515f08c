#pragma once

#include "driver/connection.h"

namespace hqlc::cli {

/// Reads statements from the terminal and runs them, until QUIT or the end of input. A statement
/// that fails or is cancelled ends only itself, and those that were entered with it.
void runShell(Connection& connection, Client& client, bool silent);

}  // namespace hqlc::cli
