#pragma once

#include "common/diagnostic.h"

namespace hqlc {

/// The message, the source line with carets under the span, then notes and help.
std::string renderDiagnostic(const Diagnostic& diagnostic, bool color);

/// The line that Hive prints for the error, from `FAILED:` on, with no line break in or after it.
std::string failedLine(const Diagnostic& error);
/// Hive's code modulo 256 where that is 1 to 127, else 1.
int exitStatusOf(const Diagnostic& error);

/// Valid UTF-8 with pictures in place of control characters, which must not reach a terminal.
std::string printable(std::string_view text);
/// How many columns of a terminal the text takes.
size_t displayWidth(std::string_view text);

}  // namespace hqlc
