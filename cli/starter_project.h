#pragma once

#include <span>
#include <string_view>

namespace hqlc::cli {

struct StarterFile {
  /// Within the project.
  std::string_view path;
  std::string_view text;
};

/// The files of examples/warehouse, which the build compiles in.
std::span<const StarterFile> starterFiles();

}  // namespace hqlc::cli
