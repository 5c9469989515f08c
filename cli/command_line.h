#pragma once

#include <string>
#include <vector>

namespace hqlc::cli {

/// Takes the arguments after the program's name, and gives the exit status.
int runCommandLine(std::vector<std::string> arguments);

}  // namespace hqlc::cli
