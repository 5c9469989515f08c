#pragma once

#include "common/source.h"

// How the protocol names files and places in them.
namespace hqlc::lsp {

/// Both count from 0; `character` counts UTF-16 code units.
struct Position {
  size_t line = 0;
  size_t character = 0;
};

Position positionOf(const SourceFile& file, uint32_t offset);
/// A position past the end of its line, or of the file, stands for that end.
uint32_t offsetOf(const SourceFile& file, Position position);

/// A URI that is not of a local file, such as an unsaved buffer's, stands as its own path.
std::string pathOf(std::string_view uri);
std::string uriOf(std::string_view absolutePath);

}  // namespace hqlc::lsp
