#pragma once

#include <string>
#include <string_view>

namespace hqlc {

/// Whether a command starts with `hdfs dfs`, `hadoop fs` or the older `hadoop dfs`.
bool isHadoopShell(std::string_view program, std::string_view firstArgument);
/// Whether PATH leads to a program of this name that is not a link to hqlc.
bool isOtherProgram(const std::string& name);

}  // namespace hqlc
