#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "common/values/value.h"

namespace hqlc {

/// Converts a value that is not NULL; the result is NULL if it has no such value. It may point into
/// the input's bytes or into the arena. Safe to call from many threads.
using Converter = std::function<Datum(const Datum&, Arena&)>;

/// What CAST does, member by member for nested types. File readers use it for schema evolution.
/// Empty if no conversion exists.
Converter findConverter(const Type& from, const Type& to);

/// As CAST reads text: a TIMESTAMP may be a date alone, and a zone after it is ignored.
std::optional<Int128> timestampFromText(std::string_view text);

/// A timestamp or a date, then a zone's name or offset; without one, the session's zone.
std::optional<Int128> instantFromText(std::string_view text);

/// Java's conversion, which stops at the ends of the range and makes NaN zero.
template <typename Integer>
Integer saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (__builtin_isnan(value)) return 0;
  if (value >= -static_cast<double>(Limits::min())) return Limits::max();
  return value <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<Integer>(value);
}

}  // namespace hqlc
