#pragma once

#include <string>
#include <vector>

namespace hqlc::cli {

/// Takes the program's name and its arguments, and gives the exit status. Under the names `hdfs`
/// and `hadoop` the program is `hqlc dfs`; under any other, such as `hive`, it is `hqlc`.
int runCommandLine(std::vector<std::string> arguments);

}  // namespace hqlc::cli
