#pragma once

#include "cli/shell/line_editor.h"
#include "driver/connection.h"

namespace hqlc::cli {

/// Indents at the start of a line. Elsewhere it completes as far as all the candidates agree, or
/// lists them if that is no further.
TabAction onTab(std::string_view text, size_t cursor, Connection& connection);

}  // namespace hqlc::cli
