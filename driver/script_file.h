#pragma once

#include <memory>

#include "common/source.h"

namespace hqlc {

using Script = std::shared_ptr<const SourceFile>;

/// Reads a file or pipe to its end; "-" is standard input. Throws Error, naming it.
std::string readTextFile(const std::string& path);
Script readScript(const std::string& path);
/// `name` stands where a file's path would in diagnostics.
Script makeScript(std::string name, std::string text);

}  // namespace hqlc
