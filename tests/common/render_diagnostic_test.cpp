#include "common/render_diagnostic.h"

#include <doctest/doctest.h>

namespace hqlc {
namespace {

Span spanOf(const SourceFile& file, std::string_view word) {
  const auto begin = static_cast<uint32_t>(file.text().find(word));
  return {&file, begin, begin + static_cast<uint32_t>(word.size())};
}

TEST_CASE("carets stand under their text after wide characters and tabs") {
  const SourceFile file("a.hql", "USE x;\r\n\tSELECT '门店', 名字 FROM t;\r\n");
  Diagnostic error{
      .rule = "unresolved-column", .span = spanOf(file, "名字"), .message = "no such column"};
  CHECK(renderDiagnostic(error.withHelp("try another"), false) ==
        "error[unresolved-column]: no such column\n"
        " --> a.hql:2:15\n"
        "  |\n"
        "2 |     SELECT '门店', 名字 FROM t;\n"
        "  |                    ^^^^\n"
        "  = help: try another\n");
}

TEST_CASE("a long line is cut around the span, and control characters are made harmless") {
  const SourceFile file("a.hql",
                        std::string(5000, 'a') + " \033[2J here " + std::string(5000, 'b'));
  const std::string text = renderDiagnostic({.span = spanOf(file, "here"), .message = "m"}, false);
  CHECK(text.size() < 400);
  CHECK(text.find("1 | ...aaa") != std::string::npos);
  CHECK(text.find("bbb...\n") != std::string::npos);
  CHECK(text.find('\033') == std::string::npos);
}

TEST_CASE("the FAILED line and the exit status are Hive's") {
  const Diagnostic missing{.code = 10001, .message = "Table not found t"};
  CHECK(failedLine(missing) == "FAILED: SemanticException [Error 10001]: Table not found t");
  CHECK(exitStatusOf(missing) == 17);
  CHECK(exitStatusOf({.phase = Phase::Parse}) == 64);
  CHECK(exitStatusOf({.phase = Phase::Execution}) == 1);
  CHECK(exitStatusOf({.code = 10128}) == 1);  // 144 would read as a signal.
}

}  // namespace
}  // namespace hqlc
