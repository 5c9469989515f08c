// Runs the files in cases/. A case is a line of HiveQL, then a line that starts with
//   `  = ` the outline of its tree,
//   `  ~ ` a part of that outline, or
//   `  ! ` a part of "rule: marked text: message; help".
// Files whose names start with "template" are parsed as lint parses.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "frontend/parsing.h"

namespace hqlc {
namespace {

std::string errorOf(const Parsed& parsed) {
  if (parsed.diagnostics.empty()) return "accepted";
  const Diagnostic& error = parsed.diagnostics.front();
  return error.rule + ": " + std::string(error.span.text()) + ": " + error.message + "; " +
         error.help;
}

void checkCase(const std::string& script, const std::string& expectation, bool tolerant) {
  const Parsed parsed(script, {.tolerant = tolerant});
  const std::string expected = expectation.substr(4);
  INFO(script, "\n", errorOf(parsed));
  switch (expectation[2]) {
    case '=': CHECK(parsed.outline() == expected); break;
    case '~': CHECK(parsed.outline().c_str() == doctest::Contains(expected.c_str())); break;
    default: CHECK(errorOf(parsed).c_str() == doctest::Contains(expected.c_str()));
  }
}

TEST_CASE("statements parse as the case files say") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("frontend/cases")) {
    std::ifstream file(entry.path());
    std::string script;
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with("  ")) {
        script = line;
        continue;
      }
      checkCase(script, line, entry.path().filename().string().starts_with("template"));
      ++count;
    }
  }
  CHECK(count > 0);
}

}  // namespace
}  // namespace hqlc
