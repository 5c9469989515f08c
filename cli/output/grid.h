#pragma once

#include "cli/output/output.h"

namespace hqlc::cli {

enum class GridStyle : uint8_t { Box, Markdown };

/// Prints rows in columns that line up. `cells` gives escaped values with tabs between them.
/// Widths come from one page of rows at a time, which bounds the memory used; a box whose columns
/// must widen repeats its header.
std::unique_ptr<OrderedOutput> makeGridOutput(GridStyle style, std::vector<std::string> names,
                                              BatchFormat cells, OrderedOutput::Write write);

}  // namespace hqlc::cli
