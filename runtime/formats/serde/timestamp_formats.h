#pragma once

#include <string>
#include <vector>

#include "common/settings.h"
#include "common/values/datum.h"

namespace hqlc {

/// The patterns in the property `timestamp.formats`, where a backslash escapes a comma.
std::vector<std::string> timestampPatternsOf(const Properties& properties);

/// Reads a timestamp by the first pattern that fits, or else in Hive's usual form.
class TimestampFormats {
 public:
  explicit TimestampFormats(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {}
  Datum parse(std::string_view text) const;

 private:
  std::vector<std::string> patterns_;
};

}  // namespace hqlc
