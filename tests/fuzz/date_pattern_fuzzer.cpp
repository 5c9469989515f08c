// Takes the first line as a date pattern, reads the rest with it, and prints what it read.

#include "common/values/date_pattern.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const TimeZone zones[] = {TimeZone(), TimeZone::find("America/Los_Angeles").value()};
  const auto [source, text] = cutFirstLine(textOf(data, size));
  const std::optional<DatePattern> pattern = DatePattern::compile(source);
  if (!pattern) return 0;
  for (const TimeZone& zone : zones) {
    Arena arena;
    const StringRef printed = pattern->format(pattern->parse(text, zone).value_or(0), zone, arena);
    pattern->parse(printed.view(), zone);
  }
  pattern->parseStrictly(text);
  return 0;
}

}  // namespace hqlc::fuzz
