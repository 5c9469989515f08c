#include "common/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>

namespace hqlc {

Diagnostic& Diagnostic::withNote(Span where, std::string text) {
  notes.push_back({where, std::move(text)});
  return *this;
}

Diagnostic& Diagnostic::withHelp(std::string text) {
  help = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::withFix(Safety safety, std::string description, std::vector<Edit> edits) {
  fix = Fix{safety, std::move(description), std::move(edits)};
  return *this;
}

Diagnostic& Diagnostic::withHiveLine(std::string text) {
  hiveLine = std::move(text);
  return *this;
}

bool hasErrors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

void throwError(Phase phase, int code, fmt::string_view format, fmt::format_args args) {
  throw Error({.phase = phase, .code = code, .message = fmt::vformat(format, args)});
}

}  // namespace hqlc
