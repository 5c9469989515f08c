#include "runtime/formats/serde/timestamp_formats.h"

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/parse.h"

namespace hqlc {

std::vector<std::string> timestampPatternsOf(const Properties& properties) {
  const std::string_view list = lookup(properties, "timestamp.formats").value_or("");
  std::vector<std::string> patterns(list.empty() ? 0 : 1);
  for (size_t at = 0; at < list.size(); ++at) {
    if (list[at] == ',') {
      patterns.emplace_back();
    } else {
      patterns.back() += list[list[at] == '\\' && at + 1 < list.size() ? ++at : at];
    }
  }
  return patterns;
}

TimestampFormats::TimestampFormats(const std::vector<std::string>& patterns) {
  for (const std::string& text : patterns) {
    if (equalsIgnoreCase(text, "millis")) {
      patterns_.emplace_back();
    } else if (!patterns_.emplace_back(DatePattern::compile(text))) {
      fail("'{}' in timestamp.formats is not a valid pattern", text);
    }
  }
}

Datum TimestampFormats::parse(std::string_view text) const {
  for (const std::optional<DatePattern>& pattern : patterns_) {
    if (pattern) {
      // Hive reads patterns with Joda, which keeps only milliseconds.
      if (const auto nanos = pattern->parseStrictly(text)) {
        return Datum::of(*nanos - splitTimestamp(*nanos).nanos % 1'000'000);
      }
    } else if (const auto millis = parseBigInt(text)) {
      return Datum::of(Int128{*millis} * 1'000'000);
    }
  }
  const auto nanos = parseTimestamp(text);
  return nanos ? Datum::of(*nanos) : Datum();
}

}  // namespace hqlc
