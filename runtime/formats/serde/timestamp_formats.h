#pragma once

#include <string>
#include <vector>

#include "common/settings.h"
#include "common/values/date_pattern.h"

namespace hqlc {

/// The patterns in the property `timestamp.formats`, where a backslash escapes a comma.
std::vector<std::string> timestampPatternsOf(const Properties& properties);

/// Reads a timestamp by the first pattern that fits, or else in Hive's usual form.
class TimestampFormats {
 public:
  explicit TimestampFormats(const std::vector<std::string>& patterns);
  Datum parse(std::string_view text) const;

 private:
  /// Nothing stands for "millis", a count of milliseconds since 1970.
  std::vector<std::optional<DatePattern>> patterns_;
};

}  // namespace hqlc
