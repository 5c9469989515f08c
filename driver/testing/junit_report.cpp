#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <span>

#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/utf8.h"
#include "driver/testing/test_suite.h"

namespace hqlc::testing {
namespace {

class StringWriter : public pugi::xml_writer {
 public:
  void write(const void* data, size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }

  std::string text;
};

/// XML has no way to write control characters, surrogates, U+FFFE and U+FFFF.
std::string xmlLine(std::string_view line) {
  const std::string shown = printable(line);
  std::string text;
  for (size_t at = 0; at < shown.size();) {
    const char32_t character = readCharacter(shown, at);
    const bool isLegal = character < 0xD800 || (character >= 0xE000 && character <= 0xFFFD) ||
                         (character >= 0x10000 && character <= 0x10FFFF);
    appendCharacter(text, isLegal ? character : 0xFFFD);
  }
  return text;
}

void setAttribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = xmlLine(value).c_str();
}

void setTotals(pugi::xml_node node, std::span<const TestResult> results) {
  size_t failures = 0;
  double seconds = 0;
  for (const TestResult& result : results) {
    failures += result.failure.empty() ? 0 : 1;
    seconds += result.seconds;
  }
  setAttribute(node, "tests", std::to_string(results.size()));
  setAttribute(node, "failures", std::to_string(failures));
  setAttribute(node, "time", fmt::format("{:.3f}", seconds));
}

void addCase(pugi::xml_node suite, const TestResult& result) {
  pugi::xml_node node = suite.append_child("testcase");
  setAttribute(node, "name", result.name);
  setAttribute(node, "classname", result.file);
  setAttribute(node, "file", result.file);
  setAttribute(node, "line", std::to_string(result.line));
  setAttribute(node, "time", fmt::format("{:.3f}", result.seconds));
  if (result.failure.empty()) return;
  std::vector<std::string> lines;
  for (const std::string_view line : split(result.failure, '\n')) lines.push_back(xmlLine(line));
  const pugi::xml_node failure = node.append_child("failure");
  setAttribute(failure, "message", lines.front());
  failure.text() = join(lines, "\n").c_str();
}

}  // namespace

std::string junitReport(const std::vector<TestResult>& results) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  setTotals(root, results);
  for (auto first = results.begin(); first != results.end();) {
    const auto end = std::find_if(first, results.end(),
                                  [&](const TestResult& each) { return each.file != first->file; });
    const pugi::xml_node suite = root.append_child("testsuite");
    setAttribute(suite, "name", first->file);
    setTotals(suite, {first, end});
    for (; first != end; ++first) addCase(suite, *first);
  }
  StringWriter writer;
  document.save(writer, "  ");
  return writer.text;
}

}  // namespace hqlc::testing
