// Matches the first line, as a Java pattern, against the rest. Matches must move forward and their
// groups must lie in the text.

#include "common/diagnostic.h"
#include "common/values/java_regex.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {
namespace {

void findAll(JavaRegex& regex, std::string_view text) {
  size_t matches = 0;
  size_t lastEnd = 0;
  for (bool found = regex.find(text); found; found = regex.findNext()) {
    require(++matches <= text.size() + 1, "the matches have no end");
    require(lastEnd <= regex.matchBegin() && regex.matchBegin() <= regex.matchEnd(),
            "a match runs backwards");
    lastEnd = regex.matchEnd();
    for (int index = 0; index <= regex.groupCount(); ++index) {
      const std::string_view group = regex.group(index).value_or("");
      require(text.find(group) != std::string_view::npos, "a group lies outside the text");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto [pattern, text] = cutFirstLine(textOf(data, size));
  try {
    JavaRegex regex(pattern, {.ignoreCase = size % 2 == 0, .dotAll = size % 3 == 0});
    regex.matches(text);
    findAll(regex, text);
  } catch (const Error& error) {
    require(!error.diagnostic.message.starts_with("cannot compile"), error.diagnostic.message);
  }
  return 0;
}

}  // namespace hqlc::fuzz
